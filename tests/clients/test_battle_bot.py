import asyncio
from collections import Counter
from functools import partial
from random import Random

import pytest

from gamehall_clients import Client, ClientError, Resign, play
from gamehall_clients.battle import Planner, click_randomly
from gamehall_clients.battle.sparring import spar
from gamehall_clients.sdk.feed import MAX_UNREAD_TICKS, Feed
from gamehall_games import Dice
from gamehall_games.battle import Battle, BattleOptions
from gamehall_games.battle.grid import grid_of
from tests.support.halls import PATIENCE_S, ROOT, gamehall

SMALL = {"width": 12, "height": 12}


@pytest.fixture(scope="module")
def port(module_halls):
    return module_halls.serve({"house.max_games": 12}).port("json_lines")


def test_the_bot_wipes_out_a_random_clicker_nine_times_in_ten():
    wins = 0
    for seed in range(10):
        options = BattleOptions(**SMALL, exploring=seed > 3, towns=3 * (seed > 1), time_limit_s=240)
        seat, clicker = seed % 2, partial(click_randomly, Random(seed))
        game = spar([clicker, Planner()] if seat else [Planner(), clicker], options, seed)
        wins += game.outcome[:2] == ((seat,), "last_standing")
    assert wins >= 9


def test_a_view_is_whole_however_many_ticks_go_unread():
    game, feed, dice = Battle(2, BattleOptions(**SMALL, exploring=True), 1), Feed("battle"), Dice(1)
    feed.add({"view": game.view(0)})
    for unread in (1, 30, 2, 50):
        for _ in range(unread):
            game.apply(0, game.random_action(0, dice))
            game.tick()
            feed.add({"changes": game.changes(0)})
        view = feed.read()["view"]
        assert view | {"cells": [list(cell) for cell in view["cells"]]} == game.view(0)
        view["cells"].clear()


def test_a_game_without_a_fold_gives_each_view_and_change_once():
    feed = Feed("other")
    for state in ({"changes": "stale"}, {"view": "whole"}, {"changes": 1}, {"changes": 2}):
        feed.add(state)
    assert feed.read() == {"view": "whole", "changes": [1, 2]}
    feed.add({"changes": 3})
    assert feed.read() == {"view": None, "changes": [3]}


def test_a_bot_that_falls_too_far_behind_is_told_so():
    feed = Feed("other")
    for tick in range(MAX_UNREAD_TICKS + 1):
        feed.add({"changes": tick})
    with pytest.raises(ClientError, match="ticks behind"):
        feed.read()


def test_the_house_fills_a_table_with_bots_that_all_advance(port):
    async def sit():
        advanced = asyncio.Future()

        async def watch(turn):
            owners = Counter(cell[5] for cell in turn.view["cells"])
            if sum(owners[slot] > 3 for slot in turn.view["slots"]) == 5 and not advanced.done():
                advanced.set_result(turn.players)
            return []

        playing = asyncio.create_task(Client(watch, "battle", port=port, start_with=5).run(1))
        try:
            return await asyncio.wait_for(advanced, PATIENCE_S)
        finally:
            playing.cancel()

    assert asyncio.run(sit())[1:] == ["battle-bot"] * 5


def test_a_busy_bot_skips_ticks_and_loses_no_change_or_input(port):
    ticks, calls = [], []

    def slow(turn):
        ticks.extend(change["tick"] for change in turn.changes)
        calls.append(turn.view["tick"])
        index, *_, reserve = next(cell[:8] for cell in turn.view["cells"] if cell[5] == 0)
        if reserve == 7:
            raise Resign("the last input has counted")
        centre = grid_of(**SMALL).centre(index)
        return [["key", ord(digit), *centre] for digit in "1" * 49 + "7"] if len(calls) == 1 else []

    [result] = play(slow, "battle", port=port, start_with=0, options=SMALL | {"time_limit_s": 60})
    assert result.reason == "resigned"
    assert ticks == list(range(ticks[0], calls[-1] + 1))
    assert len(calls) < len(ticks)


def test_a_bot_that_returns_no_list_is_told_so(port):
    with pytest.raises(ClientError, match="returns a list of inputs, not NoneType"):
        play(lambda turn: None, "battle", port=port, start_with=0)


@pytest.mark.parametrize("bot", ["--strategy=bot", ROOT / "examples/south.py"], ids=["built-in", "example"])
def test_the_command_starts_a_table_with_house_players(port, bot):
    flags = (bot, "--game", "battle", "--start-with", 1, "--option", "time_limit_s=2")
    done = gamehall("bot", *flags, "--games", 1, "--port", port)
    assert done.returncode == 0, done.stderr
    assert "against battle-bot: " in done.stdout
