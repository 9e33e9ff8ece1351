"""The gateways that watch one game. A scene is made once, and shown when no failure can undo it.

A holder's confirmation also says how long its seats have been thinking, which only it knows. The moves follow the
scenes that they led to, so they cannot be undone either.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from google.protobuf.message import Message

from gamehall_bus.link import Link
from gamehall_proto.bus_pb2 import Stored
from gamehall_proto.lobby_pb2 import Moves, Scene
from gamehall_referee.holders import Holders
from gamehall_referee.noted_moves import NotedMoves

MOVES_PER_MESSAGE: Final = 250


class _Staged(NamedTuple):
    scene: Scene
    awaited: set[Link]
    """The holders that have yet to confirm it."""


@dataclass(slots=True)
class _Watcher:
    staged: deque[_Staged] = field(default_factory=deque)
    position: int = 0
    """That of the last scene that it was sent."""
    moves: int | None = None
    """How many it has, if it wants them."""


class Spectators:
    __slots__ = ("_game", "noted", "watchers")

    def __init__(self, game: int, noted: NotedMoves | None = None) -> None:
        self._game = game
        self.watchers: dict[Link, _Watcher] = {}
        self.noted = noted
        """Kept while some watcher wants the moves."""

    def add(self, link: Link) -> None:
        self.watchers[link] = _Watcher()

    def remove(self, link: Link) -> None:
        self.watchers.pop(link, None)
        if all(watcher.moves is None for watcher in self.watchers.values()):
            self.noted = None

    def stage(self, scene: Scene, holders: Holders, only: Link | None = None) -> None:
        """For every watcher, or for one."""
        staged = _Staged(scene, {holder.link for holder in holders})
        for watcher in [self.watchers[only]] if only else self.watchers.values():
            watcher.staged.append(staged)

    def confirm(self, holder: Link, stored: Stored) -> None:
        for watcher in self.watchers.values():
            for scene, awaited in watcher.staged:
                if scene.position > stored.length:
                    break
                if holder in awaited and scene.position == stored.length:
                    for clock in scene.clocks:
                        clock.spent_ms = stored.spent_ms.get(clock.seat, clock.spent_ms)
                awaited.discard(holder)
        self.release()

    def release(self, *, is_settled: bool = False) -> None:
        """Send the scenes that are confirmed, as all are in a game that `is_settled`."""
        was_up_to_date = self.noted and self.noted.position and not self.is_behind()
        for link, watcher in self.watchers.items():
            staged = watcher.staged
            while staged and (is_settled or not staged[0].awaited):
                link.send(scene := staged.popleft().scene)
                watcher.position = scene.position
        # A list that is up to date keeps step with its game. All other work on a list waits for the scheduler.
        if was_up_to_date:
            self.catch_up()

    def catch_up(self) -> None:
        """Do a slice of the work for those whose move lists are behind."""
        if not (noted := self.noted):
            return
        noted.advance(max((each.position for each in self.watchers.values() if each.moves is not None), default=0))
        for link, watcher in self.watchers.items():
            if (first := watcher.moves) is not None:
                end = min(noted.count_at(watcher.position), first + MOVES_PER_MESSAGE)
                if end > first:
                    link.send(Moves(game=self._game, first=first, moves=noted.moves[first:end]))
                    watcher.moves = end

    def is_behind(self) -> bool:
        """Whether some watcher lacks moves that led to a scene that it has."""
        noted = self.noted
        return noted is not None and any(
            noted.position < each.position or each.moves < noted.count_at(each.position)
            for each in self.watchers.values()
            if each.moves is not None
        )

    def tell(self, message: Message) -> None:
        for link in self.watchers:
            link.send(message)
