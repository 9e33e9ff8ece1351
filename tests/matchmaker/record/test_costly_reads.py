"""What a long game costs the record's readers."""

import asyncio
import cProfile
import pstats
import random
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from gamehall_bus.config.settings import Settings
from gamehall_games.catalog import load_game
from gamehall_matchmaker.record import reader_client
from gamehall_matchmaker.record.frames import QUERY
from gamehall_matchmaker.record.stored_game import StoredGame
from gamehall_proto.queries.arenas import ReadArenaFile
from gamehall_proto.queries.record import GetPlayerRatings, GetPlayerResults, ListStoredGames, ReplayGame
from tests.gateway.web.visitors import run_async
from tests.support.journals import result


def long_game(kind, length):
    rules, dice, moves = load_game(kind), random.Random(1), []
    while len(moves) < length:
        game, moves = rules(2, rules.options_type(), 0), []
        while not game.outcome and len(moves) < length:
            legal = game.legal_actions(game.to_act[0])
            moves.append(dice.choice([move for move in legal if move != "pass"] or legal))
            game.apply(game.to_act[0], moves[-1])
    return moves


@pytest.mark.parametrize(("kind", "format"), [("go", "sgf"), ("go", "json"), ("chess", "pgn")])
def test_the_calls_that_an_export_makes_grow_in_step_with_the_moves(kind, format):
    def calls(moves):
        game = StoredGame(result(1, kind, moves).SerializeToString(), datetime.now(UTC), rated=False)
        with cProfile.Profile() as profile:
            game.export(format)
        return pstats.Stats(profile).total_calls

    moves = long_game(kind, 300)
    assert calls(moves) < 6 * calls(moves[:60])


@run_async
async def test_a_replay_a_download_or_a_players_page_that_takes_long_holds_up_no_list(monkeypatch):
    @asynccontextmanager
    async def running(_role, _settings):
        async def receive():
            if ListStoredGames.topic.encode() not in reader.send.call_args.args[1]:
                await asyncio.Event().wait()
            return QUERY, b"a list"

        yield (reader := Mock(receive=receive))

    monkeypatch.setattr(reader_client, "running", running)
    client, answers = reader_client.ReaderClient(Settings()), asyncio.Queue()
    answering = asyncio.create_task(client.run(lambda: None))
    of_player = GetPlayerResults(name="ann"), GetPlayerRatings(name="ann", kind="go")
    download = ReadArenaFile(arena=1, version=1, kind="source")
    for request in (ReplayGame(game=1), download, *of_player, ListStoredGames()):
        client.ask(SimpleNamespace(answer_encoded=answers.put_nowait, is_organiser=False), request)
    assert await answers.get() == b"a list"
    answering.cancel()
