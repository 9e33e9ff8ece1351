"""From a submission to the version that stands."""

from base64 import b64decode
from itertools import count

import pytest

from gamehall_clients.submitting.words import failure_lines
from gamehall_matchmaker.arenas.queries import submissions
from gamehall_proto.arena.spec import MAX_CHECKS, MAX_SUBMISSIONS_PER_HOUR, MAX_WAITING_VERSIONS
from tests.support.arenas import SimulatedArena, refused, register, token_of
from tests.support.fake_runner import PROGRAMS, FakeRunner, source_of, submission_queries


def test_a_version_is_built_and_tried_and_then_climbs_the_ladder():
    arena = SimulatedArena(house_marks=["tictactoe-random"])
    assert arena.submit("ann", "first") == {"version": 1, "is_new": True}
    arena.submit("bob", "last")
    report = arena.settle()
    assert {row.name: row.version for row in report.ladder} == {"ann": 1, "bob": 1, "tictactoe-random": 1}
    assert all(row.games >= 4 and row.rating and not row.is_provisional for row in report.ladder)
    assert report.games == len(arena.games("ladder"))
    assert (report.games_to_play, report.waiting_for) == (0, "")

    version = arena.version("ann", 1)
    assert (version.status, version.checks, version.comparison) == ("accepted", [], None)
    [trial] = [game for game in arena.games("trial") if game.game == version.trial_game]
    assert [(seat.name, seat.version) for seat in trial.seats] == [("ann", 1), ("tictactoe-random", 0)]
    assert arena.world.database.runs[trial.game, "ann"].log == "the log of ann"
    assert arena.ask("ann", "arena.build_log", version=1) == {"log": "the build of first"}
    assert b64decode(arena.ask("ann", "arena.source", version=1)["data"]) == source_of("first").data
    assert arena.world.ask("", "arena.entrant", arena=1, name="ann")["scores"]
    assert len(arena.world.ask("", "arena.history", arena=1)["lines"]) == 3
    assert arena.world.ask("", "arenas")["total"] == 1
    assert len(arena.grades().grades) == 2


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("broken", "does not compile"),
        ("crasher", "exited with status 1"),
        ("absent", "exited with status 1"),
        ("sleeper", "failed in its trial game: it ran out of time"),
        ("foreign", "cannot run on this hall's runners: this runner has no compiler for it"),
    ],
)
def test_a_broken_version_never_costs_a_working_one_its_place(text, problem):
    arena = SimulatedArena(options={"move_timeout_s": 1})
    arena.hand_in("ann", "first")
    version = arena.hand_in("ann", text)
    assert (version.status, version.problem) == ("failed", problem)
    assert arena.own("ann").row.version == 1
    assert [each["version"] for each in arena.world.ask("", "arena.entrant", arena=1, name="ann")["versions"]] == [1]
    with refused("conflict", "version 2 has not been accepted"):
        arena.ask("ann", "arena.choose", version=2)
    assert arena.submit("ann", text) == {"version": 3, "is_new": True}


@pytest.mark.needs_source
def test_a_program_that_cannot_be_told_the_options_fails_its_trial(monkeypatch):
    arena = SimulatedArena()
    offers = arena.world.matchmaker.node.offers
    monkeypatch.setattr(offers, "objection", lambda offer, _terms: "" if offer.house else "it cannot convey that")
    assert arena.hand_in("ann", "first").problem == "cannot play this game: it cannot convey that"


def test_the_same_files_make_no_new_version_but_stand_again():
    arena = SimulatedArena()
    arena.hand_in("ann", "first")
    arena.hand_in("ann", "last")
    assert arena.submit("ann", "first") == {"version": 1, "is_new": False}
    assert arena.own("ann").row.version == 1
    [line] = arena.world.ask("", "arena.history", arena=1, name="ann")["lines"]
    assert [step["version"] for step in line["steps"]] == [1, 2, 1]


