"""A game that runs on ticks instead of turns.

An input is an ordinary entry, which nobody is shown. Each tick is an entry too, and shows every viewer what it
changed. A viewer that may have missed something, at the start or in a new epoch, is shown the whole instead. Now and
then a snapshot enters the journal, so that a hand-over replays only the ticks since then.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Final

from pydantic_core import to_json

from gamehall_proto.journal import HEADER, HEADER_BYTES, SNAPSHOT, TICK, UNNUMBERED
from gamehall_proto.journal_pb2 import Opening, Snapshot
from gamehall_proto.lobby_pb2 import Scene
from gamehall_referee.play import Play
from gamehall_referee.table import Holder, Host, Table

TICKS_PER_SNAPSHOT: Final = 50

_TICK: Final = HEADER.pack(TICK, 0, UNNUMBERED, 0)
_SNAPSHOT: Final = HEADER.pack(SNAPSHOT, 0, UNNUMBERED, 0)


class RealTimePlay(Play):
    __slots__ = ()

    def apply(self, entry: bytes) -> tuple[int, ...] | None:
        """Nobody's turn ever begins, so no clock runs."""
        if entry[0] == TICK:
            self.game.tick()
        elif entry[0] != SNAPSHOT and super().apply(entry) is None:
            return None
        return ()

    def shows(self, entry: bytes) -> bool:
        return entry[0] == TICK

    def view(self, seat: int) -> bytes:
        return self.game.packed_changes(seat) if self.packed[seat] else self.changes(seat)

    def whole_view(self, seat: int) -> bytes:
        return super().view(seat)

    def changes(self, seat: int | None) -> bytes:
        to_act = self.game.to_act if self.game.outcome is None else ()
        return to_json({"changes": self.game.changes(seat), "to_act": to_act}, inf_nan_mode="null")

    def snapshot(self) -> bytes:
        """An entry, or nothing if the game takes no snapshots."""
        state = self.game.snapshot()
        return state and _SNAPSHOT + Snapshot(numbers=self.numbers, gone=self.gone, game=state).SerializeToString()

    def restore(self, entry: bytes) -> None:
        snapshot = Snapshot.FromString(entry[HEADER_BYTES:])
        self.numbers, self.gone = snapshot.numbers[:], tuple(snapshot.gone)
        self.game.restore(snapshot.game)


class RealTimeTable(Table):
    __slots__ = ()

    play: RealTimePlay

    def tick(self, number: int) -> None:
        """`number` counts this table's ticks, and spaces its snapshots."""
        self.act(None, _TICK)
        if not (self.ending or (number + self.game) % TICKS_PER_SNAPSHOT):
            try:
                if entry := self.play.snapshot():
                    self.act(None, entry)
            except Exception as error:
                self.fail(error)

    def catch_up(self, behind: dict[Holder, tuple[int, bool]]) -> dict[int, int]:
        entries = self.entries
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

    def show_opening(self, holders: list[Holder]) -> Sequence[int]:
        rows = [(each.link, seat, self.play.whole_view(seat)) for each in holders for seat in each.seats]
        for link, seat, view in rows:
            link.rows.append((self.epoch, b"", seat, False, view))
        return ()

    def is_on_turn(self, seat: int) -> bool:
        return False

    def scene(self) -> Scene:
        return Scene(game=self.game, position=len(self.entries), state=self.play.changes(None), partial=True)

    def scenes_after(self, position: int) -> Iterator[Scene]:
        return super().scenes_after(0)


def lay_table(host: Host, opening: Opening, entry: bytes, holders: list[Holder]) -> Table:
    """Set a game up at the kind of table that it needs. `entry` is the opening as the journal has it."""
    game, options = host.set_up(opening)
    if game.tick_ms:
        return RealTimeTable(host, RealTimePlay(opening, game, options), entry, opening.game, holders)
    return Table(host, Play(opening, game, options), entry, opening.game, holders)
