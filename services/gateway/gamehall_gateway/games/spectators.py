"""A gateway's spectators. It follows each watched game from referee to referee, and passes its scenes on."""

import math
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Final, Protocol

from gamehall_bus.link import Link
from gamehall_bus.member import Member
from gamehall_bus.rate_limit import RateLimit
from gamehall_games.game import Json
from gamehall_gateway.sessions.events import Ended, Event, GameInfo, Remark, State
from gamehall_gateway.sessions.queries import Queries
from gamehall_proto.endings import without_details
from gamehall_proto.errors import HallError
from gamehall_proto.journal import void
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.lobby_pb2 import Comment, Scene, Unwatch, Watch, WatchOver
from gamehall_proto.queries.games import LocateGame

RETRY_S: Final = 0.1
WHOLE_VIEW_INTERVAL_S: Final = 0.25
"""For the latecomers to one real-time game at one gateway."""
COMMENTS_PER_S: Final = 10
"""For one game at one gateway, in bursts of up to five seconds' worth."""


class Spectator(Protocol):
    def admitted(self, info: GameInfo, terms: Json) -> None:
        """The game is found, with its `options` and any `time_controls`. The spectator may leave at once."""

    def turned_away(self, error: HallError) -> None: ...

    def encode_event(self, event: Event) -> bytes:
        """The event in this spectator's protocol. Every spectator of the same class gets the same bytes."""

    def see(self, event: Event, encoded: bytes) -> None: ...


@dataclass(eq=False, slots=True)
class _WatchedGame:
    game: int
    spectators: dict[Spectator, None] = field(default_factory=dict)
    info: GameInfo | None = None
    terms: Json = None
    link: Link | None = None
    state: State | None = None
    latecomers: set[Spectator] = field(default_factory=set)
    """Those who have yet to see a whole view, and so cannot apply a partial one."""
    whole_asked_at: float = -math.inf
    partial: bool = False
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

    def join(self, game: int, spectator: Spectator) -> None:
        """The spectator is then `admitted`, or `turned_away`."""
        watched = self.by_game.get(game)
        if watched is None:
            watched = self.by_game[game] = _WatchedGame(game)
            self._locate(watched)
        watched.spectators[spectator] = None
        if watched.info:
            spectator.admitted(watched.info, watched.terms)
        if spectator not in watched.spectators:
            return
        if watched.partial:
            watched.latecomers.add(spectator)
            self._ask_for_whole(watched)
        elif watched.state:
            spectator.see(watched.state, spectator.encode_event(watched.state))

    def leave(self, game: int, spectator: Spectator) -> None:
        if watched := self.by_game.get(game):
            watched.spectators.pop(spectator, None)
            watched.latecomers.discard(spectator)
            if not watched.spectators:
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

    def on_scene(self, link: Link, scene: Scene) -> None:
        watched = self._watching(link, scene.game)
        if watched is None or watched.info is None or (scene.partial and watched.state is None):
            return
        # A scene meant for spectators who have since left can come just before the same one for these.
        if watched.state and scene.position <= watched.state.position and (scene.partial or not watched.partial):
            return
        watched.state, watched.partial = State(watched.info, scene.position, scene.state), scene.partial
        if not scene.partial:
            watched.latecomers.clear()
        _fan_out(watched, watched.state, watched.latecomers)
        self._ask_for_whole(watched)

    def on_comment(self, link: Link, comment: Comment) -> None:
        if watched := self._watching(link, comment.game):
            _fan_out(watched, Remark(comment.game, comment.author, comment.text))

    def on_watch_over(self, link: Link, over: WatchOver) -> None:
        if watched := self._watching(link, over.game):
            if over.ending:
                self._end(watched, over.ending)
            else:
                self._lose(watched)

    def _ask_for_whole(self, watched: _WatchedGame) -> None:
        if watched.link and watched.latecomers and self._node.now >= watched.whole_asked_at + WHOLE_VIEW_INTERVAL_S:
            watched.whole_asked_at = self._node.now
            watched.link.send(Watch(game=watched.game))

    def _locate(self, watched: _WatchedGame) -> None:
        def if_wanted(handle: Callable[[_WatchedGame, Json], None]) -> Callable[[Json], None]:
            return lambda news: handle(watched, news) if self.by_game.get(watched.game) is watched else None

        self._queries.ask(LocateGame(game=watched.game), if_wanted(self._found), if_wanted(self._not_found))

    def _found(self, watched: _WatchedGame, place: Json) -> None:
        if "ending" in place:
            if watched.info is None:
                self._not_found(watched, HallError("not_found", f"game {watched.game} is over"))
                return
            if watched.ending:
                self._end(watched, watched.ending)
                return
            # The matchmaker does not say whether the game is sealed, so it is taken to be.
            watched.ending = without_details(Ending.FromString(bytes.fromhex(place["ending"]))).SerializeToString()
        if watched.info is None:
            watched.info, watched.terms = GameInfo(watched.game, place["kind"], place["players"]), place["terms"]
            for spectator in list(watched.spectators):
                spectator.admitted(watched.info, watched.terms)
        if not watched.spectators:
            return
        watched.link = self._node.peers.get(place["referee"])
        if watched.link:
            watched.link.send(Watch(game=watched.game, position=watched.state.position if watched.state else 0))
        else:
            self._lose(watched)

    def _not_found(self, watched: _WatchedGame, error: HallError) -> None:
        if watched.info is None:
            self._drop(watched)
            for spectator in watched.spectators:
                spectator.turned_away(error)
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
        assert watched.info
        self._drop(watched)
        _fan_out(watched, Ended(watched.info, Ending.FromString(ending)))

    def _drop(self, watched: _WatchedGame) -> None:
        del self.by_game[watched.game]
        self._lost.pop(watched, None)


def _fan_out(watched: _WatchedGame, event: Event, but: Container[Spectator] = ()) -> None:
    encoded: dict[type, bytes] = {}
    for spectator in watched.spectators:
        if spectator in but:
            continue
        protocol = type(spectator)
        if protocol not in encoded:
            encoded[protocol] = spectator.encode_event(event)
        spectator.see(event, encoded[protocol])
