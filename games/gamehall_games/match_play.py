"""A match's game of turns as a function of its journal. It is a class apart so that other games pay nothing for it."""

import math
from collections.abc import Sequence
from hashlib import blake2b

from pydantic_core import to_json

from gamehall_games.adjudication import Adjudicator, is_adjudicated
from gamehall_games.clocks import start_seat_clocks
from gamehall_games.game import Game, Json, Options, Outcome
from gamehall_games.play import Play
from gamehall_proto.journal import HEADER_BYTES, MOVE, read_move
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.notes import unpack_note


class MatchPlay(Play):
    __slots__ = ("_adjudicator", "_digests", "_has_seat_clocks", "_why_adjudicated")

    def __init__(self, opening: Opening, game: Game, options: Options) -> None:
        super().__init__(opening, game, options)
        self._has_seat_clocks = bool(opening.match.clocks)
        if self._has_seat_clocks:
            self.clocks = start_seat_clocks(opening.match.clocks)
        self._digests = [blake2b(opening.options.encode(), digest_size=8) for _ in self.packed]
        """Of each seat's actions apart, since those of seats that act at once may arrive in any order."""
        self._adjudicator = Adjudicator(opening, game) if is_adjudicated(opening) else None
        self._why_adjudicated = ""

    def apply(self, entry: bytes) -> Sequence[int] | None:
        prompted, seat = super().apply(entry), entry[1]
        if prompted is None or entry[0] != MOVE or seat in self.gone:
            return prompted
        action, note = read_move(entry[HEADER_BYTES:], is_packed=self.packed[seat])
        self._digests[seat].update(b"%d %b" % (len(action), action))
        if (
            self._adjudicator
            and not self.game.outcome
            and (decision := self._adjudicator.weigh(seat, unpack_note(note)))
        ):
            self.game.end_by_adjudication(decision.winners)
            self._why_adjudicated = f"adjudicated: {decision.why}"
            return ()
        return prompted

    def ending_with(self, outcome: Outcome, forfeited: int | None = None, detail: str = "") -> bytes:
        """The last view is in the digest because, in a game of luck, the same actions need not make the same game."""
        ending = Ending.FromString(super().ending_with(outcome, forfeited, detail or self._why_adjudicated))
        last_view = to_json([ending.winners[:], ending.scores[:], self.game.view(None)], inf_nan_mode="null")
        whole = blake2b(b"".join(each.digest() for each in self._digests) + last_view, digest_size=8)
        ending.digest = int.from_bytes(whole.digest())
        return ending.SerializeToString()

    def _add_clocks(self, state: dict[str, Json], seat: int | None) -> None:
        if not self._has_seat_clocks:
            super()._add_clocks(state, seat)
            return
        clocks = self.clocks
        state["clocks_ms"] = [None if left_ms == math.inf else int(left_ms) for left_ms in clocks.remaining_ms]
        state["increments_ms"] = [int(control.increment_ms) for control in clocks.controls]
        if seat is not None and clocks.moves_to_go[seat]:
            state["moves_to_go"] = clocks.moves_to_go[seat]
