"""A league: every pair meets once."""

from gamehall_competitions.formats.format import Format
from gamehall_proto.tournament import Match, Pair, Spec


class League(Format):
    summary = "every pair meets"
    # Everyone has the same opponents, so Buchholz would say nothing.
    tie_breaks = ("sonneborn_berger", "wins")

    @classmethod
    def rounds(cls, spec: Spec, slots: int) -> int:
        return slots - 1 + slots % 2

    def pair(self, round_: int) -> list[Pair]:
        """The circle method. Nobody has the first seat more than once more often than the second."""
        slots = self.state.slots
        circle, pivot = self.rounds(self.state.head.spec, slots), round_ - 1
        pairs: list[Pair] = [(pivot, None) if slots % 2 else (pivot, circle) if pivot % 2 else (circle, pivot)]
        for step in range(1, (circle + 1) // 2):
            ahead, behind = (pivot + step) % circle, (pivot - step) % circle
            pairs.append((ahead, behind) if step % 2 else (behind, ahead))
        return pairs

    def why_closed(self) -> str:
        slots = self.state.slots
        return "" if slots % 2 else f"a late entrant takes the place of a bye, and a league of {slots} has none"

    def make_room(self) -> list[tuple[Match, Pair]]:
        """With one more slot, the schedule is the same but for the byes."""
        byes = [match for match in self.state.matches.values() if not match.bouts]
        return [(match, self.pair(match.round)[match.board - 1]) for match in byes]
