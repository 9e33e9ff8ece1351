"""A real-time game as a function of its journal, in which ticks and snapshots are entries too."""

from collections.abc import Sequence
from typing import Final

from pydantic_core import to_json

from gamehall_games.match_play import MatchPlay
from gamehall_games.play import POSITION, Play, Refused
from gamehall_games.rules import SetUp, set_up_here
from gamehall_proto.endings import list_forfeits
from gamehall_proto.journal import HEADER, HEADER_BYTES, MOVE, SNAPSHOT, TICK, UNNUMBERED
from gamehall_proto.journal_pb2 import Opening, Snapshot
from gamehall_proto.seats import OMIT_LEGAL

_SNAPSHOT: Final = HEADER.pack(SNAPSHOT, 0, UNNUMBERED, 0)


class RealTimePlay(Play):
    __slots__ = ()

    def apply(self, entry: bytes) -> Sequence[int] | None:
        """Nobody's turn ever begins, so no clock runs."""
        if entry[0] == TICK:
            self.game.tick()
        elif entry[0] == MOVE and entry[1] in self.gone:
            raise Refused("not_your_turn", "you are out of the game")
        elif entry[0] != SNAPSHOT and super().apply(entry) is None:
            return None
        self.change = POSITION if entry[0] == TICK else None
        return ()

    def view(self, seat: int) -> bytes:
        return self.game.packed_changes(seat) if self.packed[seat] else self.changes(seat)

    def whole_view(self, seat: int) -> bytes:
        return self.game.packed_view(seat) if self.packed[seat] else self.state(seat)

    def changes(self, seat: int | None) -> bytes:
        to_act = self.to_act()
        state = {"changes": self.game.changes(seat), "to_act": to_act}
        if self._earlier_forfeits:
            state["forfeits"] = list_forfeits(self._earlier_forfeits)
        if (
            seat is not None
            and seat in to_act
            and not self.omitted[seat] & OMIT_LEGAL
            and (legal := self._drawn_for_house(seat))
        ):
            state["legal"] = legal
        return to_json(state, inf_nan_mode="null")

    def snapshot(self) -> bytes:
        """An entry, or nothing if the game takes no snapshots."""
        state = self.game.snapshot()
        snapshot = Snapshot(numbers=self.numbers, gone=self.gone, game=state, earlier_forfeits=self._earlier_forfeits)
        return state and _SNAPSHOT + snapshot.SerializeToString()

    def restore(self, entry: bytes) -> None:
        snapshot = Snapshot.FromString(entry[HEADER_BYTES:])
        self.numbers, self.gone = snapshot.numbers[:], tuple(snapshot.gone)
        self._earlier_forfeits = tuple(snapshot.earlier_forfeits)
        self.game.restore(snapshot.game)

    def _is_out(self, seat: int) -> bool:
        return seat not in self.game.to_act


def start_play(opening: Opening, set_up: SetUp = set_up_here) -> Play:
    """The game as of entry 0, whether it runs on turns or on ticks."""
    game, options = set_up(opening)
    if game.tick_ms:
        return RealTimePlay(opening, game, options)
    return (MatchPlay if opening.HasField("match") else Play)(opening, game, options)
