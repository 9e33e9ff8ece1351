"""The checks that several commands share."""

from typing import Annotated, Final

from pydantic import Field

from gamehall_gateway.lobby.lobby_session import LobbySession
from gamehall_gateway.sessions.session import REGISTERED_ONLY
from gamehall_proto.errors import HallError

MAX_OPTIONS_BYTES: Final = 2048

Word = Annotated[str, Field(max_length=200)]


def check_free(session: LobbySession) -> None:
    """A player who has forfeited becomes free by asking for something else."""
    session.leave_forfeited_game()
    if session.seat:
        raise HallError("busy", "you are in a game")


def check_may_play(session: LobbySession) -> None:
    if not session.may_play():
        raise HallError("forbidden", f"{REGISTERED_ONLY}: a guest can only watch")
