"""What an organiser does to an arena, and joining one by its invitation."""

import pytest

from gamehall_matchmaker.arenas import entries, manager
from gamehall_matchmaker.arenas.queries import joining
from tests.support.arenas import SimulatedArena, arena_hall, refused, register, token_of
from tests.support.fake_runner import PROGRAMS, FakeRunner


@pytest.fixture(scope="module")
def hall():
    world = arena_hall()
    register(world, "ann", "gone")
    world.organise("players.remove", name="gone")
    return world


@pytest.mark.parametrize(
    ("spec", "more", "code", "words"),
    [
        ({"game": "ludo"}, {}, "not_found", "there is no game called ludo"),
        ({"seats": 3}, {}, "bad_request", "seats: tictactoe is a game for 2, not 3"),
        ({"options": {"size": 4}}, {}, "bad_options", "tictactoe.size"),
        ({"deadline": "2029-12-31T23:59:00Z"}, {}, "bad_request", "the deadline is in the past"),
        ({"deadline": "9999-12-31T23:59:00-12:00"}, {}, "bad_request", "outside the calendar"),
        ({}, {"roster": ["ann", "zoe"]}, "not_found", "zoe is not registered"),
        ({}, {"roster": ["gone"]}, "conflict", "gone was removed"),
        ({}, {"roster": ["a b"]}, "bad_name", "no spaces"),
        ({}, {"house_marks": ["blue"]}, "not_found", "blue is no house player of tictactoe; the hall has tictactoe-r"),
        ({}, {"reference_marks": ["ANN"]}, "name_taken", "ANN is registered"),
        ({}, {"reference_marks": ["tictactoe-random"]}, "name_taken", "is a house player"),
        ({}, {"roster": ["ann"], "reference_marks": ["ann"]}, "name_taken", "cannot be both"),
    ],
)
def test_a_new_arena_is_checked_before_anything_is_stored(hall, spec, more, code, words):
    with refused(code, words):
        hall.organise("arena.create", spec={"game": "tictactoe", **spec}, **more)
    assert not hall.database.arena_pages


def test_a_request_can_be_checked_before_its_roster_is_registered(hall):
    assert hall.organise("arena.create", spec={"game": "tictactoe"}, roster=["zoe"], check_only=True) == {}
    assert not hall.database.arena_pages


@pytest.mark.parametrize(
    ("game", "options", "move_timeout_s"),
    [
        ("tictactoe", {}, 10),
        ("tictactoe", {"move_timeout_s": 0}, 10),
        ("tictactoe", {"move_timeout_s": 300}, 300),
        ("go", {}, 60),
        ("chess", {}, 0),
    ],
)
def test_an_arena_always_has_a_time_limit(game, options, move_timeout_s):
    arena = SimulatedArena(game=game, options=options, slots=0)
    assert arena.report().spec.options["move_timeout_s"] == move_timeout_s


def test_the_options_stay_when_the_halls_settings_change():
    arena = SimulatedArena(arena_hall(games={"tictactoe": {"clock_s": 7}}))
    arena.world.settings = arena.world.settings.model_copy(update={"games": {"tictactoe": {"increment_s": 3}}})
    arena.restart()
    options = arena.world.matchmaker.node.arena_manager.arena(1).terms.options
    assert '"clock_s":7.0,"increment_s":0.0' in options


def test_creating_twice_makes_one_arena_and_open_ones_are_limited(monkeypatch):
    monkeypatch.setattr(manager, "MAX_OPEN_ARENAS", 1)
    world, request = arena_hall(), {"spec": {"game": "tictactoe", "by_invitation": True}, "nonce": "n" * 32}
    assert world.organise("arena.create", **request) == world.organise("arena.create", **request)
    with refused("conflict", "already has 1 open arenas"):
        world.organise("arena.create", spec={"game": "tictactoe"})
    assert world.organise("arena.close", arena=1)["is_closed"]
    assert world.organise("arena.create", spec={"game": "tictactoe"})["id"] == 2
    with refused("conflict", "already has 1 open arenas"):
        world.organise("arena.change", arena=1, deadline="2031-01-01T00:00:00Z", title="unchanged")
    assert [each["title"] for each in world.ask("", "arenas")["arenas"]] == ["", ""]


def test_a_paused_arena_takes_submissions_and_builds_them_later():
    arena = SimulatedArena()
    arena.organise("arena.pause")
    arena.submit("ann", "first")
    arena.world.run(2)
    assert not arena.runner.jobs
    assert "paused" in arena.own("ann").waiting_for
    arena.organise("arena.pause", paused=False)
    assert arena.settle().ladder[0].version == 1


def test_a_disqualified_versions_games_stop_counting_until_that_is_undone():
    arena = SimulatedArena()
    arena.hand_in("ann", "first")
    arena.hand_in("bob", "random")
    before = arena.settle()
    arena.hand_in("ann", "last")
    after = arena.settle()
    arena.organise("arena.disqualify", name="ann", version=2, note="It is a copy.")
    assert (arena.report().games, arena.settle().ladder) == (before.games, before.ladder)
    assert (arena.version("ann", 2).note, arena.version("ann", 2).rating) == ("It is a copy.", None)
    assert {grade.row.name: grade.disqualified for grade in arena.grades().grades} == {"ann": [2], "bob": []}
    with refused("forbidden", "the files of version 2, which was disqualified"):
        arena.submit("ann", "last")
    with refused("conflict", "version 2 was disqualified"):
        arena.ask("ann", "arena.choose", version=2)
    arena.organise("arena.disqualify", name="ann", version=2, disqualified=False)
    assert arena.settle().ladder == after.ladder


