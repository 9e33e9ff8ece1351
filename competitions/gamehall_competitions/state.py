"""The stored state of one tournament: who is in it, who meets whom, and how each game came out."""

from collections.abc import Iterable
from random import Random

from gamehall_proto.names import key_of, random_player
from gamehall_proto.record_pb2 import Ruling
from gamehall_proto.tournament import Entrant, Head, Intervention, Match


class TournamentState:
    """Whatever changes is noted in `unsaved`: a match's place, (0, 0) for the head, or (0, N) for an intervention."""

    def __init__(self, head: Head, matches: list[Match], interventions: Iterable[Intervention] = ()) -> None:
        self.head = head
        self.matches = {(match.round, match.board): match for match in matches}
        self.current = [match for match in matches if match.round == head.round]
        self.interventions = list(interventions)
        self.unfinished = {place: match for place, match in self.matches.items() if not match.is_decided}
        """The pairings with games to come: of this round, and any of earlier ones that were reopened."""
        self.unsaved: set[tuple[int, int]] = set()
        self.rulings: list[Ruling] = []
        """Those that are not saved yet."""

    @property
    def slots(self) -> int:
        return 1 + max((entrant.slot for entrant in self.head.entrants), default=-1)

    @property
    def entered(self) -> int:
        return sum(not entrant.withdrawn for entrant in self.head.entrants)

    def named(self, name: str) -> int | None:
        """The entrant with this name, or else the one that the standings show under it."""
        entrants = list(enumerate(self.head.entrants))
        found = [index for index, entrant in entrants if key_of(entrant.name) == key_of(name)]
        return next(iter(found or [index for index, entrant in entrants if name and entrant.label == name]), None)

    def record(self, intervention: Intervention) -> None:
        self.interventions.append(intervention)
        self.unsaved |= {(0, 0), (0, len(self.interventions))}

    def reopen(self, match: Match) -> None:
        self.unfinished[match.round, match.board] = match
        self.touch(match)

    def touch(self, match: Match | None = None) -> None:
        self.unsaved.add((match.round, match.board) if match else (0, 0))

    def enter(self, name: str, label: str = "", cheated: str = "") -> None:
        self.head.entrants.append(Entrant(name=name, slot=self.slots, label=label, cheated=cheated))
        self.touch()

    def add_default(self, slot: int, house: str) -> None:
        taken = {key_of(entrant.name) for entrant in self.head.entrants}
        name = next(name for number in range(1, len(taken) + 2) if (name := f"default-{number}") not in taken)
        self.head.entrants.append(Entrant(name=name, slot=slot, house=house or random_player(self.head.spec.game)))
        self.touch()

    def due(self) -> list[tuple[Match, int]]:
        """Each unfinished pairing of the earliest round that has any, with the index of its next game."""
        self.unfinished = {place: match for place, match in self.unfinished.items() if not match.is_decided}
        earliest, _ = min(self.unfinished, default=(0, 0))
        matches = [match for match in self.unfinished.values() if match.round == earliest]
        return [(match, [bout.points for bout in match.bouts].index(None)) for match in matches]

    def has_played(self, entrant: int) -> bool:
        bouts = (bout for match in self.matches.values() for bout in match.bouts)
        return any(
            entrant in (bout.entrants or ()) and bout.was_played for bout in bouts if entrant not in bout.missing
        )

    def line_up(self, match: Match, index: int) -> tuple[int, ...]:
        """The entrants for a game, by seat."""
        return tuple(map(self.holder_of, match.seated(index)))

    def holder_of(self, slot: int) -> int:
        """The entrant in a slot. A cheater is replaced only now that the slot is needed."""
        entrants = self.head.entrants
        holder = self.head.holder_of(slot)
        if not holder.cheated:
            return next(index for index, entrant in enumerate(entrants) if entrant is holder)
        # An organiser's own default player that cheats once would do so again.
        self.add_default(slot, "" if holder.house else self.head.spec.default_player)
        return len(entrants) - 1

    def coin(self, match: Match, index: int) -> bool:
        """It falls the same way each time that it is tossed for the same game."""
        return Random(f"{self.head.seed} {match.round} {match.board} {index}").random() < 0.5
