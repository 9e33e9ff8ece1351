"""One tournament from start to finish: its state, advanced by its format and its rules."""

from collections.abc import Iterable

from gamehall_competitions.deals import disclose_finished
from gamehall_competitions.spec import format_of, plan, rules_of
from gamehall_competitions.state import TournamentState
from gamehall_proto.tournament import Bout, Entrant, Head, Intervention, Match, Slots


class Tournament(TournamentState):
    def __init__(self, head: Head, matches: list[Match], interventions: Iterable[Intervention] = ()) -> None:
        super().__init__(head, matches, interventions)
        self.rules = rules_of(head.spec)
        self.format = format_of(head.spec)(self, self.rules)

    def start(self) -> None:
        if self.head.spec.match:  # Its pairs are made as they are played.
            self.head.status, self.head.starters = "running", len(self.head.entrants)
            self.touch()
            return
        slots, self.head.rounds = plan(self.head.spec, self.entered)
        self.head.entrants = [entrant for entrant in self.head.entrants if not entrant.withdrawn]
        self.head.starters = len(self.head.entrants)
        for slot, entrant in enumerate(self.head.entrants):
            entrant.slot, entrant.awaited = slot, True
        for slot in range(self.slots, slots):
            self.add_default(slot, self.head.spec.default_player)
        self.head.status = "running"
        self.next_round()

    def next_round(self) -> bool:
        """Returns whether it could be paired."""
        head = self.head
        if not (pairs := self.format.pair(head.round + 1)):
            return False
        head.round += 1
        self.current = [
            Match(round=head.round, board=board, slots=pair, bouts=self.bouts_for(pair))
            for board, pair in enumerate(pairs, 1)
        ]
        for match in self.current:
            self.matches[match.round, match.board] = match
            self.reopen(match)
        self.touch()
        return True

    def bouts_for(self, pair: Slots) -> list[Bout]:
        return [] if None in pair else [Bout() for _ in range(self.head.spec.games_per_pairing)]

    def finish(self) -> None:
        self.format.finish()
        self.head.status, self.head.is_on_call = "finished", False
        self.touch()

    def still_playing(self) -> list[Entrant]:
        """Those who may have games to come."""
        slots = self.format.slots_to_play()
        return [entrant for entrant in self.head.entrants if entrant.slot in slots and not entrant.is_out]

    def decide(self, match: Match, index: int, points: tuple[float, ...], reason: str) -> None:
        """Enter a game's result, by seat."""
        if not self.rules.has_draws and points[0] == points[1] > 0:
            points = (1, 0) if self.coin(match, index) else (0, 1)
            reason = f"{reason}; decided by a coin"
        match.bouts[index].points, match.bouts[index].reason = points, reason
        self.touch(match)
        self.format.after_game(match)
        disclose_finished(match)

    def disqualify(self, entrant: int, cause: str, game: int = 0) -> None:
        if self.rules.has_cheaters and not self.head.entrants[entrant].cheated:
            self.head.entrants[entrant].cheated, self.head.entrants[entrant].cheated_in = cause, game
            self.touch()
