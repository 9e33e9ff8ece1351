"""How long the matchmaker's loop is held when a Swiss of 256 at tables ends a round and pairs the next."""

import gc
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from random import Random
from typing import NamedTuple

from click import ClickException

from benchmarks.rig import Rig
from gamehall_bus.process.startup import GC_THRESHOLDS
from gamehall_competitions.formats.tables.swiss import MAX_ROUNDS
from gamehall_competitions.tournament import Tournament
from gamehall_competitions.verdicts import enter_ending
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.places import places_by
from gamehall_proto.tournament import MAX_ENTRANTS
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import create
from tests.system.simulation.world import World

LIMIT_MS = 200
CASES: dict[str, dict[str, int]] = {
    "4 seats, the default rounds": {"seats": 4},
    # Each of the others has as many games as a tournament may.
    "3 seats, the most rounds": {"seats": 3, "rounds": MAX_ROUNDS, "games_per_pairing": 27},
    "4 seats, the most rounds": {"seats": 4, "rounds": MAX_ROUNDS, "games_per_pairing": 36},
    "5 seats, the most rounds": {"seats": 5, "rounds": MAX_ROUNDS, "games_per_pairing": 45},
    "6 seats, the most rounds": {"seats": 6, "rounds": MAX_ROUNDS, "games_per_pairing": 54},
    "3 seats, the most games a table": {"seats": 3, "rounds": 5, "games_per_pairing": 99},
    "6 seats, the most games a table": {"seats": 6, "rounds": 12, "games_per_pairing": 96},
}


class Hold(NamedTuple):
    wall_ms: float
    cpu_ms: float


def run(rig: Rig) -> None:
    longest_ms = 0.0
    # Each run has a new process, so that it pays for what is imported on first use.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, spec in CASES.items():
            holds = [hold for seed in range(rig.rounds) for hold in pool.submit(_holds, spec, seed).result()]
            wall, cpu = zip(*holds, strict=True)
            longest_ms = max(longest_ms, *wall)
            print(f"{name}: median {statistics.median(wall):.0f} ms, longest {max(wall):.0f} ms;", end=" ")
            print(f"CPU: median {statistics.median(cpu):.0f} ms, longest {max(cpu):.0f} ms", flush=True)
    if longest_ms > LIMIT_MS:
        raise ClickException(f"the loop was held for more than {LIMIT_MS} ms")


def _holds(spec: dict[str, int], seed: int) -> list[Hold]:
    """One for each round but the first, which does not depend on results."""
    gc.freeze()
    gc.set_threshold(*GC_THRESHOLDS)
    world, dice, names = World.hall(seed), Random(seed), [f"p{number}" for number in range(MAX_ENTRANTS)]
    number = create(world, *names, game="battle", format="swiss", **spec)
    for name in names:
        JsonClient.login(world, name, auto="battle")
    matchmaker = world.matchmaker.node
    tournament, strengths = matchmaker.tournament_manager.store.get(number), [dice.random() for _ in names]
    tournament.start()
    holds = []
    for round_ in range(2, tournament.head.rounds + 1):
        _make_up_results(tournament, strengths, dice)
        # The pause lets the results be stored, as they would have been one by one.
        tournament.head.status = "paused"
        world.run(0.5)
        tournament.head.status, matchmaker.now = "running", world.now + 0.05
        began, began_cpu = time.perf_counter(), time.process_time()
        matchmaker.flush()
        holds.append(Hold(1000 * (time.perf_counter() - began), 1000 * (time.process_time() - began_cpu)))
        is_arranged = any(match.bouts[0].game for match in tournament.current)
        if tournament.head.round != round_ or tournament.unsaved or not is_arranged:
            raise ClickException(f"round {round_} was not paired, arranged and saved in that turn")
    return holds


def _make_up_results(tournament: Tournament, strengths: list[float], dice: Random) -> None:
    """Decide the round's games without play, by strength and by luck in equal parts."""
    for match in tournament.current:
        by_slot = {slot: tournament.holder_of(slot) for slot in match.sides}
        for index, bout in enumerate(match.bouts):
            bout.entrants, bout.game = tuple(by_slot[slot] for slot in match.seated(index)), 1
            scores = [dice.random() + (strengths[each] if each < len(strengths) else 0) for each in bout.entrants]
            enter_ending(tournament, match, index, Ending(reason="score", scores=scores, places=places_by(scores)))
