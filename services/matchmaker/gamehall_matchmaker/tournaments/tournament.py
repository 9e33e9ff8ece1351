"""One tournament's books: who is in it, who meets whom, and how each game came out."""

from collections.abc import Iterable
from random import Random
from typing import Final

from gamehall_matchmaker.tournaments import formats
from gamehall_matchmaker.tournaments.formats import Pair
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of, random_player
from gamehall_proto.record_pb2 import Ruling
from gamehall_proto.tournament import MAX_GAMES, Bout, Entrant, Head, Intervention, Match, Spec

PLAY_OFF_GAMES: Final = 2
"""A level cup tie gets up to this many more games, and then a coin decides it."""


def plan(spec: Spec, entrants: int) -> tuple[int, int]:
    """The slots and the rounds that so many entrants need. Raises `HallError` if that cannot be played."""
    slots = formats.power_of_two(entrants + spec.extra_defaults) if spec.rules == "strict" else entrants
    if slots < 2:
        raise HallError("bad_request", "a tournament needs at least 2 entrants")
    rounds = spec.rounds or (formats.league_rounds if spec.format == "league" else formats.cup_rounds)(slots)
    if spec.format == "swiss" and rounds > (most := formats.most_swiss_rounds(slots)):
        raise HallError("bad_request", f"a Swiss of {slots} can be sure to pair only {most} rounds; play a league")
    if (games := rounds * (slots // 2) * spec.games_per_pairing) > MAX_GAMES:
        raise HallError("too_large", f"that is {games} games, and a tournament has at most {MAX_GAMES}")
    return slots, rounds


class Tournament:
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
    def is_strict(self) -> bool:
        return self.head.spec.rules == "strict"

    @property
    def slots(self) -> int:
        return 1 + max((entrant.slot for entrant in self.head.entrants), default=-1)

    @property
    def entered(self) -> int:
        return sum(not entrant.withdrawn for entrant in self.head.entrants)

    def named(self, name: str) -> int | None:
        """The entrant with this name, or else the one that the tables show under it."""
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

    def start(self) -> None:
        slots, self.head.rounds = plan(self.head.spec, self.entered)
        self.head.entrants = [entrant for entrant in self.head.entrants if not entrant.withdrawn]
        for slot, entrant in enumerate(self.head.entrants):
            entrant.slot = slot
        for slot in range(self.slots, slots):
            self._add_default(slot, self.head.spec.default_player)
        self.head.status = "running"
        self.next_round()

    def next_round(self) -> None:
        head, earlier = self.head, [match.slots for match in self.matches.values()]
        head.round += 1
        pairs: list[Pair]
        if head.spec.format == "swiss":
            pairs = formats.balanced(formats.swiss_round(self._points_by_slot(), earlier), earlier)
        elif head.spec.format == "league" or head.round == 1:
            pairs = self.scheduled(head.round)
        else:
            winners = [self.winner_of(match) for match in self.current]
            pairs = formats.balanced(list(zip(winners[::2], winners[1::2], strict=True)), earlier)
        self.current = []
        for board, pair in enumerate(pairs, 1):
            bouts = [] if pair[1] is None else [Bout() for _ in range(head.spec.games_per_pairing)]
            match = self.matches[head.round, board] = Match(round=head.round, board=board, slots=pair, bouts=bouts)
            self.current.append(match)
            self.reopen(match)
        self.touch()

    def scheduled(self, round_: int) -> list[Pair]:
        """The pairs that depend on no result: a league's, and the first of a cup."""
        is_league = self.head.spec.format == "league"
        return formats.league_round(self.slots, round_) if is_league else formats.cup_draw(self.slots)

    def finish(self) -> None:
        if self.head.spec.format == "cup":
            self.holder_of(self.winner_of(self.current[0]))
        self.head.status = "finished"
        self.touch()

    def due(self) -> list[tuple[Match, int]]:
        """Each unfinished pairing of the earliest round that has any, with the index of its next game."""
        self.unfinished = {place: match for place, match in self.unfinished.items() if not match.is_decided}
        earliest, _ = min(self.unfinished, default=(0, 0))
        matches = [match for match in self.unfinished.values() if match.round == earliest]
        return [(match, [bout.points for bout in match.bouts].index(None)) for match in matches]

    def still_playing(self) -> list[Entrant]:
        """Those who may have games to come."""
        entrants = [entrant for entrant in self.head.entrants if not entrant.is_out]
        if self.head.spec.format == "cup":
            ties = [match for match in self.matches.values() if match.is_decided]
            beaten = {slot for match in ties for slot in match.slots if slot != self.winner_of(match)}
            return [entrant for entrant in entrants if entrant.slot not in beaten]
        if self.head.round < self.head.rounds:
            return entrants
        slots = {slot for match in self.matches.values() if not match.is_decided for slot in match.slots}
        return [entrant for entrant in entrants if entrant.slot in slots]

    def line_up(self, match: Match, index: int) -> tuple[int, int]:
        """The entrants for a game, by seat."""
        first, second = match.slots
        assert second is not None
        if index % 2:
            first, second = second, first
        return self.holder_of(first), self.holder_of(second)

    def holder_of(self, slot: int) -> int:
        """The entrant in a slot. A cheater is replaced only now that the slot is needed."""
        entrants = self.head.entrants
        holder = self.head.holder_of(slot)
        if not holder.cheated:
            return next(index for index, entrant in enumerate(entrants) if entrant is holder)
        # An organiser's own default player that cheats once would do so again.
        self._add_default(slot, "" if holder.house else self.head.spec.default_player)
        return len(entrants) - 1

    def decide(self, match: Match, index: int, points: tuple[float, float], reason: str) -> None:
        """Enter a game's result, by seat."""
        if self.is_strict and points[0] == points[1]:
            points = (1, 0) if self._coin(match, index) else (0, 1)
            reason = f"{reason}; decided by a coin"
        match.bouts[index].points, match.bouts[index].reason = points, reason
        self.touch(match)
        if self.head.spec.format == "cup" and not self.is_strict and match.is_decided:
            first, second = match.points()
            if first == second and len(match.bouts) < self.head.spec.games_per_pairing + PLAY_OFF_GAMES:
                match.bouts.append(Bout())

    def disqualify(self, entrant: int, cause: str, game: int = 0) -> None:
        if self.is_strict and not self.head.entrants[entrant].cheated:
            self.head.entrants[entrant].cheated, self.head.entrants[entrant].cheated_in = cause, game
            self.touch()

    def winner_of(self, match: Match) -> int:
        """The slot that goes on from a finished cup tie."""
        (first, second), (first_points, second_points) = match.slots, match.points()
        first_wins = first_points > second_points or (first_points == second_points and self._coin(match, -1))
        return first if second is None or first_wins else second

    def displaced_by(self, match: Match) -> tuple[Match, int] | None:
        """The next tie of a cup and the side of it, if another slot than this tie's winner stands there."""
        later = self.matches.get((match.round + 1, (match.board + 1) // 2))
        if self.head.spec.format != "cup" or not (later and match.is_decided) or self.winner_of(match) in later.slots:
            return None
        first_board = next(board for board, pair in enumerate(self.scheduled(1)) if later.slots[0] in pair)
        return later, int(first_board >> (match.round - 1) != match.board - 1)

    def _points_by_slot(self) -> dict[int, float]:
        """Of those who are still to be paired."""
        totals = dict.fromkeys(range(self.slots), 0.0)
        for match in self.matches.values():
            scores = match.points() if match.bouts else (self.head.spec.games_per_pairing, 0)
            for slot, score in zip(match.slots, scores, strict=True):
                if slot is not None:
                    totals[slot] += score
        withdrawn = {entrant.slot for entrant in self.head.entrants if entrant.withdrawn}
        return {slot: total for slot, total in totals.items() if slot not in withdrawn}

    def _coin(self, match: Match, index: int) -> bool:
        return Random(f"{self.head.seed} {match.round} {match.board} {index}").random() < 0.5

    def _add_default(self, slot: int, house: str) -> None:
        taken = {key_of(entrant.name) for entrant in self.head.entrants}
        name = next(name for number in range(1, len(taken) + 2) if (name := f"default-{number}") not in taken)
        self.head.entrants.append(Entrant(name=name, slot=slot, house=house or random_player(self.head.spec.game)))
        self.touch()
