"""A gateway's spectators. It follows each watched game from referee to referee, and fans its scenes out."""

import math
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Final, Protocol

from gamehall_bus.link import Link
from gamehall_bus.member import Member
from gamehall_bus.rate_limit import Allowance
from gamehall_games.game import Json
from gamehall_gateway.sessions.events import Ended, Event, GameInfo, Remark, State
from gamehall_gateway.sessions.queries import Queries
from gamehall_proto.errors import HallError
from gamehall_proto.journal import void
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.lobby_pb2 import Comment, Scene, Unwatch, Watch, WatchOver

RETRY_S: Final = 0.1
WHOLE_VIEW_INTERVAL_S: Final = 0.25
"""For the latecomers to one real-time game at one gateway."""
COMMENTS_PER_S: Final = 10
"""For one game at one gateway, in bursts of up to five seconds' worth."""


class Spectator(Protocol):
    def admitted(self, info: GameInfo) -> None:
        """The game is found. The spectator may leave at once."""

    def turned_away(self, error: HallError) -> None: ...

    def spell(self, event: Event) -> bytes:
        """The event in this spectator's protocol. Every spectator of the same class gets the same bytes."""

    def see(self, event: Event, spelt: bytes) -> None: ...


@dataclass(eq=False, slots=True)
class _Audience:
    game: int
    spectators: dict[Spectator, None] = field(default_factory=dict)
    info: GameInfo | None = None
    link: Link | None = None
    state: State | None = None
    latecomers: set[Spectator] = field(default_factory=set)
    """Those who can make no sense of changes until they have seen the whole."""
    whole_asked_at: float = -math.inf
    partial: bool = False
    ending: bytes = b""
    """Set if the game ended out of sight, while its referee is asked for the last scenes."""
    comments: Allowance = field(default_factory=lambda: Allowance(COMMENTS_PER_S, 5 * COMMENTS_PER_S))


class Audiences:
    def __init__(self, node: Member, queries: Queries) -> None:
        self._node = node
        self._queries = queries
        self.by_game: dict[int, _Audience] = {}
        self._lost: dict[_Audience, float] = {}
        """When to ask again where the game is."""
        node.handlers |= {Scene: self._on_scene, WatchOver: self._on_watch_over, Comment: self._on_comment}

    def join(self, game: int, spectator: Spectator) -> None:
        """The spectator is then `admitted`, or `turned_away`."""
        audience = self.by_game.get(game)
        if audience is None:
            audience = self.by_game[game] = _Audience(game)
            self._locate(audience)
        audience.spectators[spectator] = None
        if audience.info:
            spectator.admitted(audience.info)
        if spectator not in audience.spectators:
            return
        if audience.partial:
            audience.latecomers.add(spectator)
            self._ask_for_whole(audience)
        elif audience.state:
            spectator.see(audience.state, spectator.spell(audience.state))

    def leave(self, game: int, spectator: Spectator) -> None:
        if audience := self.by_game.get(game):
            audience.spectators.pop(spectator, None)
            audience.latecomers.discard(spectator)
            if not audience.spectators:
                self._disband(audience)
                if audience.link:
                    audience.link.send(Unwatch(game=game))

    def comment(self, game: int, author: str, text: str) -> None:
        audience = self.by_game[game]
        if audience.link is None:
            raise HallError("unavailable", "the game is moving to another referee; try again in a moment")
        if not audience.comments.spend(self._node.now):
            raise HallError("too_many_requests", "this game has too many comments just now")
        audience.link.send(Comment(game=game, author=author, text=text))

    def referee_lost(self, link: Link) -> None:
        for audience in self.by_game.values():
            if audience.link is link:
                self._lose(audience)

    def tick(self) -> None:
        for audience in [audience for audience, at in self._lost.items() if at <= self._node.now]:
            del self._lost[audience]
            self._locate(audience)

    def _ask_for_whole(self, audience: _Audience) -> None:
        if audience.link and audience.latecomers and self._node.now >= audience.whole_asked_at + WHOLE_VIEW_INTERVAL_S:
            audience.whole_asked_at = self._node.now
            audience.link.send(Watch(game=audience.game))

    def _locate(self, audience: _Audience) -> None:
        def if_wanted(handle: Callable[[_Audience, Json], None]) -> Callable[[Json], None]:
            return lambda news: handle(audience, news) if self.by_game.get(audience.game) is audience else None

        self._queries.ask("locate", {"game": audience.game}, if_wanted(self._found), if_wanted(self._not_found))

    def _found(self, audience: _Audience, place: Json) -> None:
        if "ending" in place:
            if audience.info is None:
                self._not_found(audience, HallError("not_found", f"game {audience.game} is over"))
                return
            if audience.ending:
                self._end(audience, audience.ending)
                return
            audience.ending = bytes.fromhex(place["ending"])
        if audience.info is None:
            audience.info = GameInfo(audience.game, place["kind"], place["players"])
            for spectator in list(audience.spectators):
                spectator.admitted(audience.info)
        if not audience.spectators:
            return
        audience.link = self._node.peers.get(place["referee"])
        if audience.link:
            audience.link.send(Watch(game=audience.game, position=audience.state.position if audience.state else 0))
        else:
            self._lose(audience)

    def _not_found(self, audience: _Audience, error: HallError) -> None:
        if audience.info is None:
            self._disband(audience)
            for spectator in audience.spectators:
                spectator.turned_away(error)
        elif error.code in ("unavailable", "too_many_requests"):
            self._lose(audience)
        else:
            self._end(audience, void("hall_fault", "the hall lost track of the game"))

    def _on_scene(self, link: Link, scene: Scene) -> None:
        audience = self._watching(link, scene.game)
        if audience is None or audience.info is None or (scene.partial and audience.state is None):
            return
        # A scene meant for an audience that has since left can come just before the same one for this.
        if audience.state and scene.position <= audience.state.position and (scene.partial or not audience.partial):
            return
        audience.state, audience.partial = State(audience.info, scene.position, scene.state), scene.partial
        if not scene.partial:
            audience.latecomers.clear()
        _fan_out(audience, audience.state, audience.latecomers)
        self._ask_for_whole(audience)

    def _on_comment(self, link: Link, comment: Comment) -> None:
        if audience := self._watching(link, comment.game):
            _fan_out(audience, Remark(comment.game, comment.author, comment.text))

    def _on_watch_over(self, link: Link, over: WatchOver) -> None:
        if audience := self._watching(link, over.game):
            if over.ending:
                self._end(audience, over.ending)
            else:
                self._lose(audience)

    def _watching(self, link: Link, game: int) -> _Audience | None:
        audience = self.by_game.get(game)
        return audience if audience and audience.link is link else None

    def _lose(self, audience: _Audience) -> None:
        audience.link = None
        self._lost[audience] = self._node.now + RETRY_S

    def _end(self, audience: _Audience, ending: bytes) -> None:
        assert audience.info
        self._disband(audience)
        _fan_out(audience, Ended(audience.info, Ending.FromString(ending)))

    def _disband(self, audience: _Audience) -> None:
        del self.by_game[audience.game]
        self._lost.pop(audience, None)


def _fan_out(audience: _Audience, event: Event, but: Container[Spectator] = ()) -> None:
    spelt: dict[type, bytes] = {}
    for spectator in audience.spectators:
        if spectator in but:
            continue
        protocol = type(spectator)
        if protocol not in spelt:
            spelt[protocol] = spectator.spell(event)
        spectator.see(event, spelt[protocol])
