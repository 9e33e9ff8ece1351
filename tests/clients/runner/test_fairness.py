"""When the machine, and not a program, is to blame."""

import asyncio
import os
import signal
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from gamehall_clients import ClientError
from gamehall_clients.programs.cores import usable_cores
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.runner.capacity import Capacity
from gamehall_clients.runner.fairness import crowding, kernel, monitor
from gamehall_clients.runner.fairness.crowding import Core
from gamehall_clients.runner.fairness.priority import restore_priority
from gamehall_clients.runner.fairness.spent import Spent
from gamehall_clients.runner.fairness.suspects import CannotRun
from gamehall_clients.runner.fairness.unfair import Unfair
from gamehall_clients.runner.games import Games
from gamehall_clients.runner.seats import turns
from gamehall_clients.runner.seats.turns import Turns
from gamehall_proto.arena.jobs import GameJob, JobProgram, JobSeat
from tests.support.halls import wait_until

CROWDED = Spent(0.1, busy_s=0.1, ran_s=0.01, waited_s=0.09)


@pytest.mark.parametrize(
    ("spent", "is_crowded"),
    [
        pytest.param(Spent(1, busy_s=1, ran_s=0.95, waited_s=0.05), False, id="slow beside a quiet hall"),
        pytest.param(Spent(1, busy_s=1, ran_s=0.5, waited_s=0.5), True, id="beside a second runner"),
        pytest.param(Spent(1, busy_s=0.9), False, id="asleep while others use its core"),
        pytest.param(Spent(1, busy_s=1, ran_s=1, waited_s=9), False, id="crowded by its own threads"),
        pytest.param(Spent(1, busy_s=1, metered_s=1, ran_s=0.1, waited_s=1), False, id="crowded by its own children"),
        pytest.param(Spent(1, busy_s=0.6, ran_s=0.6, lost_s=0.4), True, id="on a core that is stolen"),
        pytest.param(Spent(0.02, busy_s=0.01, waited_s=0.01), False, id="too short to tell"),
    ],
)
def test_core_is_crowded_only_if_others_kept_the_program_waiting(spent, is_crowded):
    assert spent.is_crowded() == is_crowded


@pytest.mark.parametrize(
    ("passing", "busy_afterwards_s", "was_crowded"), [(0, 0, True), (500, 0, False), (500, 1, True)]
)
def test_program_cannot_pass_its_own_unseen_children_off_as_others(
    loop, monkeypatch, passing, busy_afterwards_s, was_crowded
):
    monkeypatch.setattr(crowding, "_PROBE_S", 0)
    core = Core(0)
    core.runs, core.look = (
        [SimpleNamespace(passing_threads=passing)],
        iter([Spent(), Spent(1, busy_afterwards_s)]).__next__,
    )
    assert loop.run_until_complete(core.was_crowded(Spent(1, busy_s=1, ran_s=0.3, waited_s=0.7))) == was_crowded


def start(parts, core, script):
    (folder := parts.folder / "ann").mkdir(0o755, parents=True)
    program = Program("ann", "stdio", ("sh", "-c", script), folder, copy=folder)
    return parts.wait(parts.sandbox.start(program, Log(), core=core))


def test_sandbox_counts_the_processes_that_came_and_went(parts):
    with parts.monitor.watching(usable_cores()[:1]) as watch:
        run = start(parts, watch.cores[0].number, "for n in 1 2 3 4 5; do (true); done")
        parts.wait(run.ended())
    assert watch.cores[0].runs == [run] and run.passing_threads == 5


def test_program_that_kills_itself_is_not_excused(parts):
    with parts.monitor.watching(usable_cores()[:1]) as watch:
        assert parts.wait(start(parts, watch.cores[0].number, "kill -9 $$").ended()).status == -signal.SIGKILL


def test_sandbox_that_is_killed_spoils_its_job(parts):
    with pytest.raises(Unfair, match="killed from outside"), parts.monitor.watching(usable_cores()[:1]) as watch:
        run = start(parts, watch.cores[0].number, "exec sleep 61")
        descendants = partial(psutil.Process().children, recursive=True)
        (program,) = wait_until(lambda: [each for each in descendants() if each.cmdline() == ["sleep", "61"]])
        os.kill(program.ppid(), signal.SIGKILL)
        parts.wait(run.ended())


def test_time_in_which_the_runner_stood_still_spoils_its_jobs(parts, monkeypatch):
    clock = time.clock_gettime
    with pytest.raises(Unfair, match="stood still"), parts.monitor.watching([]):
        monkeypatch.setattr(time, "clock_gettime", lambda which: clock(which) + 2 * monitor.STALL_S)


def test_time_in_which_the_runner_waited_for_a_core_is_no_stall(parts, monkeypatch):
    clock, more_s = time.clock_gettime, 2 * monitor.STALL_S
    with parts.monitor.watching([]):
        monkeypatch.setattr(time, "clock_gettime", lambda which: clock(which) + more_s)
        monkeypatch.setattr(kernel, "thread_time", lambda thread: kernel.ThreadTime(waited_s=more_s))


def interfere(sandbox):
    def once():
        del sandbox.check_interference
        raise ClientError("all epoll watches were in use")

    sandbox.check_interference = once


def test_interference_in_which_no_program_fails_spoils_nothing(parts):
    ann = parts.version({"bot.py": ""})
    for _ in range(2):
        with parts.monitor.watching([], [ann]) as watch:
            parts.monitor.check_shortages(watch)
            interfere(parts.sandbox)


