"""One game as a function of its journal: the rules, the clocks, and what each seat is told."""

import math
from typing import Final

from pydantic_core import from_json, to_json

from gamehall_games.clocks import Clocks
from gamehall_games.game import IllegalAction, MalformedAction
from gamehall_games.rules import SetUp, set_up_here
from gamehall_proto.journal import DRAW, EXTEND, HEADER, HEADER_BYTES, LEAVE, MOVE, WAITED, read_parting
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_games.game import Game, IllegalAction, MalformedAction, Options
from gamehall_proto.journal import DRAW, EXTEND, HEADER, HEADER_BYTES, LEAVE, MOVE, WAITED, read_parting
from gamehall_proto.journal_pb2 import Ending, Opening

MAX_DRAW_OFFERS: Final = 10
"""By one player in one game."""

_read_header: Final = HEADER.unpack_from


class Refused(Exception):
    """An action is not accepted, and has changed nothing."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code


class Play:
    """Any method may raise whatever the game's own code raises."""

    __slots__ = (
        "_draw_offer",
        "_draw_offers",
        "_forfeit",
        "_last",
        "clocks",
        "game",
        "gone",
        "numbers",
        "options",
        "packed",
    )

    def __init__(self, opening: Opening, game: Game, options: Options) -> None:
        self.game, self.options = game, options
        self.packed = [seat.packed for seat in opening.seats]
        seats = len(self.packed)
        self.clocks = Clocks(seats, self.options)
        self.gone: tuple[int, ...] = ()
        """The seats that have forfeited."""
        self.numbers = [0] * seats
        """The number of each seat's last accepted action."""
        self._forfeit: tuple[int, str] | None = None
        self._draw_offer: int | None = None
        """The seat whose offer stands."""
        self._draw_offers: tuple[int, ...] = ()
        self._last = MOVE

    def apply(self, entry: bytes) -> tuple[int, ...] | None:
        """Play an entry, and return the seats whose turn begins. `None` if it does not belong in the journal."""
        what, seat, number, elapsed_ms = _read_header(entry)
        if 0 < number <= self.numbers[seat]:
            return None
        game = self.game
        waiting, self._last = game.to_act, what
        if what == LEAVE:
            if seat in self.gone:
                raise Refused("no_game", "you are already out of the game")
            self._give_up(seat, *read_parting(entry[HEADER_BYTES:]))
        elif what == DRAW and (seat not in waiting or elapsed_ms <= self.clocks.allowed_ms[seat]):
            self._draw(seat)
            self.numbers[seat] = number
            return ()
        elif seat not in waiting:
            if what == WAITED:
                return None
            raise Refused("not_your_turn", "it is not your turn")
        elif elapsed_ms > self.clocks.allowed_ms[seat]:
            self._give_up(seat, "timeout", f"time-out: no move within {self.clocks.allowed_ms[seat] / 1000:g} s")
        elif what == MOVE:
            self._move(seat, entry[HEADER_BYTES:])
            self.clocks.charge(seat, elapsed_ms)
            if self._draw_offer != seat:
                self._draw_offer = None
        elif what != EXTEND:
            return None
        elif self.clocks.extend(seat, elapsed_ms):
            self.numbers[seat] = number
            return ()
        else:
            self._give_up(seat, "protocol_error", f"more than {self.options.max_extensions} extensions in one turn")
        if number:
            self.numbers[seat] = number
        if game.outcome is not None:
            return ()
        if len(waiting) == 1 and seat in waiting:
            return game.to_act
        return tuple(other for other in game.to_act if other == seat or other not in waiting)

    def view(self, seat: int) -> bytes:
        """What to tell a seat after a change. Empty for nothing."""
        if self.packed[seat]:
            return b"" if self._last == DRAW else self.game.packed_view(seat)
        return self.state(seat)

    def state(self, seat: int | None) -> bytes:
        """A JSON object with all that a seat, or a spectator, may know."""
        game, clocks = self.game, self.clocks
        to_act = game.to_act if game.outcome is None else ()
        state = {"view": game.view(seat), "to_act": to_act}
        if self.options.clock_s:
            state["clocks_ms"] = [int(remaining_ms) for remaining_ms in clocks.remaining_ms]
        if self._draw_offer is not None and to_act:
            state["draw_offer"] = self._draw_offer
        if seat is not None and seat in to_act:
            state["time_ms"] = None if math.isinf(clocks.allowed_ms[seat]) else int(clocks.allowed_ms[seat])
            state["legal"] = game.legal_actions(seat)
        return to_json(state, inf_nan_mode="null")

    def shows(self, entry: bytes) -> bool:
        """Whether the entry just applied is worth a new view. A forfeit that ends the game is told by the ending."""
        return self._forfeit is None and entry[0] != EXTEND

    def ending(self) -> bytes:
        """The `Ending` of a game that has an outcome."""
        assert self.game.outcome is not None
        ending = Ending(winners=self.game.outcome.winners, reason=self.game.outcome.reason)
        if self._forfeit:
            ending.forfeited, ending.detail = self._forfeit
        return ending.SerializeToString()

    def _move(self, seat: int, action: bytes) -> None:
        try:
            if self.packed[seat]:
                self.game.apply_packed(seat, action)
            else:
                self.game.apply(seat, from_json(action))
        except IllegalAction as error:
            code = "malformed_action" if isinstance(error, MalformedAction) else "illegal_action"
            raise Refused(code, str(error)) from None

    def _draw(self, seat: int) -> None:
        if not self.game.draw_offers or len(self.packed) != 2:
            raise Refused("illegal_action", "this game has no draw offers")
        if self._draw_offer == seat:
            raise Refused("conflict", "your offer of a draw still stands")
        if self._draw_offer is not None:
            self.game.agree_draw()
        elif self._draw_offers.count(seat) >= MAX_DRAW_OFFERS:
            raise Refused("too_many_requests", f"at most {MAX_DRAW_OFFERS} offers of a draw in one game")
        else:
            self._draw_offer = seat
            self._draw_offers += (seat,)

    def _give_up(self, seat: int, reason: str, detail: str) -> None:
        self.gone += (seat,)
        self.game.forfeit(seat, reason)
        if self.game.outcome is not None:
            self._forfeit = seat, detail
