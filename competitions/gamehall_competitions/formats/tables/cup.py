"""A cup at tables: the better half of each table goes on, until one table is left.

Each table has its own seats in the next round, which `bracket.py` gives. Once that round is paired, those seats are
the record of who went on, so a later withdrawal changes nothing.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise
from random import Random

from gamehall_competitions.formats.cup import Cup
from gamehall_competitions.formats.format import Format
from gamehall_competitions.formats.tables.bracket import Draw, bracket, going_on
from gamehall_competitions.formats.tables.fillers import first_filler, free_fillers
from gamehall_competitions.formats.tables.table_order import MERITS, merits_at
from gamehall_proto.tournament import BrokenTie, Match, Slots, Spec, Standing, TieBreak


class TableCup(Format):
    summary = "the better half of each table goes on"
    layout = Cup.layout
    is_knock_out = True
    ranked_by = Cup.ranked_by
    tie_breaks = ("last_table",)

    @classmethod
    def rounds(cls, spec: Spec, slots: int) -> int:
        return len(bracket(spec.seats, slots // spec.seats))

    @classmethod
    def pairings(cls, spec: Spec, rounds: int, slots: int) -> int:
        return sum(map(len, bracket(spec.seats, slots // spec.seats)))

    def pair(self, round_: int) -> list[Slots]:
        if round_ == 1:
            return list(self._draw(1))
        by_seed: dict[int, int] = {}
        for match in self.state.current:
            by_seed.update(zip(self._seeds_from(match), self._qualifiers(match), strict=False))
        fillers, draw = free_fillers(self.state), self._draw(round_)
        return [tuple(by_seed[seed] if seed in by_seed else next(fillers) for seed in table) for table in draw]

    def why_closed(self) -> str:
        if self.state.head.round > 1:
            return "the cup's first round is over"
        if self.filler_to_replace() is None:
            return "a late entrant takes the place of a house player, and this cup has none"
        return ""

    def filler_to_replace(self) -> int | None:
        return first_filler(self.state)

    def displaced_by(self, match: Match) -> tuple[Match, Slots] | None:
        """One who still goes on keeps its next table, even if its place has changed."""
        if not (match.is_decided and (seats := self._seats_fed_by(match))):
            return None
        went_on = self._went_on(match)
        qualifiers = self._qualifiers(match, went_on)
        newcomers = [slot for slot in qualifiers if slot not in went_on]
        leavers = [(later, seat) for later, seat in seats if later.slots[seat] in set(went_on) - set(qualifiers)]
        vacant = [(later, seat) for later, seat in seats if later.slots[seat] not in went_on]
        if not (newcomers or leavers):
            return None
        later, seat = (leavers + vacant)[0]
        slot = newcomers[0] if newcomers else self._free_filler(later.round)
        return later, (*later.slots[:seat], slot, *later.slots[seat + 1 :])

    def slots_to_play(self) -> set[int]:
        tables = [match for match in self._standing_tables() if match.is_decided]
        beaten = {slot for match in tables for slot in set(match.sides).difference(self._went_on(match))}
        return set(range(self.state.slots)) - beaten

    def merits(self, rows: list[Standing]) -> list[float]:
        survived: dict[int, int] = {}
        for match in self._standing_tables():
            survived |= dict.fromkeys(self._went_on(match) if match.is_decided else (), match.round)
        return [survived.get(self.state.head.entrants[row.entrant].slot, 0) for row in rows]

    def own_tie_breaks(self) -> dict[TieBreak, list[float]]:
        """The seats, less those who did better at that table, house players too. It is 0 for one who was not there."""
        head = self.state.head
        last_table: dict[int, float] = {}
        for match in self._standing_tables():
            merits = merits_at(head, match)
            last_table |= dict.fromkeys(match.sides, 0)
            for slot, merit in merits.items():
                last_table[slot] = head.spec.seats - sum(other > merit for other in merits.values())
        return {"last_table": [last_table.get(entrant.slot, 0) for entrant in head.entrants]}

    def broken_ties(self) -> list[BrokenTie]:
        ties = (self._tie_at(match) for match in self._standing_tables() if match.is_decided)
        return [tie for tie in ties if tie.text]

    def _tie_at(self, match: Match) -> BrokenTie:
        head, went_on = self.state.head, self._went_on(match)
        merits = merits_at(head, match)
        order = sorted(merits, key=lambda slot: (merits[slot], slot in went_on), reverse=True)
        entrants = [slot for slot in order if not head.holder_of(slot).house]
        sentences = []
        for better, worse in pairwise(entrants):
            differences = [name for name, a, b in zip(MERITS, merits[better], merits[worse], strict=True) if a != b]
            if better in went_on and worse not in went_on and not head.holder_of(worse).withdrawn:
                differences.append("the coin")
            if differences and differences[0] != MERITS[0]:
                sentences.append(
                    f"{head.holder_of(better).name} is above {head.holder_of(worse).name} by {differences[0]}."
                )
        order += [slot for slot in match.sides if slot not in merits]
        return BrokenTie(round=match.round, board=match.board, order=order, text=" ".join(sentences))

    def _qualifiers(self, match: Match, went_on: Collection[int] = ()) -> list[int]:
        """The slots that a decided table sends on, best first. From the final that is the winner."""
        head = self.state.head
        merits = merits_at(head, match)
        entrants = [slot for slot in merits if not head.holder_of(slot).house]
        order = sorted(entrants, key=lambda slot: (merits[slot], self._lot(match, slot)), reverse=True)
        if match.round == head.rounds:
            return order[:1]
        gone = {entrant.slot for entrant in head.entrants if entrant.withdrawn and entrant.slot not in went_on}
        return [slot for slot in order if slot not in gone][: going_on(head.spec.seats)]

    def _lot(self, match: Match, slot: int) -> float:
        """The coin, for any number who are level. It falls the same way each time."""
        return Random(f"{self.state.head.seed} {match.round} {match.board} slot {slot}").random()

    def _went_on(self, match: Match) -> list[int]:
        """The entrants' slots that came from a decided table, or that will if the next round is not yet paired."""
        if not (seats := self._seats_fed_by(match)):
            return self._qualifiers(match)
        slots = [later.sides[seat] for later, seat in seats]
        return [slot for slot in slots if not self.state.head.holder_of(slot).house]

    def _standing_tables(self) -> Iterator[Match]:
        """By round. While a table is being played again, those that it leads to say nothing."""
        in_doubt: set[tuple[int, int]] = set()
        for place, match in sorted(self.state.matches.items()):
            if place in in_doubt or not match.is_decided:
                in_doubt.update((later.round, later.board) for later, _ in self._seats_fed_by(match))
            if place not in in_doubt:
                yield match

    def _seats_fed_by(self, match: Match) -> list[tuple[Match, int]]:
        """Tables of the next round, if it is paired, each with an index into its slots."""
        if match.round == self.state.head.round:
            return []
        return [
            (self.state.matches[match.round + 1, board], table.index(seed))
            for seed in self._seeds_from(match)
            for board, table in enumerate(self._draw(match.round + 1), 1)
            if seed in table
        ]

    def _seeds_from(self, match: Match) -> tuple[int, ...]:
        return self._draw(match.round)[match.board - 1][: going_on(len(match.slots))]

    def _draw(self, round_: int) -> Draw:
        seats = self.state.head.spec.seats
        return bracket(seats, -(-self.state.head.starters // seats))[round_ - 1]

    def _free_filler(self, round_: int) -> int:
        seated = {slot for match in self.state.matches.values() if match.round == round_ for slot in match.sides}
        return next(free_fillers(self.state, seated))
