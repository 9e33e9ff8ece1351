"""Each private place gets a marker, which no published file may have."""

import json

import pytest

from gamehall_games.tictactoe import TicTacToe
from gamehall_proto.journal import LEAVE, MOVE, WAITED, parting, refusal_note
from gamehall_proto.queries.record import ExportGame, ReplayGame
from tests.support.arenas import run_until
from tests.support.fake_runner import seat_house, source_of
from tests.support.journals import program_run, result
from tests.support.lobby_clients import JsonClient
from tests.support.matches import SimulatedMatch
from tests.support.organiser import register, show, start
from tests.support.publications import files_in, play_out, published, read
from tests.system.simulation.world import ADMIN_TOKEN, World

MARK = "XYZZY"


def files_with(folder, *secrets):
    written = files_in(folder)
    return [(name, each) for name, content in written.items() for each in secrets if str(each).encode() in content]


def test_a_tournament_is_published_without_what_its_people_and_programs_wrote(sqlite):
    world, names = World.hall(), ["ann", "bob", "cat", "dan"]
    seat_house(world, "chess", program=lambda state, _random: None)
    for name in names:
        register(world, name, f"{MARK}-{name}")
    clients = [JsonClient.login(world, name, token=f"{MARK}-{name}") for name in names]

    def give_up(client, state):
        client.ask("move", action=f"{MARK}-refused", position=state["position"])
        return client.do("resign", reason=f"Traceback in /home/{MARK}/bot.py", fault=client is clients[0])

    start(world, *names, game="chess", format="cup", rules="strict", seed=987654321987, options={"clock_s": 1})
    profiles = {
        "ann": {"full_name": "Ann Public", "public": True, "columns": {"Mail": f"{MARK}@example.org"}},
        "bob": {"full_name": f"Bob {MARK}"},
    }
    world.organise("profiles.set", tournament=1, profiles=profiles)
    play_out(world, clients, act=give_up)
    [cheater] = [each for each in show(world)["head"]["entrants"] if each["name"] == "ann" and MARK in each["cheated"]]
    world.organise("tournament.admit", tournament=1, name="ann", note=f"she was ill with {MARK}")
    play_out(world, clients, act=give_up)
    report = show(world)
    assert MARK in json.dumps(report["interventions"][0]["changes"]) and MARK in json.dumps(report["matches"])
    run = program_run(cheater["cheated_in"], "ann", log=MARK, fault=MARK, broken_limit=MARK)
    sqlite.store(result(10**6, players=(MARK, "ann")), result(10**6 + 1, players=(MARK, "bob"), tournament=2))

    folder, outcome = published(world, sqlite, runs=[run])

    head = json.loads(world.database.pages[1, 0, 0].json)
    assert not files_with(folder, MARK, ADMIN_TOKEN, head["seed"], head["secret"], head["nonce"], sqlite.folder)
    assert outcome.games == len(world.database.results) and not outcome.complaints
    assert read(folder, "data/names.json") == {"names": {"ann": "Ann Public"}}
    assert "Ann Public" in (folder / "index.html").read_text()
    assert "ann forfeited: protocol error" in (folder / f"games/{cheater['cheated_in']}.pgn.txt").read_text()
    assert read(folder, "data/tournament.json")["interventions"][0]["action"] == "admit"


def test_a_match_is_published_with_only_the_numbers_and_switches_of_its_engines_options(sqlite):
    options = {"Hash": "64", "Ponder": "false", "EvalFile": f"/home/{MARK}/{MARK}.nnue", "Licence": "1234567890123"}
    programs = {"new": "random 2", "old": "random 1"}
    players = [{"digest": source_of(text).digest, "options": options} for text in programs.values()]
    match = SimulatedMatch(programs=programs, games=2, terms={"players": players})
    match.finish()

    folder, _ = published(match.world, sqlite)

    assert not files_with(folder, MARK, options["Licence"], players[0]["digest"])
    shown = read(folder, "data/tournament.json")["head"]["spec"]["match"]["players"][0]["options"]
    assert shown == {"Hash": "64", "Ponder": "false", "EvalFile": "…", "Licence": "…"}


def test_the_error_of_a_games_code_is_told_to_the_organiser_alone(sqlite, monkeypatch):
    world = World.hall()
    clients = [JsonClient.login(world, name) for name in ("ann", "bob")]
    start(world, "ann", "bob")
    play_out(world, clients)
    run_until(world, lambda: world.database.results)
    monkeypatch.setattr(TicTacToe, "view", lambda *_: sqlite.folder.joinpath(MARK).read_text())

    folder, outcome = published(world, sqlite)

    [game], [complaint] = world.database.results, outcome.complaints
    assert f"game {game} has its moves, but not all its positions" in complaint and MARK in complaint
    assert not files_with(folder, MARK)
    assert read(folder, f"games/{game}-0.json")["trouble"] == "the game cannot be replayed"


@pytest.mark.parametrize(
    "last",
    [
        (LEAVE, 0, parting("protocol_error", MARK, json.dumps(MARK).encode())),
        (WAITED, 10**8, refusal_note(json.dumps(MARK).encode())),
        (MOVE, 10**8, json.dumps(MARK).encode()),
    ],
    ids=["forfeit", "refused", "late"],
)
def test_without_details_a_game_quotes_only_the_moves_that_were_accepted(sqlite, last):
    sqlite.store(result(1, moves=["e2e4"], last=last, options={"clock_s": 60}))

    def told(details):
        exports = (sqlite.history.export(ExportGame(game=1, format=each, details=details)) for each in ("pgn", "json"))
        return json.dumps([sqlite.history.replay(ReplayGame(game=1, details=details)), *exports])

    assert MARK in told(details=True) and MARK not in told(details=False)
    assert sqlite.history.replay(ReplayGame(game=1, details=False))["steps"][1]["action"] == "e2e4"
