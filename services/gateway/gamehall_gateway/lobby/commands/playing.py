"""Commands for a player in a game."""

from typing import Any, Final

from pydantic import ValidationError
from pydantic_core import to_json

from gamehall_gateway.lobby.commands.checks import Word
from gamehall_gateway.lobby.conversation import Request
from gamehall_gateway.lobby.lobby_session import LobbySession
from gamehall_gateway.sessions.seat import INPUTS_PER_S, MAX_INPUT_BYTES, Seat
from gamehall_proto.errors import HallError
from gamehall_proto.journal import DRAW, LEAVE, MOVE, parting, with_note
from gamehall_proto.names import is_plain
from gamehall_proto.notes import MoveNote, pack_note
from gamehall_proto.validation import explain

MAX_ACTION_BYTES: Final = 8192


def move(
    session: LobbySession,
    request: Request,
    /,
    action: Any,
    game: int | None = None,
    position: int | None = None,
    note: dict[str, Any] | None = None,
) -> None:
    packed_note, is_real_time = (
        b"" if note is None else _checked_note(note),
        bool(session.info) and session.in_real_time,
    )
    if packed_note and is_real_time:
        raise HallError("bad_request", "note: only a game of turns takes one")
    seat, encoded = _seat_of(session), to_json(action)
    if game is not None and game != seat.journal.game:
        raise HallError("stale_position", f"you are now in game {seat.journal.game}")
    if seat.gone:
        raise HallError("not_your_turn", "you are out of the game")
    if seat.owes_move and not is_real_time:
        seat.refused_move = encoded  # Until it has passed the checks below.
    if len(encoded) > MAX_ACTION_BYTES:
        raise HallError("too_large", f"an action has at most {MAX_ACTION_BYTES} bytes")
    if is_real_time:
        if not seat.send_input(encoded):
            raise HallError("too_many_requests", f"at most {INPUTS_PER_S} inputs a second, of {MAX_INPUT_BYTES} bytes")
        return
    if position is not None and not session.turn_began <= position <= seat.journal.entries.length:
        raise HallError("stale_position", f"the position is now {seat.journal.entries.length}")
    if not seat.owes_move:
        raise HallError("not_your_turn", "it is not your turn")
    seat.act(MOVE, with_note(encoded, packed_note) if packed_note else encoded)


def resign(session: LobbySession, request: Request, /, reason: Word = "", fault: bool = False) -> None:
    if not is_plain(reason):
        raise HallError("bad_request", "a reason has no control characters")
    reason = "" if session.host.is_muted(session) else reason
    _seat_of(session).act(LEAVE, parting("protocol_error" if fault else "resigned", reason))


def draw(session: LobbySession, request: Request, /) -> None:
    _seat_of(session).act(DRAW)


def _checked_note(note: dict[str, Any]) -> bytes:
    try:
        return pack_note(MoveNote.model_validate(note))
    except ValidationError as error:
        raise HallError("bad_request", explain(error, place=lambda keys: ".".join(["note", *keys]))) from None


def _seat_of(session: LobbySession) -> Seat:
    if session.seat is None or session.info is None:
        raise HallError("no_game", "you are not in a game")
    return session.seat