def test_a_version_that_is_still_being_built_does_not_overrule_a_newer_choice():
    arena = SimulatedArena()
    arena.hand_in("ann", "first")
    arena.runner.build_s = 2
    arena.submit("ann", "last")
    arena.until(lambda: arena.version("ann", 2).status == "building")
    arena.ask("ann", "arena.choose", version=1)
    arena.restart()
    arena.settle()
    assert (arena.version("ann", 2).status, arena.own("ann").row.version) == ("accepted", 1)


def test_an_upload_that_is_repeated_gets_the_same_answer_even_after_the_deadline():
    arena, upload = SimulatedArena(), "the-same-upload-again"
    assert arena.submit("ann", "broken", upload) == {"version": 1, "is_new": True}
    arena.settle()
    arena.organise("arena.close")
    arena.restart()
    assert arena.submit("ann", "broken", upload) == {"version": 1, "is_new": True}
    with refused("conflict", "has already made version 1"):
        arena.submit("ann", "first", upload)


def test_so_does_an_upload_that_made_no_new_version():
    arena, upload = SimulatedArena(), "the-same-upload-again"
    arena.hand_in("ann", "first")
    assert arena.submit("ann", "first", upload) == {"version": 1, "is_new": False}
    arena.organise("arena.close")
    assert arena.submit("ann", "first", upload) == {"version": 1, "is_new": False}


def test_an_upload_whose_last_query_waited_out_a_restart_is_asked_for_again_and_not_called_late():
    arena = SimulatedArena(slots=0)
    *_, (topic, arguments) = submission_queries(1, "ann", "first", "an-upload-in-the-last-second")
    arena.organise("arena.close")
    with refused("unavailable", "send it again"):
        arena.world.ask(token_of("ann"), topic, **arguments)


def test_the_deadline_is_held_against_the_end_of_the_upload_and_not_against_the_build():
    arena = SimulatedArena(slots=0)
    arena.organise("arena.change", deadline=arena.in_hours(1))
    *before, (topic, arguments) = submission_queries(1, "ann", "first", "an-upload-in-the-last-second")
    for each, its in before:
        arena.world.ask(token_of("ann"), each, **its)
    arena.skip(1.1)
    assert arena.world.ask(token_of("ann"), topic, **arguments, held_s=400)["version"] == 1
    with refused("forbidden", "the deadline of arena 1 passed at 2030-01-01 01:00:00 UTC"):
        arena.submit("bob", "first")
    FakeRunner(arena.world)
    assert [row.version for row in arena.settle().ladder] == [1, None]
    with refused("forbidden", "deadline"):
        arena.ask("ann", "arena.choose", version=1)


def test_an_extension_is_for_one_entrant_and_is_private():
    arena = SimulatedArena()
    arena.organise("arena.close")
    arena.organise("arena.extend", name="ann", until=arena.in_hours(2))
    assert arena.hand_in("ann", "first").status == "accepted"
    assert "deadline" in arena.own("bob").why_no_submission
    assert arena.grades().open_extensions == ["ann"]
    assert (
        "T02:00"
        not in str(arena.world.ask("", "arena.entrant", arena=1, name="ann")) + arena.report().model_dump_json()
    )
    arena.skip(2)
    assert arena.grades().open_extensions == []
    with refused("forbidden", "passed at 2030-01-01 02:00"):
        arena.submit("ann", "last")


def test_an_extension_that_has_been_used_ends_but_stays_on_record_when_it_is_taken_away():
    arena = SimulatedArena()
    arena.organise("arena.close")
    for name in ("ann", "bob"):
        arena.organise("arena.extend", name=name, until=arena.in_hours(2))
    arena.skip(1)
    arena.hand_in("ann", "first")
    for name in ("ann", "bob"):
        arena.organise("arena.extend", name=name, until=None)
    grades = {grade.row.name: grade for grade in arena.grades().grades}
    assert grades["ann"].submitted_at <= grades["ann"].extension <= arena.world.clock()
    assert (grades["bob"].extension, arena.grades().open_extensions) == (None, [])
    with refused("forbidden", "passed at"):
        arena.submit("ann", "last")


def test_an_extension_that_the_deadline_has_overtaken_is_not_open():
    arena = SimulatedArena()
    arena.organise("arena.extend", name="ann", until=arena.in_hours(2))
    arena.organise("arena.change", deadline=arena.in_hours(3))
    assert arena.grades().open_extensions == []


