"""A Swiss at tables: those nearest in points meet. `swiss_round.py` has the aims of a round, in order."""

from itertools import islice
from typing import Final

from gamehall_competitions.formats.format import Format
from gamehall_competitions.formats.swiss import Swiss
from gamehall_competitions.formats.tables.fillers import free_fillers
from gamehall_proto.errors import HallError
from gamehall_proto.tournament import Slots, Spec

MAX_ROUNDS: Final = 20


class TableSwiss(Format):
    summary = Swiss.summary
    layout = Swiss.layout
    takes_rounds = True
    tie_breaks = Swiss.tie_breaks

    @classmethod
    def rounds(cls, spec: Spec, slots: int) -> int:
        """By default as many as a Swiss of two seats has, or as it would take to meet everybody if that is fewer."""
        if spec.rounds and spec.rounds > MAX_ROUNDS:
            raise HallError("bad_request", f"a Swiss at tables has at most {MAX_ROUNDS} rounds; play a league")
        return spec.rounds or min((slots - 1).bit_length(), -((1 - slots) // (spec.seats - 1)))

    def pair(self, round_: int) -> list[Slots]:
        head = self.state.head
        field = [entrant.slot for entrant in head.entrants if not (entrant.house or entrant.withdrawn)]
        if len(field) < 2:
            return []
        fillers = list(islice(free_fillers(self.state), -len(field) % head.spec.seats))
        if round_ == 1:
            # The top seeds are kept apart, and the house players sit at the last tables.
            slots, tables = field + fillers, len(field + fillers) // head.spec.seats
            return [tuple(slots[board::tables]) for board in range(tables)]
        # It brings NumPy with it, which a gateway that only lists the formats need not load.
        from gamehall_competitions.formats.tables.swiss_round import seat_by_results

        return seat_by_results(self.state, field, fillers)

    def why_closed(self) -> str:
        return "the last round is already paired" if self.state.head.round == self.state.head.rounds else ""
