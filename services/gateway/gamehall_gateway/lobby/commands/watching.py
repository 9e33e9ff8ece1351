"""Commands for a spectator."""

from typing import Annotated, Final

from pydantic import Field

from gamehall_bus.rate_limit import RateLimit
from gamehall_gateway.games.audience import Wishes
from gamehall_gateway.lobby.commands.checks import check_may_play
from gamehall_gateway.lobby.conversation import Request
from gamehall_gateway.lobby.lobby_session import LobbySession
from gamehall_proto.errors import HallError
from gamehall_proto.names import is_plain
from gamehall_proto.queries.base import Number

MAX_OBSERVED_GAMES: Final = 32
MAX_COMMENT_CHARACTERS: Final = 500
COMMENTS_PER_S: Final = 1
COMMENT_BURST: Final = 10


def observe(
    session: LobbySession, request: Request, /, game: Number, moves: bool = False, skip_states: bool = False
) -> None:
    if session.observing and not session.is_observer:
        raise HallError("conflict", f"you are already observing game {session.observing[0]}")
    if session.seat and session.seat.journal.game == game:
        raise HallError("conflict", "you are playing in that game")
    if game not in session.observing:
        if len(session.observing) >= MAX_OBSERVED_GAMES:
            raise HallError("too_many_requests", f"a connection observes at most {MAX_OBSERVED_GAMES} games at once")
        session.observing += (game,)
    session.host.watch(game, session, Wishes(moves, skip_states))


def unobserve(session: LobbySession, request: Request, /, game: Number) -> None:
    if game not in session.observing:
        raise HallError("conflict", f"you are not observing game {game}")
    session.stop_observing(game)
    session.succeed(request)


def comment(
    session: LobbySession,
    request: Request,
    /,
    text: Annotated[str, Field(min_length=1, max_length=MAX_COMMENT_CHARACTERS)],
    game: Number | None = None,
) -> None:
    assert session.login
    if not session.observing:
        raise HallError("conflict", "only an observer can comment")
    if game is None and session.is_observer:
        raise HallError("bad_request", "game: name the game that the comment is about")
    if game is not None and game not in session.observing:
        raise HallError("conflict", f"you are not observing game {game}")
    check_may_play(session)
    if session.host.is_muted(session):
        raise HallError("forbidden", "the operator has muted you")
    if not is_plain(text):
        raise HallError("bad_request", "a comment has no control characters")
    session.comments = session.comments or RateLimit(COMMENTS_PER_S, COMMENT_BURST)
    if not session.comments.spend(session.host.now):
        raise HallError("too_many_requests", f"at most {COMMENTS_PER_S} comment a second, after {COMMENT_BURST}")
    session.host.comment(game or session.observing[0], session.login.name, text)
    session.succeed(request)
