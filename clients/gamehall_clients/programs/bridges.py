"""Finds the bridge for a program's protocol."""

from collections.abc import Mapping
from types import MappingProxyType

from gamehall_clients.programs.bridge import Bridge
from gamehall_clients.programs.engines import PROTOCOLS
from gamehall_clients.programs.engines.bridge import EngineBridge
from gamehall_clients.programs.engines.time_left import NO_LIMITS
from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import STDIO, Program
from gamehall_clients.programs.stdio.bridge import START_UP_S, StdioBridge
from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.match.terms import SearchLimits


def bridge_for(
    program: Program,
    launcher: Launcher,
    log: Log,
    *,
    options: Mapping[str, str] = MappingProxyType({}),
    search: SearchLimits | None = None,
    start_up_s: float = START_UP_S,
    is_patient: bool = False,
) -> Bridge:
    """For a program that is built, and is not a client. An engine says when it is ready, and has its own allowance.

    With `is_patient` that has no end. A `stdio` program that overruns `start_up_s` is only sent its first turn anyway.
    Raises `ClientError` if the protocol cannot pass on the engine's `options` or `search`.
    """
    if why := why_unfit(program.protocol, options, search):
        raise ClientError(f"{program.name}: {why}")
    search = search or NO_LIMITS
    if program.protocol == STDIO:
        return StdioBridge(program, launcher, log, start_up_s=start_up_s, movetime_s=search.movetime_s)
    return EngineBridge(program, launcher, log, options, search=search, is_patient=is_patient)


def needs_legal(protocol: str) -> bool:
    """Whether its bridge must be told the legal actions. A `stdio` program is promised them."""
    return protocol == STDIO or PROTOCOLS[protocol].needs_legal


def why_unfit(protocol: str, options: Mapping[str, str], search: SearchLimits | None) -> str:
    """Why a player of this protocol cannot be given these, if it cannot. One that is no engine takes only times."""
    engine, search = PROTOCOLS.get(protocol), search or NO_LIMITS
    title = engine.title if engine else protocol
    if options and not engine:
        return f"{title} has no way to set an option, such as {next(iter(options))[:40]!r}"
    if search.depth and not (engine and engine.takes_depth):
        return f"{title} has no way to limit the depth of a search; give this player a time instead"
    if search.nodes and not (engine and engine.takes_nodes):
        return f"{title} has no way to limit the nodes of a search; give this player a time instead"
    if engine and 0 < search.movetime_s < engine.least_movetime_s:
        return f"{title} cannot state less than {engine.least_movetime_s:g} s for a move"
    return ""
