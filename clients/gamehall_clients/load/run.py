"""Runs a load: starts the workers, asks them all for their counts at the same moments, and adds those up."""

import math
import multiprocessing
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from threading import Event

from gamehall_clients.load.plan import MAX_PROCESSES, Plan
from gamehall_clients.load.summary import Latency, Summary
from gamehall_clients.load.system import raise_descriptor_limit
from gamehall_clients.load.tally import Tally
from gamehall_clients.load.worker import work
from gamehall_clients.players.catalog import BUILT_IN
from gamehall_clients.sdk.dial import ClientError, dial
from gamehall_clients.sdk.feed import FOLDS

_COUNT_INTERVAL_S = 0.25
_SPARE_DESCRIPTORS = 40
_EXIT_TIMEOUT_S = 10


def run_load(plan: Plan, watch: Callable[[Summary], None] | None = None, stop: Event | None = None) -> Summary:
    """Run a plan to its end, or until `stop` is set. `watch` gets the summary so far, four times a second.

    Raises `ClientError` if the load cannot run. The workers are spawned, so a script that calls this needs the
    usual `if __name__ == "__main__"` guard.
    """
    if plan.protocol == "corral" and plan.game != "corral":
        raise ClientError(f"the corral protocol cannot carry {plan.game}: use json")
    if plan.ask_for_less and plan.protocol != "json":
        raise ClientError(f"only json bots can ask for less, and these speak {plan.protocol}")
    if plan.game in FOLDS:
        raise ClientError(f"{plan.game} runs in real time, and these bots only take turns")
    if plan.protocol == "text" and plan.game not in BUILT_IN:
        games = ", ".join(game for game in BUILT_IN if game not in FOLDS)
        raise ClientError(f"the text protocol lists no legal actions, so its bots play only {games}")
    processes = _processes_for(plan)
    with _workers(plan, processes) as pipes:
        _count(pipes)
        started = time.monotonic()
        total_s = plan.ramp_s + plan.duration_s
        elapsed_s, peak_playing = 0.0, 0
        ramp_end_s, ramp_moves = 0.0, 0
        while True:
            ramping = elapsed_s < plan.ramp_s
            time.sleep(min(_COUNT_INTERVAL_S, (plan.ramp_s if ramping else total_s) - elapsed_s))
            tally = _count(pipes)
            elapsed_s = time.monotonic() - started
            peak_playing = max(peak_playing, tally.playing)
            finished = elapsed_s >= total_s or (stop is not None and stop.is_set())
            if finished and not tally.moves and not tally.errors:
                tally.count_error("idle", "no bot made a move")
            # Each process may have an odd one out.
            if elapsed_s >= total_s and not tally.errors and (left_out := plan.bots - tally.bots_played) > processes:
                tally.count_error("left_out", f"{left_out:,} bots were still without a game at the end")
            summary = Summary(
                bots=plan.bots,
                processes=processes,
                elapsed_s=round(elapsed_s, 2),
                playing=tally.playing,
                peak_playing=peak_playing,
                bots_played=tally.bots_played,
                games=tally.games,
                moves=tally.moves,
                moves_per_s=round((tally.moves - ramp_moves) / (elapsed_s - ramp_end_s), 1),
                relay_ms=Latency.of(tally),
                longest_pause_ms=round(tally.longest_pause_s * 1000, 1),
                silence_s=tally.silence_s,
                errors=dict(tally.errors.most_common()),
                error_examples=tally.examples,
            )
            if watch:
                watch(summary)
            if finished:
                return summary
            if ramping and elapsed_s >= plan.ramp_s:
                ramp_end_s, ramp_moves = elapsed_s, tally.moves


def _processes_for(plan: Plan) -> int:
    limit = raise_descriptor_limit()
    needed = math.ceil(plan.bots / max(limit - _SPARE_DESCRIPTORS, 1))
    allowed = plan.processes or MAX_PROCESSES
    if needed > allowed:
        raise ClientError(f"at {limit} descriptors each, {plan.bots} bots need {needed} processes, not {allowed}")
    return min(plan.processes or needed, plan.bots)


@contextmanager
def _workers(plan: Plan, count: int) -> Iterator[list[Connection]]:
    """Workers that have finished starting, so that their bots can set off together."""
    with dial(plan.host, plan.port, plan.tls_context()) as probe:
        family, address = probe.family, probe.getpeername()
    context = multiprocessing.get_context("spawn")
    pipes, workers = [], []
    try:
        for index in range(count):
            ours, theirs = context.Pipe()
            pipes.append(ours)
            share = range(index, plan.bots, count)
            worker = context.Process(target=work, args=(plan, family, address, share, theirs), daemon=True)
            with theirs:
                worker.start()
            workers.append(worker)
        _count(pipes)
        yield pipes
    finally:
        for pipe in pipes:
            pipe.close()
        for worker in workers:
            worker.join(_EXIT_TIMEOUT_S)
            worker.kill()


def _count(pipes: list[Connection]) -> Tally:
    try:
        for pipe in pipes:
            pipe.send(None)
        return sum((pipe.recv() for pipe in pipes), Tally())
    except (EOFError, ConnectionError):
        raise ClientError("a load worker died") from None
