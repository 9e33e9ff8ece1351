"""Builds a program and starts it once, so that a mistake is named before any game. Each raises `ClientError`."""

import asyncio
from pathlib import Path

from gamehall_clients.programs.bridge import Bridge
from gamehall_clients.programs.launchers.launcher import BuildFailed, Launcher
from gamehall_clients.programs.launchers.run import Exit, Run
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.sdk.dial import ClientError


async def built(program: Program, launcher: Launcher) -> Program:
    log = Log()
    try:
        return await launcher.build(program, log)
    except BuildFailed as failure:
        raise refusal(f"the program of {program.name} {failure}", log) from None


async def check_stdio(program: Program, bridge: Bridge, log: Log) -> None:
    """Its process is then waiting for the first game."""
    await bridge.get_ready()
    for run in bridge.runs:
        if ending := await _ending(run):
            raise refusal(f"the program of {program.name} {ending}{_before(ending, 'its first turn')}", log)


async def check_client(program: Program, launcher: Launcher, patience_s: float) -> None:
    """It need only connect."""
    loop, log = asyncio.get_running_loop(), Log()
    run = await launcher.start(program, log)
    ending = asyncio.create_task(run.ended())
    waits: list[asyncio.Task[object]] = [ending]
    # A copy, since the run closes its own as it ends.
    listener = run.listener.dup() if run.listener and run.listener.fileno() >= 0 else None
    try:
        if listener:
            connecting = asyncio.Event()
            loop.add_reader(listener, connecting.set)
            waits.append(asyncio.create_task(connecting.wait()))
        done, _ = await asyncio.wait(waits, timeout=patience_s, return_when=asyncio.FIRST_COMPLETED)
    finally:
        if listener:
            loop.remove_reader(listener)
            listener.close()
            waits[-1].cancel()
        run.kill()
        await asyncio.wait([ending])
    if not done:
        advice = "a client connects to {host} and {port} in its command, or to $HALL_HOST and $HALL_PORT"
        raise refusal(f"the program of {program.name} has not connected in {patience_s:g} s; {advice}", log)
    if done == {ending}:
        raise refusal(f"the program of {program.name} {ending.result()}{_before(ending.result(), 'it connected')}", log)


def refusal(problem: str, log: Log) -> ClientError:
    return ClientError(problem + log.cause())


def protocol_advice(program: Program, problem: str) -> str:
    """For an engine whose `problem` is that it did not answer in its protocol."""
    if f" in {program.protocol}" not in problem.lower():
        return ""
    if Path(program.words[0]).name == "gnugo":
        return "" if "gtp" in " ".join(program.words[1:]) else "GNU Go speaks GTP only as 'gnugo --mode gtp'."
    return "If it speaks another protocol, name that: for a stdio bot, add ,protocol=stdio or give its folder."


def _before(ending: Exit, event: str) -> str:
    return "" if ending.cannot_run else f" before {event}"


async def _ending(run: Run) -> Exit | None:
    """If it has ended."""
    try:
        async with asyncio.timeout(0):
            return await run.ended()
    except TimeoutError:
        return None