def test_a_flood_of_submissions_is_told_when_to_try_again():
    arena = SimulatedArena(slots=0)
    for number in range(MAX_WAITING_VERSIONS):
        arena.submit("ann", f"broken {number}")
    with refused("conflict", "3 versions of ann are still waiting"):
        arena.submit("ann", "broken")
    FakeRunner(arena.world, build_s=0)
    for number in range(MAX_WAITING_VERSIONS, MAX_SUBMISSIONS_PER_HOUR):
        arena.settle()
        arena.submit("ann", f"broken {number}")
    arena.skip(0.5)
    arena.restart()
    with refused("conflict", "at most 20 submissions in an hour; try again in 30 minutes"):
        arena.submit("ann", "first")
    arena.skip(0.5)
    assert arena.submit("ann", "first")["version"] == 21


def test_the_oldest_sources_are_pruned_but_never_the_latest_or_the_one_that_stands(monkeypatch):
    monkeypatch.setattr(submissions, "MAX_KEPT_SOURCE_BYTES", 1)
    arena = SimulatedArena()
    for text in ("first", "last", "broken 1", "broken 2"):
        arena.hand_in("ann", text)
    assert [each.has_source for each in arena.own("ann").versions] == [True, False, True, False]
    kept = [
        version for (_, version, kind), parts in arena.world.database.arena_files.items() if parts and kind == "source"
    ]
    assert kept == [2, 4]
    for topic in ("arena.source", "arena.choose"):
        with refused("not_found", "the files of version 1 are gone"):
            arena.ask("ann", topic, version=1)
    assert arena.submit("ann", "first") == {"version": 1, "is_new": False}
    assert arena.own("ann").row.version == 1
    assert arena.ask("ann", "arena.source", version=1)["data"]


def test_only_the_owner_and_the_organiser_reach_a_version():
    arena = SimulatedArena(reference_marks=["model"])
    arena.hand_in("model", "first")
    register(arena.world, "model")
    for topic, more in [("arena.own", {}), ("arena.source", {"version": 1}), ("arena.build_log", {"version": 1})]:
        with refused("forbidden", "a fixed mark"):
            arena.world.ask(token_of("model"), topic, arena=1, name="model", **more)
        with refused("bad_token", "token"):
            arena.world.ask(token_of("bob"), topic, arena=1, name="ann", **more)
    with refused("not_found", "ann has no version 1"):
        arena.ask("ann", "arena.source", version=1)


def test_a_failure_becomes_a_check_that_each_new_version_is_put():
    moves = count()
    programs = PROGRAMS | {
        "shy": lambda state, random: PROGRAMS["first" if next(moves) < 5 else "crasher"](state, random)
    }
    arena = SimulatedArena(slots=0, games=2 * MAX_CHECKS + 4)
    FakeRunner(arena.world, slots=6, programs=programs)
    arena.hand_in("ann", "shy")
    arena.hand_in("bob", "last")
    arena.settle()
    lost = sorted(game.game for game in arena.games() if any(seat.failure for seat in game.seats))
    checks = arena.own("ann").checks
    assert [check.game for check in checks] == lost[: -MAX_CHECKS - 1 : -1]
    assert {(check.version, check.failure) for check in checks} == {(1, "crash")}
    assert arena.own("bob").checks == []
    crasher = arena.version("ann", 1)
    assert (crasher.failed_games, crasher.may_have_failed_more) == ([check.game for check in checks], True)
    assert failure_lines(crasher, arena.own("ann"), "PAGE")[:2] == [
        f"Version 1 has lost at least {MAX_CHECKS} games by failures of its own. The latest, with the program's log:",
        f"  Lost by a crash: PAGE/games/{lost[-1]}?name=ann",
    ]

    arena.hand_in("ann", "first")
    arena.settle()
    version = arena.version("ann", 2)
    assert version.failed_games == []
    assert {each.game: each.outcome for each in version.checks} == dict.fromkeys(lost[-MAX_CHECKS:], "survives")
    assert (version.comparison.version, version.comparison.verdict) == (1, "stronger")
