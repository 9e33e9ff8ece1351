"""A gauntlet: the first entrant meets each of the others in turn."""

from gamehall_competitions.formats.format import Format
from gamehall_proto.tournament import Match, Pair, Spec, Standing


class Gauntlet(Format):
    summary = "the first entrant meets each of the others"
    ranked_by = "points_per_game"

    @classmethod
    def rounds(cls, spec: Spec, slots: int) -> int:
        return slots - 1

    @classmethod
    def pairings(cls, spec: Spec, rounds: int, slots: int) -> int:
        return rounds

    def pair(self, round_: int) -> list[Pair]:
        return [(0, round_) if round_ % 2 else (round_, 0)]

    def why_closed(self) -> str:
        return ""

    def make_room(self) -> list[tuple[Match, Pair]]:
        self.state.head.rounds += 1
        return []

    def slots_to_play(self) -> set[int]:
        done = {slot for match in self.state.matches.values() if match.is_decided for slot in match.sides}
        return super().slots_to_play() - (done - {0})

    def merits(self, rows: list[Standing]) -> list[float]:
        """The first entrant has more games than the rest, so points would not compare."""
        return [row.points / max(1, row.wins + row.draws + row.losses) for row in rows]
