"""A gateway's spectators. It follows each watched game from referee to referee, and passes its scenes on."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final

from gamehall_bus.link import Link
from gamehall_bus.member import Member
from gamehall_bus.rate_limit import RateLimit
from gamehall_games.game import Json
from gamehall_gateway.games.audience import Audience, Spectator, Wishes
from gamehall_gateway.sessions.events import Ended, GameInfo, Remark
from gamehall_gateway.sessions.queries import Queries
from gamehall_proto.endings import without_details
from gamehall_proto.errors import HallError
from gamehall_proto.journal import void
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.lobby_pb2 import Comment, Moves, Scene, Unwatch, Watch, WatchMoves, WatchOver
from gamehall_proto.queries.games import LocateGame

RETRY_S: Final = 0.1
WHOLE_VIEW_INTERVAL_S: Final = 0.25
"""For the latecomers to one real-time game at one gateway."""
COMMENTS_PER_S: Final = 10
"""For one game at one gateway, in bursts of up to five seconds' worth."""


@dataclass(eq=False, slots=True)
class _WatchedGame:
    game: int
    audience: Audience = field(default_factory=Audience)
    terms: Json = None
    link: Link | None = None
    whole_asked_at: float = -math.inf
    ending: bytes = b""
    """Set if the game ended while no referee was being followed, until its last scenes have been fetched."""
    comments: RateLimit = field(default_factory=lambda: RateLimit(COMMENTS_PER_S, 5 * COMMENTS_PER_S))


class Spectators:
    def __init__(self, node: Member, queries: Queries) -> None:
        self._node = node
        self._queries = queries
        self.by_game: dict[int, _WatchedGame] = {}
        self._lost: dict[_WatchedGame, float] = {}
        """When to ask again where the game is."""

    def join(self, game: int, spectator: Spectator, wishes: Wishes) -> None:
        """The spectator is then `admitted`, or `turned_away`. One who is watching already starts afresh."""
        watched = self.by_game.get(game)
        if watched is None:
            watched = self.by_game[game] = _WatchedGame(game)
            self._locate(watched)
        audience = watched.audience
        audience.add(spectator, wishes)
        if wishes.moves and audience.moves is None:
            audience.moves = []
            if watched.link:
                watched.link.send(WatchMoves(game=game))
        if audience.info:
            spectator.admitted(audience.info, watched.terms)
        if spectator in audience.spectators:
            audience.welcome(spectator, self._node.now)
            self._ask_for_whole(watched)

    def leave(self, game: int, spectator: Spectator) -> None:
        if watched := self.by_game.get(game):
            watched.audience.spectators.pop(spectator, None)
            if not watched.audience.spectators:
                self._drop(watched)
                if watched.link:
                    watched.link.send(Unwatch(game=game))

    def comment(self, game: int, author: str, text: str) -> None:
        watched = self.by_game[game]
        if watched.link is None:
            raise HallError("unavailable", "the game is moving to another referee; try again in a moment")
        if not watched.comments.spend(self._node.now):
            raise HallError("too_many_requests", "this game has too many comments just now")
        watched.link.send(Comment(game=game, author=author, text=text))

    def referee_lost(self, link: Link) -> None:
        for watched in self.by_game.values():
            if watched.link is link:
                self._lose(watched)

    def tick(self) -> None:
        for watched in [watched for watched, at in self._lost.items() if at <= self._node.now]:
            del self._lost[watched]
            self._locate(watched)
        for watched in self.by_game.values():
            watched.audience.catch_up(self._node.now)

    def on_scene(self, link: Link, scene: Scene) -> None:
        if watched := self._watching(link, scene.game):
            watched.audience.on_scene(scene, self._node.now)
            self._ask_for_whole(watched)

    def on_moves(self, link: Link, moves: Moves) -> None:
        if watched := self._watching(link, moves.game):
            watched.audience.on_moves(moves)

    def on_comment(self, link: Link, comment: Comment) -> None:
        if watched := self._watching(link, comment.game):
            watched.audience.tell(Remark(comment.game, comment.author, comment.text))

    def on_watch_over(self, link: Link, over: WatchOver) -> None:
        if watched := self._watching(link, over.game):
            if over.ending:
                self._end(watched, over.ending)
            else:
                self._lose(watched)

    def _ask_for_whole(self, watched: _WatchedGame) -> None:
        is_due = self._node.now >= watched.whole_asked_at + WHOLE_VIEW_INTERVAL_S
        if watched.link and watched.audience.lacks_whole_view and is_due:
            watched.whole_asked_at = self._node.now
            watched.link.send(Watch(game=watched.game))

    def _locate(self, watched: _WatchedGame) -> None:
        def if_wanted(handle: Callable[[_WatchedGame, Json], None]) -> Callable[[Json], None]:
            return lambda news: handle(watched, news) if self.by_game.get(watched.game) is watched else None

        self._queries.ask(LocateGame(game=watched.game), if_wanted(self._found), if_wanted(self._not_found))

    def _found(self, watched: _WatchedGame, place: Json) -> None:
        audience = watched.audience
        if "ending" in place:
            if audience.info is None:
                self._not_found(watched, HallError("not_found", f"game {watched.game} is over"))
                return
            if watched.ending:
                self._end(watched, watched.ending)
                return
            # The matchmaker does not say whether the game is sealed, so it is taken to be.
            watched.ending = without_details(Ending.FromString(bytes.fromhex(place["ending"]))).SerializeToString()
        if audience.info is None:
            audience.info, watched.terms = GameInfo(watched.game, place["kind"], place["players"]), place["terms"]
            for spectator in list(audience.spectators):
                spectator.admitted(audience.info, watched.terms)
        if not audience.spectators:
            return
        watched.link = self._node.peers.get(place["referee"])
        if watched.link:
            moves = None if audience.moves is None else len(audience.moves)
            watched.link.send(Watch(game=watched.game, position=audience.position, moves=moves))
        else:
            self._lose(watched)

    def _not_found(self, watched: _WatchedGame, error: HallError) -> None:
        if watched.audience.info is None:
            self._drop(watched)
            for spectator in watched.audience.spectators:
                spectator.turned_away(watched.game, error)
        elif error.code in ("unavailable", "too_many_requests"):
            self._lose(watched)
        else:
            self._end(watched, void("hall_fault", "the hall lost track of the game"))

    def _watching(self, link: Link, game: int) -> _WatchedGame | None:
        watched = self.by_game.get(game)
        return watched if watched and watched.link is link else None

    def _lose(self, watched: _WatchedGame) -> None:
        watched.link = None
        self._lost[watched] = self._node.now + RETRY_S

    def _end(self, watched: _WatchedGame, ending: bytes) -> None:
        audience = watched.audience
        assert audience.info
        self._drop(watched)
        audience.catch_up(self._node.now)
        audience.tell(Ended(audience.info, Ending.FromString(ending)))

    def _drop(self, watched: _WatchedGame) -> None:
        del self.by_game[watched.game]
        self._lost.pop(watched, None)
