"""Checks a request against its command's signature, and runs the command."""

from collections.abc import Callable, Mapping
from functools import cached_property
from operator import itemgetter
from typing import Final

from pydantic import ConfigDict, ValidationError, validate_call

from gamehall_gateway.lobby.conversation import Request
from gamehall_gateway.lobby.lobby_session import LobbySession
from gamehall_proto.errors import HallError
from gamehall_proto.validation import explain

_checked: Final = validate_call(config=ConfigDict(strict=True, arbitrary_types_allowed=True))
_IN_A_JOB: Final = frozenset(
    {"hello", "ping", "legal", "login", "exit", "rules", "seek", "unseek", "ready", "move", "resign", "draw"}
)
"""All that a program in a runner's job may ask. None of it tells or says anything beyond its own game."""


class Command:
    def __init__(self, function: Callable[..., None], *, needs_login: bool = True) -> None:
        self._function = function
        self.needs_login = needs_login

    @cached_property
    def run(self) -> Callable[..., None]:
        return _checked(self._function)


def perform(commands: Mapping[str, Command], session: LobbySession, request: Request) -> None:
    if (command := commands.get(request.command)) is None:
        raise HallError("unknown_command", f"there is no command {request.command[:40]!r}")
    if request.command not in _IN_A_JOB and session.is_in_job():
        raise HallError("forbidden", f"a program in an arena only plays its game, so it cannot use {request.command}")
    if command.needs_login and not (session.has_logged_in() or _needs_no_login(session, request.command)):
        raise HallError("login_required", "log in first")
    try:
        command.run(session, request, **request.arguments)
    except ValidationError as error:
        raise HallError("bad_request", explain(error, place=itemgetter(0))) from None


def _needs_no_login(session: LobbySession, command: str) -> bool:
    if command == "move":
        return session.seat is not None  # A resumed seat may be here a moment before its name.
    return session.is_observer and command in ("observe", "unobserve")
