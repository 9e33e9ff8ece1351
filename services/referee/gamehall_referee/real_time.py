"""A game that runs on ticks instead of turns.

An input is an ordinary entry, which nobody is shown. Each tick is an entry too, and shows every viewer what it
changed. A viewer that may have missed something, at the start or in a new epoch, is shown the whole instead. Now and
then a snapshot enters the journal, so that a hand-over replays only the ticks since then.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Final

from gamehall_games.real_time_play import RealTimePlay, start_play
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.entries import Entries
from gamehall_proto.journal import HEADER, SNAPSHOT, TICK, UNNUMBERED
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.lobby_pb2 import Scene
from gamehall_referee.holders import Holder, Holders
from gamehall_referee.hosted_game import Host, HostedGame

TICKS_PER_SNAPSHOT: Final = 50

_TICK: Final = HEADER.pack(TICK, 0, UNNUMBERED, 0)


class RealTimeHostedGame(HostedGame):
    __slots__ = ()

    play: RealTimePlay

    def tick(self, number: int) -> None:
        """`number` counts this game's ticks, and spaces its snapshots."""
        self.act(None, _TICK)
        if not (self.ending or (number + self.game) % TICKS_PER_SNAPSHOT):
            try:
                if entry := self.play.snapshot():
                    self.act(None, entry)
            except Exception as error:
                self.fail(error)

    def catch_up(self, behind: dict[Holder, tuple[int, bool]]) -> dict[int, int]:
        entries = list(self.entries)
        start = next((index for index in reversed(range(1, len(entries))) if entries[index][0] == SNAPSHOT), 0)
        if start:
            self.play.restore(entries[start])
        for entry in entries[start + 1 :]:
            self.play.apply(entry)
        for holder, (length, _) in behind.items():
            holder.link.rows.extend((self.epoch, entry, 0, False, b"") for entry in entries[length:])
        self.show_opening(list(behind))
        self.due = math.inf
        return {}

    def show_opening(self, holders: Sequence[Holder]) -> Sequence[int]:
        rows = [(each.link, seat, self.play.whole_view(seat)) for each in holders for seat in each.seats]
        for link, seat, view in rows:
            link.rows.append((self.epoch, b"", seat, False, view))
        return ()

    def end(self, ending: bytes) -> None:
        """A forfeit ends a game between ticks, so no tick shows spectators how it stands at the end."""
        super().end(ending)
        if self.spectators and self.play.game.outcome and not self.play.change:
            self.spectators.stage(next(self.scenes_after(0)), self.holders)

    def result(self) -> Result:
        return Result(game=self.game, epoch=self.epoch, ending=self.ending, entries=self.entries.without_snapshots())

    def is_on_turn(self, seat: int) -> bool:
        return False

    def scene(self) -> Scene:
        changes = self.play.changes(None)
        return Scene(game=self.game, position=len(self.entries), state=changes, partial=True, real_time=True)

    def scenes_after(self, position: int) -> Iterator[Scene]:
        yield Scene(game=self.game, position=len(self.entries), state=self.play.state(None), real_time=True)


def set_up_hosted_game(host: Host, opening: Opening, entries: Entries, holders: Holders) -> HostedGame:
    """Of the class that the game needs. No entry after the opening is played yet."""
    play = start_play(opening, host.set_up)
    return (RealTimeHostedGame if play.game.tick_ms else HostedGame)(host, play, entries, opening.game, holders)
