"""Builds a program, and plays it through its bridge."""

from collections.abc import Awaitable, Callable

from gamehall.local.folder_play.terminal import print_report, terminal_log
from gamehall.options.joining import print_result
from gamehall_clients import ClientError, Result
from gamehall_clients.programs.bridges import bridge_for, needs_legal
from gamehall_clients.programs.launchers.launcher import BuildFailed, Launcher
from gamehall_clients.programs.program import STDIO, Program
from gamehall_proto.runs import RunReport


async def built(program: Program, launcher: Launcher) -> Program:
    """Raises `ClientError`, after the build's own words."""
    try:
        return await launcher.build(program, terminal_log())
    except BuildFailed as failure:
        raise ClientError(f"the program {program.name} {failure}") from None


async def play_bridged(program: Program, launcher: Launcher, play: Callable[..., Awaitable[None]]) -> int:
    """Returns the number of games in which it failed. `play` takes a bot, and some settings of a `Client`."""
    reports: dict[int, RunReport] = {}
    failures = 0

    def on_end(result: Result) -> None:
        nonlocal failures
        print_result(result)
        if report := reports.pop(result.table.game, None):
            print_report(report, result.message)
            failures += bool(report.failure)

    async with bridge_for(program, launcher, terminal_log()) as bridge:
        bridge.on_report = lambda table, report: reports.update({table.game: report})
        # After a resume, only the echo tells a new turn from a repeated one in a game whose views may recur.
        echo = program.protocol == STDIO
        await play(bridge.bot, only=bridge.only, legal=needs_legal(program.protocol), echo=echo, on_end=on_end)
    return failures
