"""What the hall refuses of a match, and how it takes its openings and programs."""

from base64 import b64encode

import pytest

from gamehall_proto.queries.arenas import PART_BYTES
from tests.support.arenas import refused
from tests.support.fake_runner import source_of
from tests.support.matches import match_spec
from tests.system.simulation.world import World

TWO = {"new": "first", "old": "last"}
DIGEST = source_of("first").digest


@pytest.fixture
def world():
    world = World.hall()
    world.organise("tournament.create", spec=match_spec(TWO))
    return world


def send(world, part, parts, data=b"zip", digest=DIGEST):
    encoded = b64encode(data).decode() if isinstance(data, bytes) else data
    return world.organise("match.program", tournament=1, digest=digest, part=part, parts=parts, data=encoded)


def test_a_spec_that_does_not_suit_a_match_is_refused(world):
    for changes, words in [
        ({"format": "swiss"}, "a league or a gauntlet"),
        ({"games_per_pairing": 2}, "games_per_pairing: a match does not take it"),
        ({"rules": "strict"}, "rules: a match does not take it"),
        ({"roster": ["a", "b", "c"]}, "a name for each"),
        ({"match": {"players": [{}, {}], "games": 2}}, "either a house player or a program"),
        (match_spec(TWO, "battle", limits=[{"depth": 1}]), "real time"),
    ]:
        with refused("bad_request", words):
            world.organise("tournament.create", spec=match_spec(TWO) | changes)


def test_a_match_can_only_be_paused_resumed_or_cancelled(world):
    world.organise("tournament.start", tournament=1)
    for topic, arguments in [
        ("tournament.withdraw", {"name": "new"}),
        ("tournament.admit", {"name": "late"}),
        ("tournament.replay", {"names": ["new", "old"]}),
        ("tournament.result", {"names": ["new", "old"], "points": [1, 0]}),
        ("tournament.call", {}),
    ]:
        with refused("conflict", "tournament 1 is a match"):
            world.organise(topic, tournament=1, **arguments)


def test_another_tournament_is_not_fed(world):
    world.organise("tournament.create", spec={"game": "tictactoe", "roster": ["ann", "bob"]})
    with refused("conflict", "tournament 2 is not a match"):
        world.organise("match.feed", tournament=2)


def test_a_bad_opening_is_named_and_those_before_it_are_kept(world):
    with refused("bad_options", "opening 3: tictactoe.fen"):
        world.organise("match.feed", tournament=1, openings=[{}, {}, {"fen": "x"}])
    assert world.organise("match.feed", tournament=1)["next_opening"] == 2


def test_openings_that_are_repeated_early_or_beyond_the_cap_are_left_out(world):
    sent = [(0, 2), (1, 2), (9, 1), (3, 50)]
    answers = [world.organise("match.feed", tournament=1, first=first, openings=[{}] * count) for first, count in sent]
    assert [(each["next_opening"], each["openings_wanted"]) for each in answers] == [(2, 2), (3, 1), (3, 1), (4, 0)]


def test_a_program_is_whole_once_all_its_parts_have_come_in_order(world):
    assert [send(world, part, 3, b"%d" % part)["is_whole"] for part in (0, 1, 1)] == [False] * 3
    assert DIGEST in world.organise("match.feed", tournament=1)["programs_wanted"]
    assert send(world, 2, 3, b"2")["is_whole"] and send(world, 0, 1)["is_whole"]
    assert world.database.match_programs[1, DIGEST] == [b"0", b"1", b"2"]
    assert DIGEST not in world.organise("match.feed", tournament=1)["programs_wanted"]


def test_a_bad_part_of_a_program_is_refused(world):
    for code, words, arguments in [
        ("conflict", "again from part 0", (1, 2)),
        ("bad_request", "numbered from 0 to 1", (2, 2)),
        ("bad_request", "not Base64", (0, 1, "é!")),
        ("too_large", "256 MB", (0, 1025)),
        ("too_large", "256 MB", (0, 1, bytes(PART_BYTES + 1))),
        ("not_found", "no program with that digest", (0, 1, b"zip", "0" * 64)),
    ]:
        with refused(code, words):
            send(world, *arguments)


def test_the_report_does_not_show_the_folders_in_an_engines_options(world):
    spec = match_spec(TWO)
    spec["match"]["players"][0]["options"] = {"Hash": "16", "EvalFile": "/home/ann/a.nnue", "Book": r"C:\ann\b.bin"}
    world.organise("tournament.create", spec=spec)
    shown = world.ask("", "tournament", tournament=2)["head"]["spec"]["match"]["players"][0]["options"]
    assert shown == {"Hash": "16", "EvalFile": "…/a.nnue", "Book": "…/b.bin"}
    assert "/home/ann/a.nnue" in world.database.pages[2, 0, 0].json
