"""The rules. The same seed and actions must give the same game, so all chance comes from `Dice`."""

from gamehall_games import Dice, Game, IllegalAction, Json, Outcome, TableOptions
from pydantic import Field

LIMIT = 15


class RulesOptions(TableOptions):
    rounds: int = Field(3, ge=1, le=20, description="Rounds in a game")


class Rules(Game):
    """In each round, every player gets one secret die. Then each in turn rolls more dice for all to see, and stops
    when it likes, or when those alone make 15. Once all have stopped, the secret dice are shown. A player scores the
    total of its dice, or nothing if that is over 15. After the last round, the most points win.

    An action is "roll" or "stop".
    """

    title = "My game"
    summary = "Roll for points, and stay within 15."
    emblem = "emblem.svg"
    seat_colours = ("#d1495b", "#2e86ab", "#d99a1e", "#3f9c5a", "#8d62c4", "#8a7968")
    min_seats = 2
    max_seats = 6
    options_type = RulesOptions
    renderer = "board.js"

    def __init__(self, seats: int, options: RulesOptions, seed: int) -> None:
        super().__init__(seats, options, seed)
        self.dice = Dice(seed)
        self.rounds = options.rounds
        self.round = 0
        self.scores = [0] * seats
        self.last_round: list[list[int]] = []
        self._start_round()

    def legal_actions(self, seat: int) -> list[str]:
        return ["roll", "stop"]

    def apply(self, seat: int, action: Json) -> None:
        """The action may be any JSON value. Refuse a bad one before anything changes."""
        if action not in self.legal_actions(seat):
            raise IllegalAction('an action is "roll" or "stop"')
        if action == "roll":
            self.rolled[seat].append(self.next_rolls[seat].pop())
        # Everybody sees whose turn it is, so that must not depend on the secret die.
        if action == "stop" or sum(self.rolled[seat]) >= LIMIT:
            self._end_turn(seat)

    def view(self, seat: int | None) -> Json:
        """Only what this seat may know. `None` is a spectator."""
        return {
            "round": self.round,
            "rounds": self.rounds,
            "scores": self.scores,
            "rolled": self.rolled,
            "secret": None if seat is None else self.secrets[seat],
            "last_round": self.last_round,
        }

    def public_notation(self, seat: int, action: Json) -> str | None:
        """A legal move as the move list shows it to everybody, asked just before `apply`. `None` keeps it secret."""
        return action

    def redeal(self, viewer: int | None, dice: Dice) -> None:
        """Replace all that the viewer cannot know. If its view then changes, `check-game` has found a leak."""
        self.dice = Dice(dice.below(1_000_000))
        self.secrets = [die if seat == viewer else self._roll() for seat, die in enumerate(self.secrets)]
        self.next_rolls = [[self._roll() for _ in rolls] for rolls in self.next_rolls]

    def _roll(self) -> int:
        return 1 + self.dice.below(6)

    def _start_round(self) -> None:
        self.first_seat = self.round % self.seats
        self.round += 1
        self.secrets = [self._roll() for _ in range(self.seats)]
        # Rolled in advance, so that a seat's luck depends on the seed alone. Tournaments use that to cancel it.
        self.next_rolls = [[self._roll() for _ in range(LIMIT)] for _ in range(self.seats)]
        self.rolled: list[list[int]] = [[] for _ in range(self.seats)]
        self.to_act = (self.first_seat,)

    def _end_turn(self, seat: int) -> None:
        next_seat = (seat + 1) % self.seats
        if next_seat == self.first_seat:
            self._end_round()
        else:
            self.to_act = (next_seat,)

    def _end_round(self) -> None:
        self.last_round = [[self.secrets[seat], *self.rolled[seat]] for seat in range(self.seats)]
        for seat, dice in enumerate(self.last_round):
            if sum(dice) <= LIMIT:
                self.scores[seat] += sum(dice)
        if self.round == self.rounds:
            self.outcome = Outcome.by_score(self.scores, "most_points")
        else:
            self._start_round()
