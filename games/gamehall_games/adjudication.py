"""Ends a match's game for two early, by the scores in its players' notes or by its length.

Moves are counted as fastchess counts them. A move number includes the opening, and a game's length does not.
"""

from collections.abc import Mapping
from typing import NamedTuple

from gamehall_games.game import Game
from gamehall_proto.journal_pb2 import MatchRules, Opening


class Decision(NamedTuple):
    winners: tuple[int, ...]
    why: str


def is_adjudicated(opening: Opening) -> bool:
    rules = opening.match
    return len(opening.seats) == 2 and bool(rules.loss_moves or rules.draw_moves or rules.max_moves)


class Adjudicator:
    __slots__ = ("_game", "_level", "_losing", "_names", "_opening_plies", "_plies", "_rules")

    def __init__(self, opening: Opening, game: Game) -> None:
        self._game, self._names = game, [seat.name for seat in opening.seats]
        self._rules: MatchRules = opening.match
        self._opening_plies = game.opening_plies() if self._rules.draw_moves else 0
        self._plies = 0
        self._losing = [0, 0]
        """By seat, its moves in a row with a losing score."""
        self._level = [0, 0]
        """By seat, its moves since either's last that was not level."""

    def weigh(self, seat: int, note: Mapping[str, int]) -> Decision | None:
        """Call it after each move that the game's own rules let it go on from."""
        self._plies += 1
        return self._loss(seat, note) or self._draw(seat, note.get("score")) or self._length()

    def _loss(self, seat: int, note: Mapping[str, int]) -> Decision | None:
        most, moves = self._rules.loss_cp or 1, self._rules.loss_moves
        is_losing = note.get("score", 0) <= -most or note.get("mate", 1) <= 0
        self._losing[seat] = self._losing[seat] + 1 if is_losing else 0
        if not 0 < moves <= self._losing[seat]:
            return None
        return Decision((1 - seat,), f"{self._names[seat]} saw a score of {-most} or worse for {_moves(moves)}")

    def _draw(self, seat: int, score: int | None) -> Decision | None:
        rules = self._rules
        if not rules.draw_moves:
            return None
        is_level = score is not None and abs(score) <= rules.draw_cp
        if not is_level or self._game.has_made_progress():
            self._level = [0, 0]
        self._level[seat] += is_level
        if min(self._level) < rules.draw_moves or self._opening_plies + self._plies < 2 * rules.draw_after_move:
            return None
        return Decision((), f"both saw a score within {rules.draw_cp} of 0 for {_moves(rules.draw_moves)}")

    def _length(self) -> Decision | None:
        most = self._rules.max_moves
        return Decision((), f"the game reached the limit of {_moves(most)}") if 0 < 2 * most <= self._plies else None


def _moves(count: int) -> str:
    return f"{count} move{'' if count == 1 else 's'}"
