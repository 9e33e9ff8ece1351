"""A league at tables: everybody plays in every round, and meets the others as evenly as the numbers allow."""

from random import Random

from gamehall_competitions.formats.format import Format
from gamehall_proto.tournament import Slots, Spec


class TableLeague(Format):
    summary = "everybody meets everybody"
    layout = "by_round"
    tie_breaks = ("sonneborn_berger", "wins")

    @classmethod
    def rounds(cls, spec: Spec, slots: int) -> int:
        return -((1 - slots) // (spec.seats - 1))

    def pair(self, round_: int) -> list[Slots]:
        slots, seats = self.state.slots, self.state.head.spec.seats
        order = Random(round_).sample(range(slots), slots)
        return [tuple(order[first : first + seats]) for first in range(0, slots, seats)]

    def why_closed(self) -> str:
        if self.filler_to_replace() is None:
            return "a late entrant takes the place of a house player, and this league has none"
        return ""

    def filler_to_replace(self) -> int | None:
        return next((index for index, entrant in enumerate(self.state.head.entrants) if entrant.house), None)