def test_failure_during_interference_has_every_version_that_was_running_refused_for_good(parts):
    ann, bob, cy, di = (parts.version({"bot.py": ""}) for _ in range(4))
    watching = parts.monitor.watching
    with pytest.raises(CannotRun, match="epoll") as refusal, watching([], [cy]), watching([], [ann, bob]) as watch:
        interfere(parts.sandbox)
        parts.monitor.check_shortages(watch)
    assert refusal.value.versions == [ann.version, bob.version]
    with pytest.raises(CannotRun, match="as root") as refusal, watching([], [di, cy]):
        pytest.fail("a suspect was let run")
    assert refusal.value.versions == [cy.version]
    in_another_arena = JobProgram(name="ed", version=cy.version, digest=di.digest)
    with watching([], [di, in_another_arena]) as watch:
        parts.monitor.check_shortages(watch)


@pytest.mark.parametrize(
    ("machine_mb", "peaks_mb", "refused"), [(1000, [20, 900], [2]), (1000, [20, 20], [1, 2]), (4000, [20, 900], None)]
)
def test_lack_of_memory_has_the_versions_refused_that_may_have_taken_more_than_their_part(
    parts, monkeypatch, machine_mb, peaks_mb, refused
):
    games = Games(parts.sandbox, parts.builds, Capacity([0], machine_mb), parts.monitor)
    programs = [parts.version({"bot.py": ""}) for _ in peaks_mb]
    job = parts.job(GameJob, seats=[JobSeat(name="ann", program=program) for program in programs])
    reports = [SimpleNamespace(peak_memory_bytes=peak_mb << 20) for peak_mb in peaks_mb]
    seats = [SimpleNamespace(number=number, report=report) for number, report in enumerate(reports)]
    with pytest.raises((CannotRun, Unfair), match="memory") as error, parts.monitor.watching([], programs) as watch:
        monkeypatch.setattr(kernel, "kills_for_memory", lambda: -1)
        games._check_shortages(job, seats, watch)
    assert getattr(error.value, "versions", None) == refused


@pytest.mark.parametrize(("took_s", "had_time_left"), [(0.1, True), (0.9, False), (1.5, False)])
def test_answer_that_was_in_good_time_here_was_held_up_on_the_way(loop, monkeypatch, took_s, had_time_left):
    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=iter([5, 5 + took_s]).__next__))
    timed = Turns(Core(0))
    timed.follow({"your_turn": True, "time_ms": 1000})
    loop.run_until_complete(timed.ask(lambda turn: asyncio.sleep(0), None))
    assert timed.had_time_left() == had_time_left


@pytest.mark.parametrize(
    ("needs_s", "step", "is_too_slow"), [(0.3, CROWDED, False), (9, CROWDED, True), (0.3, Spent(0.1, busy_s=0.1), True)]
)
def test_crowded_program_loses_only_if_it_has_no_answer_once_its_time_is_made_up(
    loop, monkeypatch, needs_s, step, is_too_slow
):
    monkeypatch.setattr(turns, "_LOOK_EVERY_S", 0)
    core = SimpleNamespace(spent=Spent())
    timed = Turns(core)

    async def think(_turn):
        while core.spent.ran_s < needs_s:
            await asyncio.sleep(0)
            core.spent += step

    async def story():
        asking = asyncio.create_task(timed.ask(think, None))
        await asyncio.sleep(0)
        asking.cancel()
        try:
            return await timed.is_too_slow_anyway([Spent(1, busy_s=1, ran_s=0.5, waited_s=0.5)])
        finally:
            await timed.stop()

    assert loop.run_until_complete(story()) == is_too_slow


def test_wait_for_an_answer_ends_early_if_the_time_cannot_be_made_up(loop, monkeypatch):
    monkeypatch.setattr(turns, "_LOOK_EVERY_S", 0)
    timed = Turns(core := SimpleNamespace(spent=Spent()))

    async def spin(_turn):
        while True:
            await asyncio.sleep(0)
            core.spent += CROWDED

    async def story():
        asking = asyncio.create_task(timed.ask(spin, None))
        await asyncio.sleep(0)
        asking.cancel()
        assert not await timed.is_too_slow_anyway([Spent(10, busy_s=10, ran_s=1, waited_s=9)])
        await timed.stop()

    loop.run_until_complete(story())
    assert core.spent.wall_s < turns.MAKE_UP_S / 4


def test_program_that_was_still_loading_is_owed_its_crowded_start_up_in_its_first_turn():
    quiet_turn = Spent(1, busy_s=1, ran_s=1)
    timed = Turns(SimpleNamespace(spent=Spent(), look=lambda: quiet_turn))
    timed.follow({"your_turn": True, "time_ms": 1000})
    assert not any(each.is_crowded() for each in timed.overdue())
    assert max(each.taken_s() for each in timed.overdue(Spent(10, busy_s=10, ran_s=2, waited_s=8))) == 8


@pytest.mark.skipif(os.geteuid() != 0, reason="only root raises a priority")
def test_only_the_program_that_is_owed_time_gets_the_usual_priority(parts, monkeypatch):
    run, changed = start(parts, usable_cores()[0], "exec sleep 62"), []
    monkeypatch.setattr(os, "setpriority", lambda which, thread, niceness: changed.append(thread))
    monkeypatch.setattr(Path, "write_bytes", lambda path, data: None)
    assert kernel.page_faults(run.processes())
    restore_priority(run.processes())
    assert len(changed) == 2  # It and its sandbox's own process.
    assert set(changed) <= {each.pid for each in psutil.Process().children(recursive=True)}
    run.kill()
    parts.wait(run.ended())
