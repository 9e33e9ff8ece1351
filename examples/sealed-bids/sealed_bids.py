"""Sealed Bids: three seats, secret hands, and everybody moves at once."""

from pydantic import Field

from gamehall_games import Dice, Game, IllegalAction, Json, MalformedAction, Options, Outcome

DECK = range(1, 31)


class SealedBidsOptions(Options):
    rounds: int = Field(5, ge=1, le=9, description="Cards in each hand, and prizes to bid for")


class SealedBids(Game):
    """Three players get secret hands from a deck numbered 1 to 30. In each round all bid one card, face down, for
    a prize: 1 point in the first round, 2 in the second, and so on. The highest card is shown and takes the prize.
    The others are discarded unseen. When the hands are empty, the most points win.

    An action is the number of a card in your `hand`.
    """

    title = "Sealed Bids"
    summary = "Bid a card, face down, for each prize."
    emblem = "sealed_bids.svg"
    min_seats = max_seats = 3
    seat_names = ("North", "East", "West")
    seat_colours = ("#2e86ab", "#d99a1e", "#b5487f")
    options_type = SealedBidsOptions
    renderer = "sealed_bids.js"

    def __init__(self, seats: int, options: SealedBidsOptions, seed: int) -> None:
        super().__init__(seats, options, seed)
        deck = Dice(seed).shuffled(DECK)
        self.hands = [[deck.pop() for _ in range(options.rounds)] for _ in range(seats)]
        self.bids: dict[int, int] = {}
        self.shown: list[int] = []
        self.scores = [0] * seats
        self.to_act = tuple(range(seats))

    def apply(self, seat: int, action: Json) -> None:
        if type(action) is not int:
            raise MalformedAction("a bid is the number of a card")
        if action not in self.hands[seat]:
            raise IllegalAction("that card is not in your hand")
        self.hands[seat].remove(action)
        self.bids[seat] = action
        if len(self.bids) == self.seats:
            self._award_prize()
        self.to_act = tuple(other for other in range(self.seats) if other not in self.bids)

    def view(self, seat: int | None) -> Json:
        public = {"prize": len(self.shown) + 1, "shown": list(self.shown), "scores": list(self.scores)}
        if seat is None:
            return public
        return {**public, "hand": sorted(self.hands[seat]), "bid": self.bids.get(seat)}

    def legal_actions(self, seat: int) -> list[int]:
        return sorted(self.hands[seat])

    def public_move_number(self) -> int:
        """The round. There is no `public_notation`, because a bid is secret."""
        return len(self.shown) + 1

    def redeal(self, viewer: int | None, dice: Dice) -> None:
        known = self.shown if viewer is None else [*self.shown, *self.hands[viewer], self.bids.get(viewer)]
        unseen = dice.shuffled(card for card in DECK if card not in known)
        for seat in range(self.seats):
            if seat != viewer:
                self.hands[seat] = [unseen.pop() for _ in self.hands[seat]]
                if seat in self.bids:
                    self.bids[seat] = unseen.pop()

    def _award_prize(self) -> None:
        card, winner = max((card, seat) for seat, card in self.bids.items())
        self.shown.append(card)
        self.scores[winner] += len(self.shown)
        self.bids = {}
        if not self.hands[winner]:
            best = max(self.scores)
            winners = tuple(seat for seat, score in enumerate(self.scores) if score == best)
            self.outcome = Outcome(winners, "most_points", self.scores)
