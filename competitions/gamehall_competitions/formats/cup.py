"""A cup: a seeded knock-out. A tie in which neither side scores sends nobody on, so the next opponent has a bye."""

from gamehall_competitions.formats.format import Format
from gamehall_competitions.formats.seats import Seats
from gamehall_competitions.rules import power_of_two
from gamehall_proto.tournament import Bout, BrokenTie, Match, Pair, Spec, Standing


class Cup(Format):
    summary = "a seeded knock-out"
    layout = "bracket"
    is_knock_out = True
    has_play_offs = True
    ranked_by = "rounds_survived"

    @classmethod
    def rounds(cls, spec: Spec, slots: int) -> int:
        return power_of_two(slots).bit_length() - 1

    def pair(self, round_: int) -> list[Pair]:
        if round_ == 1:
            return self._draw()
        winners, seats = [self.winner_of(match) for match in self.state.current], Seats(self.state.matches.values())
        return [
            _tie(one, other) if one is None or other is None else seats.order(one, other, board)
            for board, (one, other) in enumerate(zip(winners[::2], winners[1::2], strict=True))
        ]

    def why_closed(self) -> str:
        if self.state.head.round > 1:
            return "the cup's first round is over"
        if (slots := self.state.slots) == power_of_two(slots):
            return f"a late entrant takes the place of a bye, and a cup of {slots} has none"
        return ""

    def make_room(self) -> list[tuple[Match, Pair]]:
        """With one more slot, the draw is the same but for one bye."""
        ties = zip(self.state.current, self._draw(), strict=True)
        return [(match, pair) for match, pair in ties if pair != match.slots]

    def after_game(self, match: Match) -> None:
        first, second = match.points()
        most_games = self.state.head.spec.games_per_pairing + self.rules.play_off_games
        if match.is_decided and first == second > 0 and len(match.bouts) < most_games:
            match.bouts.append(Bout())

    def displaced_by(self, match: Match) -> tuple[Match, Pair] | None:
        later = self.state.matches.get((match.round + 1, (match.board + 1) // 2))
        if not (later and match.is_decided):
            return None
        width = 2 ** (match.round - 1)
        feeders = {slot for pair in self._draw()[(match.board - 1) * width : match.board * width] for slot in pair}
        came, winner = next((slot for slot in later.sides if slot in feeders), None), self.winner_of(match)
        if came == winner:
            return None
        first, second = later.slots
        return later, _tie(winner, second) if came == first else _tie(first, winner)

    def finish(self) -> None:
        """A winner that has cheated since leaves the cup to a default player."""
        if (winner := self.winner_of(self.state.current[0])) is not None:
            self.state.holder_of(winner)

    def slots_to_play(self) -> set[int]:
        ties = [match for match in self.state.matches.values() if match.is_decided]
        beaten = {slot for match in ties for slot in match.sides if slot != self.winner_of(match)}
        return set(range(self.state.slots)) - beaten

    def merits(self, rows: list[Standing]) -> list[float]:
        reached: dict[int, int] = {}
        open_ties: set[tuple[int, int]] = set()
        for (round_, board), match in sorted(self.state.matches.items()):
            # While an earlier tie is being played again, this one says nothing.
            if open_ties & {(round_ - 1, 2 * board - 1), (round_ - 1, 2 * board)}:
                open_ties.add((round_, board))
                continue
            reached |= dict.fromkeys(match.sides, round_)
            if not match.is_decided:
                open_ties.add((round_, board))
            elif (winner := self.winner_of(match)) is not None:
                reached[winner] = round_ + 1
        return [reached.get(self.state.head.entrants[row.entrant].slot, 1) - 1 for row in rows]

    def broken_ties(self) -> list[BrokenTie]:
        ties = []
        for match in self.state.matches.values():
            first, second = match.points()
            if match.is_decided and first == second > 0:
                order = match.sides[:: 1 if self.winner_of(match) == match.slots[0] else -1]
                ties.append(BrokenTie(round=match.round, board=match.board, order=order, text="A coin decided it."))
        return ties

    def winner_of(self, match: Match) -> int | None:
        """The slot that goes on from a finished tie."""
        (first, second), (first_points, second_points) = match.slots, match.points()
        if second is None:
            return first
        if first_points != second_points:
            return first if first_points > second_points else second
        return None if not first_points else first if self.state.coin(match, -1) else second

    def _draw(self) -> list[Pair]:
        """The first round, seeded so that the first slots get the byes and meet last."""
        order, slots = [0], self.state.slots
        while len(order) < power_of_two(slots):
            order = [slot for seed in order for slot in (seed, 2 * len(order) - 1 - seed)]
        return [(high, low if low < slots else None) for high, low in zip(order[::2], order[1::2], strict=True)]


def _tie(one: int | None, other: int | None) -> Pair:
    """One that has a bye is named first."""
    return (other, None) if one is None else (one, other)
