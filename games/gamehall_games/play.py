"""One game as a function of its journal: the rules, the clocks, and what each seat is told."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from mypy_extensions import mypyc_attr
from pydantic_core import from_json, to_json

from gamehall_games.catalog import is_built_in
from gamehall_games.clocks import start_clocks
from gamehall_games.contract import takes_draw_offers
from gamehall_games.game import Game, IllegalAction, Json, MalformedAction, Options, Outcome
from gamehall_games.stand_ins import hashed_dice, move_for
from gamehall_proto.endings import list_forfeits
from gamehall_proto.journal import DRAW, HEADER, HEADER_BYTES, LEAVE, MOVE, WAITED, read_move, read_parting
from gamehall_proto.journal_pb2 import Ending, Forfeit, Opening, Seat
from gamehall_proto.places import places_by
from gamehall_proto.seats import MAX_SEATS, OMIT_ECHO, OMIT_LEGAL
from gamehall_proto.sharing import shared

MAX_DRAW_OFFERS: Final = 10
"""By one player in one game."""

POSITION: Final = "the position"
OFFER: Final = "an offer of a draw"

_NOTHING_OMITTED: Final = bytes(MAX_SEATS)
_read_header: Final = HEADER.unpack_from


@lru_cache(maxsize=256)
def _encode_ending(winners: tuple[int, ...], reason: str, forfeited: int | None, detail: str) -> bytes:
    return Ending(winners=winners, reason=reason, forfeited=forfeited, detail=detail).SerializeToString()


class Refused(Exception):
    """An action is not accepted, and has changed nothing."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code


