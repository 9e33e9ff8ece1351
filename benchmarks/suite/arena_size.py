"""The matchmaker's longest turn, in CPU time, with an arena of 500 entrants, 10,000 versions and a million games."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from click import ClickException

from benchmarks.ladder_games import ENTRANTS, VERSIONS_EACH, made_up_results, version_id
from benchmarks.rig import Rig
from gamehall_bus.node import TICK_S
from gamehall_bus.process.startup import GC_THRESHOLDS
from gamehall_matchmaker.arenas.pages import Entrant, FailedGame, Page, Standing, Version
from gamehall_matchmaker.matchmaker import Matchmaker
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_proto.arena.spec import MAX_CHECKS, MAX_ENTRANTS
from gamehall_proto.record_pb2 import ArenaPage
from tests.support.arenas import SimulatedArena, register
from tests.support.fake_runner import FakeRunner, source_of

LIMIT_MS = 100
PROGRAM = source_of("random")


def run(rig: Rig) -> None:
    gc.set_threshold(*GC_THRESHOLDS)
    names = [f"p{number}" for number in range(ENTRANTS)]
    arena = SimulatedArena(roster=names, slots=0, games=20)
    world = arena.world
    _make_up_season(arena, names)
    memory = world.database.memory()
    memory.arena_results[arena.id] = made_up_results(2).tobytes()
    world.database.memory = lambda: memory
    many = [f"q{number}" for number in range(MAX_ENTRANTS)]
    for start in range(0, len(many), ENTRANTS):
        register(world, *many[start : start + ENTRANTS])
    memory.accounts.extend(world.database.accounts[name] for name in many)
    gc.collect()
    gc.freeze()

    def wake() -> None:
        """The simulation wakes a node only for its ticks."""
        if (process := world.matchmaker).node.wake_at <= process.node.now + TICK_S / 2:
            process.call(lambda: None)
        world.later(0.005, wake)

    def load() -> None:
        wake()
        arena.restart()
        arena.grades()

    def new_version() -> None:
        FakeRunner(world, slots=8)
        arena.hand_in("p0", "first")
        arena.until(lambda: not arena.own("p0").row.is_provisional)

    def disqualify() -> None:
        arena.organise("arena.disqualify", name="p1", version=VERSIONS_EACH)
        arena.grades()

    def close() -> None:
        arena.organise("arena.close")
        world.run(5)

    def largest_arena() -> None:
        created = world.organise("arena.create", spec={"game": "tictactoe"}, roster=many)
        world.organise("arena.grades", arena=created["id"])

    steps: dict[str, Callable[[], object]] = {
        "loading": load,
        "the ladder's page": arena.report,
        "the chart": lambda: world.ask("", "arena.history", arena=arena.id, top=20),
        "an entrant's own page": lambda: arena.own("p0"),
        "a new version and its games": new_version,
        "a disqualification": disqualify,
        "the deadline, and the games after it": close,
        f"creating an arena of {MAX_ENTRANTS}": largest_arena,
    }
    longest_ms = 0.0
    for name, step in steps.items():
        with _timing() as turns_ms:
            step()
        print(
            f"{name}: {sum(turns_ms):.0f} ms in {len(turns_ms)} turns, the longest {max(turns_ms):.1f} ms", flush=True
        )
        longest_ms = max(longest_ms, *turns_ms)
    if longest_ms > LIMIT_MS:
        raise ClickException(f"the loop was held for more than {LIMIT_MS} ms")


@contextmanager
def _timing() -> Iterator[list[float]]:
    """A turn is its `flush`, and whatever the database's answers did before that."""
    turns_ms, spent_ms = [], 0.0

    def timed(method: Callable[..., None]) -> Callable[..., None]:
        def call(*arguments: Any) -> None:
            nonlocal spent_ms
            began = time.thread_time()
            method(*arguments)
            spent_ms += 1000 * (time.thread_time() - began)
            if isinstance(arguments[0], Matchmaker):
                turns_ms.append(spent_ms)
                spent_ms = 0

        return call

    with (
        patch.object(Matchmaker, "flush", timed(Matchmaker.flush)),
        patch.multiple(WriteQueue, loaded=timed(WriteQueue.loaded), written=timed(WriteQueue.written)),
    ):
        yield turns_ms


def _make_up_season(arena: SimulatedArena, names: list[str]) -> None:
    """Every version has been put as many checks as there can be."""
    database, now = arena.world.database, arena.world.clock().replace(year=2029)

    def store(page: Page) -> None:
        json = page.model_dump_json()
        database.arena_pages[arena.id, page.page_kind, page.id] = ArenaPage(
            arena=arena.id, kind=page.page_kind, number=page.id, json=json
        )

    numbers = range(1, VERSIONS_EACH + 1)
    checks = [FailedGame(game=game, seat=0, version=1, failure="crash") for game in range(MAX_CHECKS)]
    for index, name in enumerate(names):
        history = [Standing(since=now, version=number) for number in numbers]
        store(Entrant(id=index + 1, name=name, kind="person", history=history, checks=checks))
        for number in numbers:
            version = Version(id=version_id(index, number), entrant=index + 1, number=number, submitted_at=now)
            version.status, version.preference, version.digest = "accepted", number, PROGRAM.digest
            version.has_source, version.replaced = True, version_id(index, number - 1) if number > 1 else None
            version.checks = {
                each.game: ("fails", "It exited with status 1 before it answered turn 3.") for each in checks
            }
            store(version)
            database.arena_files[arena.id, version.id, "source"] = [PROGRAM.data]
