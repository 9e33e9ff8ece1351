"""A simulated battle player, which keeps a board from the changes that it is sent."""

from gamehall_games.battle.grid import grid_of
from tests.system.simulation.json_bot import JsonBot

SIZE = 12
OPTIONS = {"width": SIZE, "height": SIZE, "exploring": True, "time_limit_s": 6, "start_after": 0.5}


class BattleBot(JsonBot):
    def seek(self):
        self.send("seek", game="battle", options=OPTIONS)

    def on_start(self, start):
        super().on_start(start)
        self.seat, self.board = start["seat"], None

    def on_state(self, state):
        news, random = state.get("view") or state["changes"], self.world.random
        if "view" in state:
            self.board, self.slot = {}, news["slots"][self.seat]
        self.board |= {cell[0]: cell for cell in news["cells"]}
        self.audit.boards[self.game, self.seat, news["tick"]] = sorted(self.board.values())
        own = [index for index, cell in self.board.items() if cell[5] == self.slot]
        if own and self.seat in state["to_act"] and random.random() < 0.3:
            self.send("move", action=["mouse", *grid_of(SIZE, SIZE).point(random.choice(own), random.randrange(6))])
        if random.random() < 0.01:
            self.redial()