def test_a_disqualified_version_is_not_listed_in_public():
    arena = SimulatedArena()
    for name, text in (("bob", "last"), ("ann", "first"), ("ann", "last"), ("ann", "random")):
        arena.hand_in(name, text)
    arena.organise("arena.disqualify", name="ann", version=2)
    arena.settle()
    public = arena.world.ask("", "arena.entrant", arena=arena.id, name="ann")
    assert [(each["version"], each["comparison"]) for each in public["versions"]] == [(3, None), (1, None)]
    assert "disqualified" not in str(public) and arena.version("ann", 2).disqualified
    [line] = arena.world.ask("", "arena.history", arena=arena.id, name="ann")["lines"]
    assert [step["version"] for step in line["steps"]] == [1, 3]


def test_a_game_that_is_under_way_does_not_count_once_its_version_is_disqualified():
    arena = SimulatedArena(options={"move_timeout_s": 1})
    arena.hand_in("ann", "first")
    arena.runner.programs = PROGRAMS | {"first": PROGRAMS["sleeper"]}
    arena.hand_in("bob", "last")
    arena.until(lambda: arena.world.matchmaker.node.directory.games)
    arena.organise("arena.disqualify", name="bob", version=1)
    assert arena.settle().ladder[-1].version is None
    arena.world.run(2)
    assert not arena.games("ladder")


def test_a_version_that_was_disqualified_as_it_waited_is_tried_when_that_is_undone():
    arena = SimulatedArena(slots=0)
    arena.submit("ann", "first")
    arena.organise("arena.disqualify", name="ann", version=1)
    assert arena.version("ann", 1).status == "failed"
    arena.organise("arena.disqualify", name="ann", version=1, disqualified=False)
    FakeRunner(arena.world)
    assert arena.settle().ladder[0].version == 1


def test_a_withdrawn_entrant_leaves_the_ladder_and_can_be_brought_back():
    arena = SimulatedArena()
    arena.hand_in("ann", "first")
    arena.hand_in("bob", "first")
    before = arena.settle()
    assert [row.rank for row in before.ladder] == [1, 1]
    arena.organise("arena.withdraw", name="ann")
    assert arena.settle().ladder == before.ladder[1:]
    assert [(each.row.name, each.row.rank, each.withdrawn) for each in arena.grades().grades] == [
        ("bob", 1, False),
        ("ann", None, True),
    ]
    with refused("forbidden", "ann was withdrawn"):
        arena.submit("ann", "last")
    arena.organise("arena.admit", roster=["ANN"])
    assert arena.settle().ladder == before.ladder


def test_a_removed_player_is_withdrawn_but_not_from_an_arena_that_is_over():
    over = SimulatedArena(slots=0)
    going_on = SimulatedArena(over.world, slots=0)
    over.organise("arena.close")
    over.world.organise("players.remove", name="ann")
    assert (over.report().entrants, going_on.report().entrants) == (2, 1)
    assert not over.world.database.profiles


def join(arena, name, **more):
    arguments = {"invitation": arena.created["invitation"], "name": name, "token": token_of(name)} | more
    return arena.world.ask("", "arena.join", arena=arena.id, **arguments)


def test_an_invitation_registers_a_new_name_and_enters_it():
    arena = SimulatedArena(by_invitation=True)
    assert arena.created["invitation"] not in arena.report().model_dump_json()
    assert join(arena, "zoe", full_name="Zoë Ray") == join(arena, "zoe", full_name="Another") == {"name": "zoe"}
    [profile] = arena.world.database.profiles
    assert (profile.arena, profile.name, "Zoë Ray" in profile.json) == (1, "zoe", True)
    arena.restart()
    assert arena.hand_in("zoe", "first").status == "accepted"
    arena.organise("arena.withdraw", name="zoe")
    with refused("forbidden", "zoe was withdrawn"):
        join(arena, "zoe")


def test_joining_is_refused_with_its_cause(monkeypatch):
    monkeypatch.setattr(joining, "JOINS_AT_ONCE", 1)
    arena = SimulatedArena(by_invitation=True, reference_marks=["model"], slots=0)
    for name, more, code, words in [
        ("zoe", {"invitation": "é" * 32}, "forbidden", "not the invitation"),
        ("ann", {"token": token_of("zoe")}, "name_taken", "ann is registered"),
        ("MODEL", {}, "name_taken", "a fixed mark"),
        ("tictactoe-random", {}, "name_taken", "a house player"),
        ("z#e", {}, "bad_name", "#"),
        ("zoe", {"token": " " * 32}, "bad_request", "a token has only"),
        ("zoe", {"full_name": "a\x1b[2J"}, "bad_request", "control character"),
    ]:
        with refused(code, words):
            join(arena, name, **more)
    assert set(arena.world.database.accounts) == {"ann", "bob"}
    join(arena, "zoe")
    with refused("too_many_requests", "try again in 6 seconds"):
        join(arena, "yan")
    monkeypatch.setattr(entries, "MAX_ENTRANTS", 3)
    with refused("too_large", "at most 3 entrants"):
        join(arena, "yan")
    arena.organise("arena.close")
    with refused("forbidden", "the deadline"):
        join(arena, "yan")
    assert arena.organise("arena.set_invitation", invitation=None) == arena.organise("arena.invitation")
    with refused("forbidden", "not the invitation"):
        join(arena, "zoe", invitation="")