@mypyc_attr(allow_interpreted_subclasses=True)
class Play:
    """Any method may raise whatever the game's own code raises."""

    __slots__ = (
        "_draw_offer",
        "_draw_offers",
        "_earlier_forfeits",
        "_forfeit",
        "_opening",
        "change",
        "clocks",
        "game",
        "gone",
        "numbers",
        "omitted",
        "options",
        "packed",
        "stand_in_moves",
    )

    def __init__(self, opening: Opening, game: Game, options: Options) -> None:
        self.game, self.options = game, options
        self._opening = None if is_built_in(opening.kind) and not opening.stand_ins else opening
        """Kept only if the hall may have to draw a move: for a stand-in, or for a plug-in's house player."""
        self.packed = shared(bytes([seat.packed for seat in opening.seats[:]]))
        seats = len(self.packed)
        self.omitted = _NOTHING_OMITTED
        """By seat, as in `Seat`. Only a referee sets it, so a replay shows everything."""
        self.clocks = start_clocks(seats, options)
        self.gone: tuple[int, ...] = ()
        """The seats that have forfeited."""
        self.numbers = [0] * seats
        """The number of each seat's last accepted action."""
        self._forfeit: tuple[int | None, str] = (None, "")
        self._earlier_forfeits: tuple[Forfeit, ...] = ()
        self._draw_offer: int | None = None
        """The seat whose offer stands."""
        self._draw_offers: tuple[int, ...] = ()
        self.change: str | None = POSITION
        """What the last entry changed, if that is worth a new view."""
        self.stand_in_moves: Sequence[tuple[int, bytes]] = ()
        """Those that followed the last entry."""

    def apply(self, entry: bytes) -> Sequence[int] | None:
        """Play an entry, and return the seats whose turn begins. `None` if it does not belong in the journal."""
        what, seat, number, elapsed_ms = _read_header(entry)
        if 0 < number <= self.numbers[seat]:
            return None
        game = self.game
        waiting = game.to_act
        if what == MOVE and seat in waiting and elapsed_ms <= self.clocks.allowed_ms[seat]:
            try:
                if self.packed[seat]:
                    game.apply_packed(seat, entry[HEADER_BYTES:])
                else:
                    game.apply(seat, from_json(read_move(entry[HEADER_BYTES:], is_packed=False)[0]))
            except IllegalAction as error:
                code = "malformed_action" if isinstance(error, MalformedAction) else "illegal_action"
                raise Refused(code, str(error)) from None
            self.clocks = self.clocks.charged(seat, elapsed_ms)
            self.change = POSITION
            if self._draw_offer != seat:
                self._draw_offer = None
        elif not self._apply_other(what, seat, elapsed_ms, entry[HEADER_BYTES:]):
            return None
        if number:
            self.numbers[seat] = number
        if self.gone and (opening := self._opening) and opening.stand_ins and not game.tick_ms:
            self.stand_in_moves = move_for(game, self.gone, opening.seed, sum(self.numbers))
        if game.outcome is not None or self.change is not POSITION:
            return ()
        if waiting == (seat,):
            return game.to_act
        return tuple(other for other in game.to_act if other == seat or other not in waiting)

    def omit_for(self, seats: Sequence[Seat]) -> None:
        """Leave out of these seats' states what their players have asked not to be sent."""
        self.omitted = shared(bytes([seat.omitted for seat in seats]))

    def skips_echo(self, entry: bytes, seat: int, prompted: Sequence[int]) -> bool:
        """Whether the entry just applied is this seat's own move, and the seat wants no state for it."""
        if not self.omitted[seat] & OMIT_ECHO or not entry or entry[0] != MOVE or entry[1] != seat:
            return False
        return seat not in prompted and seat not in self.gone and self.game.outcome is None

    def to_act(self) -> Sequence[int]:
        """The seats whose players may act. In real time, the game's own list may have some that have forfeited."""
        if self.game.outcome is not None:
            return ()
        return tuple(seat for seat in self.game.to_act if seat not in self.gone) if self.gone else self.game.to_act

    def view(self, seat: int) -> bytes:
        """What to tell a seat of the last change. Empty for nothing."""
        if self.packed[seat]:
            return self.game.packed_view(seat) if self.change is POSITION else b""
        return self.state(seat)

    def state(self, seat: int | None) -> bytes:
        """A JSON object with all that a seat, or a spectator, may know."""
        game, clocks = self.game, self.clocks
        to_act = self.to_act()
        state = {"view": game.view(seat), "to_act": to_act}
        if self._earlier_forfeits:
            state["forfeits"] = list_forfeits(self._earlier_forfeits)
        self._add_clocks(state, seat)
        if self._draw_offer is not None and to_act:
            state["draw_offer"] = self._draw_offer
        if seat is not None and seat in to_act:
            state["time_ms"] = None if math.isinf(clocks.allowed_ms[seat]) else int(clocks.allowed_ms[seat])
            if not self.omitted[seat] & OMIT_LEGAL:
                legal = game.legal_actions(seat)
                state["legal"] = self._drawn_for_house(seat) if legal is None else legal
        return to_json(state, inf_nan_mode="null")

    def ending(self) -> bytes:
        """The `Ending` of a game that has an outcome."""
        assert self.game.outcome is not None
        return self.ending_with(self.game.outcome, *self._forfeit)

    def ending_with(self, outcome: Outcome, forfeited: int | None = None, detail: str = "") -> bytes:
        """The `Ending` if the game ends now, in this way.

        A seat with a stand-in is last. If all the others are level they draw, unless the outcome says that they won.
        """
        winners, reason, scores = outcome
        if scores is None and not self._earlier_forfeits:
            return _encode_ending(tuple(winners), reason, forfeited, detail)
        merits = [float(each) for each in scores or [seat in winners for seat in range(len(self.packed))]]
        if self.gone and self._opening and self._opening.stand_ins:
            merits = [-math.inf if seat in self.gone else merit for seat, merit in enumerate(merits)]
            best = tuple(seat for seat, merit in enumerate(merits) if merit == max(merits))
            are_all_level = len(best) == len(merits) - len(self.gone) > 1
            winners = () if are_all_level and best[0] not in winners else best
        ending = Ending(winners=winners, reason=reason, forfeited=forfeited, detail=detail, scores=scores)
        ending.places.extend(places_by(merits))
        ending.earlier_forfeits.extend(self._earlier_forfeits)
        return ending.SerializeToString()

    def _add_clocks(self, state: dict[str, Json], seat: int | None) -> None:
        if self.options.clock_s:
            state["clocks_ms"] = list(map(int, self.clocks.remaining_ms))

    def _drawn_for_house(self, seat: int) -> list[Json] | None:
        """One random action, which a plug-in's house player is told in place of all that are legal."""
        if self._opening is None or not self._opening.seats[seat].house:
            return None
        return [self.game.random_action(seat, hashed_dice(self._opening.seed, seat, self.numbers[seat]))]

    def _apply_other(self, what: int, seat: int, elapsed_ms: int, payload: bytes) -> bool:
        """Anything but a move in time and in turn. False if it does not belong in the journal."""
        is_on_turn, allowed_ms = seat in self.game.to_act, self.clocks.allowed_ms[seat]
        if what == LEAVE:
            if seat in self.gone:
                raise Refused("no_game", "you are already out of the game")
            self._give_up(seat, *read_parting(payload))
        elif is_on_turn and elapsed_ms > allowed_ms:
            self._give_up(seat, "timeout", f"time-out: no move within {allowed_ms / 1000:g} s")
        elif what == WAITED:
            return False
        elif what == DRAW:
            self._draw(seat)
            self.change = OFFER
        elif not is_on_turn:
            raise Refused("not_your_turn", "it is not your turn")
        elif self.clocks.extensions[seat] < self.options.max_extensions:
            self.clocks = self.clocks.extended(seat, elapsed_ms + self.options.extension_s * 1000)
            self.change = None
        else:
            self._give_up(seat, "protocol_error", f"more than {self.options.max_extensions} extensions in one turn")
        return True

    def _draw(self, seat: int) -> None:
        if not takes_draw_offers(self.game):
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

    def _is_out(self, seat: int) -> bool:
        """By the game's own rules. In a game of turns there is no telling."""
        return False

    def _give_up(self, seat: int, reason: str, detail: str) -> None:
        game = self.game
        self.gone += (seat,)
        has_stand_in = bool(self._opening and self._opening.stand_ins) and len(self.gone) < len(self.packed) - 1
        was_out = self._is_out(seat) and not has_stand_in
        if not has_stand_in:
            game.forfeit(seat, reason)
        self.change = POSITION
        if game.outcome is not None:
            # The ending tells of it.
            self._forfeit, self.change = (seat, detail), None
        elif not was_out:
            self._earlier_forfeits += (Forfeit(seat=seat, reason=reason, detail=detail),)
