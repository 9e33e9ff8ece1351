"""How often the battle bot beats a random clicker on the default board, and what its thinking costs."""

import time
from functools import partial
from random import Random
from statistics import median
from typing import Any

from benchmarks.rig import Rig
from gamehall_clients.battle import Planner, click_randomly
from gamehall_clients.battle.sparring import spar
from gamehall_games.battle import BattleOptions

MATCHES = {
    "default options": (20, BattleOptions()),
    "exploring, hidden, towns 2": (10, BattleOptions(exploring=True, hidden=True, towns=2)),
}


class _TimedPlanner(Planner):
    cpu_s = 0.0

    def __call__(self, seat: int, view: Any) -> list[Any]:
        began = time.process_time()
        inputs = super().__call__(seat, view)
        self.cpu_s += time.process_time() - began
        return inputs


def run(_: Rig) -> None:
    for name, (games, options) in MATCHES.items():
        print(f"{name}: {_match(games, options)}", flush=True)


def _match(games: int, options: BattleOptions) -> str:
    wins, lengths_s, cpu_s = 0, [], 0.0
    for seed in range(games):
        seat, planner, clicker = seed % 2, _TimedPlanner(), partial(click_randomly, Random(seed))
        game = spar([clicker, planner] if seat else [planner, clicker], options, seed)
        wins += game.outcome is not None and game.outcome.winners == (seat,)
        lengths_s.append(game.ticks * game.tick_ms / 1000)
        cpu_s += planner.cpu_s
    return (
        f"won {wins} of {games} (the goal is 90%); median {median(lengths_s):.0f} s of play, "
        f"longest {max(lengths_s):.0f} s; {1000 * cpu_s / sum(lengths_s):.1f} ms of CPU per second of play"
    )
