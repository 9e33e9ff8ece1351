"""PGN and SGF, as other programs read them."""

import io
import json

import chess.pgn
import pytest
from sgfmill.sgf import Sgf_game

from gamehall_games.catalog import load_game
from gamehall_proto.journal import LEAVE, WAITED, parting, refusal_note
from gamehall_proto.queries.record import ExportGame
from gamehall_proto.record_pb2 import Page, Ruling
from tests.support.journals import result
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import start
from tests.support.stored_games import outside, run
from tests.system.simulation.world import World

FLAG = WAITED, 10**7, b""
AWKWARD_MOVE = '} 1-0\n[Event "x"] [%clk 1] ];B[aa]\\ ' * 4


def pgn(record, game=1):
    read = chess.pgn.read_game(io.StringIO(record.history.export(ExportGame(game=game))["text"]))
    assert not read.errors
    return read


def sgf(record, game=1):
    return Sgf_game.from_string(record.history.export(ExportGame(game=game))["text"])


def tags(game, *names):
    return [game.headers[name] for name in names]


def leaving(reason):
    return LEAVE, 0, parting(reason, "")


def test_termination_is_one_of_the_standards_words(sqlite):
    endings = [
        ({}, "0-1", "normal"),
        ({"moves": []}, "0-1", "normal"),
        ({"moves": ["e4"], "last": FLAG}, "1-0", "time forfeit"),
        ({"moves": [], "last": FLAG, "options": {"fen": "4k3/8/8/8/8/8/8/Q3K3 w - - 0 1"}}, "1/2-1/2", "time forfeit"),
        ({"moves": [], "last": leaving("disconnected")}, "0-1", "abandoned"),
        ({"moves": [], "last": leaving("protocol_error")}, "0-1", "rules infraction"),
        ({"moves": [], "last": leaving("kicked")}, "0-1", "adjudication"),
        ({"moves": [], "last": leaving("hall_fault")}, "0-1", "emergency"),
    ]
    sqlite.store(*(result(game, **how) for game, (how, *_) in enumerate(endings, 1)))
    for game, (_, *expected) in enumerate(endings, 1):
        assert tags(pgn(sqlite, game), "Result", "Termination", "Round") == [*expected, "-"]
    checked = outside("pgn-extract", "-s", text=run(sqlite, "games", "export", "--format", "pgn").stdout)
    assert (checked.stdout.count("[Termination "), checked.stderr) == (len(endings), "")


@pytest.mark.parametrize(
    ("clock_s", "increment_s", "move_timeout_s", "control", "limit"),
    [
        (120, 1, 0, "120+1", None),
        (604800, 0, 0, "604800", None),
        (10, 0.1, 0, "10+0.1", None),
        (0, 5, 30, "1/30", "at most 30 s a move"),
        (300, 0, 30, "300", "at most 30 s a move"),
        (0, 0, 0, "-", None),
    ],
)
def test_time_control_is_in_seconds(sqlite, clock_s, increment_s, move_timeout_s, control, limit):
    sqlite.store(result(1, options={"clock_s": clock_s, "increment_s": increment_s, "move_timeout_s": move_timeout_s}))
    game = pgn(sqlite)
    assert (game.headers["TimeControl"], str(game.time_control()), game.headers.get("MoveLimit")) == (
        control,
        control,
        limit,
    )


def test_a_period_with_a_fraction_of_a_second_has_a_tag_of_its_own(sqlite):
    sqlite.store(result(1, options={"clock_s": 2.5, "increment_s": 1}))
    assert tags(pgn(sqlite), "TimeControl", "ExactTimeControl") == ["?", "2.5+1"]


def test_a_tournaments_games_have_its_title_their_round_and_the_result_that_counts(record):
    world = World.hall()
    players = [JsonClient.login(world, name) for name in ("ann", "bob")]
    start(world, "ann", "bob", game="chess", title='The "Spring" Cup', games_per_pairing=3)
    for _ in range(3):
        players[0].do("resign")
        world.run(0.5)
    world.organise("tournament.result", tournament=1, names=["ann", "bob"], points=[0.5, 0.5], leg=1)
    world.organise("tournament.replay", tournament=1, names=["ann", "bob"], leg=2)
    world.run(0.5)
    stored = world.database
    record.store(*stored.results.values(), pages=stored.pages.values(), rulings=stored.rulings.values())

    text = io.StringIO(run(record, "games", "export", "--tournament", 1, "--format", "pgn").stdout)
    third, second, first = iter(lambda: chess.pgn.read_game(text), None)
    names = "Event", "Round", "Result", "Termination"
    assert tags(first, *names) == ['The "Spring" Cup', "1.1", "1/2-1/2", "adjudication"]
    assert tags(second, *names) == ['The "Spring" Cup', "1.2", "*", "unterminated"]
    assert tags(third, *names)[1:] == ["1.3", "0-1" if third.headers["White"] == "ann" else "1-0", "normal"]
    assert first.comments[0].startswith("ann resigned; the organiser set the result to ")
    checked = outside("pgn-extract", "-s", text=text.getvalue())
    assert (checked.stdout.count("[Event "), checked.stderr) == (3, "")


