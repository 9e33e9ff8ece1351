"""A league at tables: everybody plays in every round, and meets the others as evenly as the numbers allow."""

from collections.abc import Sequence

from gamehall_competitions.formats.format import Format
from gamehall_competitions.formats.tables.fillers import first_filler
from gamehall_competitions.formats.tables.schedule import schedule_for
from gamehall_proto.tournament import Slots, Spec


class TableLeague(Format):
    summary = "everybody meets everybody"
    layout = "by_round"
    plans_by_entrants = True
    tie_breaks = ("sonneborn_berger", "wins")

    @classmethod
    def rounds(cls, spec: Spec, slots: int) -> int:
        return schedule_for(spec.seats, slots).rounds

    def pair(self, round_: int) -> Sequence[Slots]:
        """The schedule is that of the field at the start, so a latecomer changes nothing in it."""
        head = self.state.head
        return schedule_for(head.spec.seats, head.starters).tables(round_)

    def why_closed(self) -> str:
        if self.filler_to_replace() is None:
            return "a late entrant takes the place of a house player, and this league has none"
        return ""

    def filler_to_replace(self) -> int | None:
        return first_filler(self.state)
