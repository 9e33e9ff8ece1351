"""One tournament's books: who is in it, who meets whom, and how each game came out."""

from random import Random
from typing import Final

from gamehall_matchmaker.tournaments import formats
from gamehall_matchmaker.tournaments.formats import Pair
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of
from gamehall_proto.tournament import MAX_GAMES, Bout, Entrant, Head, Match, Spec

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
    """Whatever changes is noted in `unsaved`: a match's place, or (0, 0) for the head."""

    def __init__(self, head: Head, matches: list[Match]) -> None:
        self.head = head
        self.matches = {(match.round, match.board): match for match in matches}
        self.current = [match for match in matches if match.round == head.round]
        self.unsaved: set[tuple[int, int]] = set()

    @property
    def is_strict(self) -> bool:
        return self.head.spec.rules == "strict"

    @property
    def is_over(self) -> bool:
        return self.head.status in ("finished", "cancelled")

    @property
    def slots(self) -> int:
        return 1 + max((entrant.slot for entrant in self.head.entrants), default=-1)

    def touch(self, match: Match | None = None) -> None:
        self.unsaved.add((match.round, match.board) if match else (0, 0))

    def enter(self, name: str, label: str = "", cheated: str = "") -> None:
        self.head.entrants.append(Entrant(name=name, slot=self.slots, label=label, cheated=cheated))
        self.touch()

    def start(self) -> None:
        slots, self.head.rounds = plan(self.head.spec, self.slots)
        for slot in range(self.slots, slots):
            self._add_default(slot, self.head.spec.default_player)
        self.head.status = "running"
        self.next_round()

    def next_round(self) -> None:
        head, earlier = self.head, [match.slots for match in self.matches.values()]
        head.round += 1
        pairs: list[Pair]
        if head.spec.format == "league":
            pairs = formats.league_round(self.slots, head.round)
        elif head.spec.format == "swiss":
            pairs = formats.balanced(formats.swiss_round(self._points_by_slot(), earlier), earlier)
        elif head.round == 1:
            pairs = formats.cup_draw(self.slots)
        else:
            winners = [self.winner_of(match) for match in self.current]
            pairs = formats.balanced(list(zip(winners[::2], winners[1::2], strict=True)), earlier)
        self.current = []
        for board, pair in enumerate(pairs, 1):
            bouts = [] if pair[1] is None else [Bout() for _ in range(head.spec.games_per_pairing)]
            match = self.matches[head.round, board] = Match(round=head.round, board=board, slots=pair, bouts=bouts)
            self.current.append(match)
            self.touch(match)
        self.touch()

    def finish(self) -> None:
        if self.head.spec.format == "cup":
            self.holder_of(self.winner_of(self.current[0]))
        self.head.status = "finished"
        self.touch()

    def due(self) -> list[tuple[Match, int]]:
        """Each unfinished pairing of this round, with the index of its next game."""
        undecided = ((match, [bout.points for bout in match.bouts]) for match in self.current)
        return [(match, points.index(None)) for match, points in undecided if None in points]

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
        index = max(index for index, entrant in enumerate(entrants) if entrant.slot == slot)
        if not entrants[index].cheated:
            return index
        # An organiser's own default player that cheats once would do so again.
        self._add_default(slot, "" if entrants[index].house else self.head.spec.default_player)
        return len(entrants) - 1

    def decide(self, match: Match, index: int, points: tuple[float, float], reason: str) -> None:
        """Enter a game's result, by seat."""
        if self.is_strict and points[0] == points[1]:
            points = (1, 0) if self._coin(match, index) else (0, 1)
            reason = f"{reason}; decided by a coin"
        match.bouts[index].points, match.bouts[index].reason = points, reason
        self.touch(match)
        if self.head.spec.format == "cup" and not self.is_strict and all(bout.points for bout in match.bouts):
            first, second = match.points()
            if first == second and len(match.bouts) < self.head.spec.games_per_pairing + PLAY_OFF_GAMES:
                match.bouts.append(Bout())

    def disqualify(self, entrant: int, cause: str) -> None:
        if self.is_strict and not self.head.entrants[entrant].cheated:
            self.head.entrants[entrant].cheated = cause
            self.touch()

    def winner_of(self, match: Match) -> int:
        """The slot that goes on from a finished cup tie."""
        (first, second), (first_points, second_points) = match.slots, match.points()
        first_wins = first_points > second_points or (first_points == second_points and self._coin(match, -1))
        return first if second is None or first_wins else second

    def _points_by_slot(self) -> dict[int, float]:
        totals = dict.fromkeys(range(self.slots), 0.0)
        for match in self.matches.values():
            scores = match.points() if match.bouts else (self.head.spec.games_per_pairing, 0)
            for slot, score in zip(match.slots, scores, strict=True):
                if slot is not None:
                    totals[slot] += score
        return totals

    def _coin(self, match: Match, index: int) -> bool:
        return Random(f"{self.head.seed} {match.round} {match.board} {index}").random() < 0.5

    def _add_default(self, slot: int, house: str) -> None:
        taken = {key_of(entrant.name) for entrant in self.head.entrants}
        name = next(name for number in range(1, len(taken) + 2) if (name := f"default-{number}") not in taken)
        self.head.entrants.append(Entrant(name=name, slot=slot, house=house or f"{self.head.spec.game}-random"))
        self.touch()
