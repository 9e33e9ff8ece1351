"""Plug-ins that list no legal actions."""

from gamehall_games import Game, IllegalAction, Outcome


class Numbers(Game):
    """Each names a number that is higher than the last, and the last one wins."""

    min_seats = max_seats = 6
    highest = 0

    def apply(self, seat, action):
        if type(action) is not int or action <= self.highest:
            raise IllegalAction("name a higher number")
        self.highest, self.to_act = action, (seat + 1,)
        if seat + 1 == self.seats:
            self.outcome = Outcome((seat,), "highest")

    def view(self, seat):
        return self.highest

    def random_action(self, seat, dice):
        return self.highest + 1 + dice.below(1000)


class Race(Game):
    """Whoever takes three steps wins. The first step of each is refused, as if the game had moved on."""

    tick_ms = 20

    def __init__(self, seats, options, seed):
        super().__init__(seats, options, seed)
        self.to_act, self.steps, self.ticks = (0, 1), [0, 0], 0
        self.has_tried = set()

    def apply(self, seat, action):
        if seat not in self.has_tried:
            self.has_tried.add(seat)
            raise IllegalAction("too late")
        self.steps[seat] += 1

    def tick(self):
        self.ticks += 1
        if winners := tuple(seat for seat, steps in enumerate(self.steps) if steps >= 3):
            self.outcome = Outcome(winners, "three_steps")

    def view(self, seat):
        return self.ticks

    def random_action(self, seat, dice):
        return "step"