def test_a_game_stored_without_its_round_gets_it_from_the_pairings(record):
    pairings = {1: [12], 2: [3, 1]}
    pages = [
        Page(tournament=7, round=round_, board=1, json=json.dumps({"bouts": bouts}, separators=",:"))
        for round_, games in pairings.items()
        for bouts in [[{"game": game, "points": [1, 0]} for game in games]]
    ]
    record.store(*(result(game, tournament=7) for game in (1, 12, 13)), pages=pages)
    assert [tags(pgn(record, game), "Event", "Round") for game in (1, 12, 13)] == [
        ["Tournament 7", round_] for round_ in ("2.2", "1", "?")
    ]


@pytest.mark.parametrize(
    ("ruling", "in_pgn", "in_sgf"),
    [
        ({"counts": True, "winners": [1]}, ["0-1", "normal"], "W+6.5"),
        ({"counts": True, "winners": [0]}, ["1-0", "adjudication"], "B+"),
        ({"counts": True}, ["1/2-1/2", "adjudication"], "0"),
        ({}, ["*", "unterminated"], "Void"),
    ],
)
def test_a_ruling_gives_the_result_even_of_a_game_that_was_played_out(sqlite, ruling, in_pgn, in_sgf):
    go = result(2, "go", ["1-1", "5-5", "pass", "pass"], options={"komi": 6.5})
    sqlite.store(result(1), go, rulings=[Ruling(game=game, message="so ruled", **ruling) for game in (1, 2)])
    assert tags(pgn(sqlite), "Result", "Termination") == in_pgn
    assert pgn(sqlite).end().comments[0].startswith("checkmate; so ruled")
    assert (
        f'[Result "{in_pgn[0]}"]'
        in outside("pgn-extract", "-s", text=sqlite.history.export(ExportGame(game=1))["text"]).stdout
    )
    assert sgf(sqlite, 2).get_root().get("RE") == in_sgf


def test_a_plug_in_that_knows_nothing_of_rulings_exports_the_game_as_played(sqlite, monkeypatch):
    rules = load_game("tictactoe")
    monkeypatch.setattr(rules, "export_format", "txt")
    monkeypatch.setattr(rules, "export", lambda game, players, ending, tags: f"{game.outcome.reason}: {ending}")
    sqlite.store(result(1, "tictactoe", []), rulings=[Ruling(game=1, message="set aside")])
    assert (
        sqlite.history.export(ExportGame(game=1))["text"]
        == "resigned: Ann resigned; set aside; this game does not count"
    )


def test_sgf_names_its_rules_its_time_and_its_round(sqlite):
    head = Page(tournament=1, json=json.dumps({"spec": {"title": "Autumn]", "format": "swiss"}}))
    options = {"clock_s": 600, "increment_s": 5, "move_timeout_s": 0}
    sqlite.store(result(1, "go", ["3-3"], last=FLAG, options=options, tournament=1, round=4), pages=[head])
    root = sgf(sqlite).get_root()
    expected = {"FF": 4, "RU": "Chinese", "EV": "Autumn]", "RO": "4 (swiss)", "TM": 600, "OT": "5 fischer", "RE": "B+T"}
    assert {name: root.get(name) for name in expected} == expected
    assert root.get("C").startswith("Area scoring")


def test_a_refused_move_is_only_text_in_a_comment(sqlite):
    flag = WAITED, 10**7, refusal_note(json.dumps(AWKWARD_MOVE).encode())
    sqlite.store(result(1, moves=["e4"], last=flag), result(2, "go", ["3-3"], last=flag))
    words = f"Bob ran out of time; the last move of Bob was refused: {json.dumps(AWKWARD_MOVE)}"

    [move] = pgn(sqlite).mainline()
    assert "".join(move.comments[0].split()) == "".join(words.replace("}", ")").split())
    text = sqlite.history.export(ExportGame(game=1))["text"]
    assert max(map(len, text.splitlines())) < 80
    checked = outside("pgn-extract", "-s", text=text)
    assert (checked.stdout.count('[Event "Casual game"]\n'), checked.stderr) == (1, "")

    _, stone = sgf(sqlite, 2).get_main_sequence()
    assert stone.get("C") == words
