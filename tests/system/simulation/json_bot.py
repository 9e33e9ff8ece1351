"""A simulated player on the JSON protocol, which drops and resumes its seat, and watches other games."""

import json

from gamehall_clients.corral.strategies import play_randomly
from tests.system.simulation.bots import Bot

RACES = {"no_game", "unavailable", "not_found", "busy", "conflict"}
"""Errors that a correct client can get, because the hall moved on while its request travelled."""


class JsonBot(Bot):
    protocol = "json_lines"

    def connected(self):
        self.seen, self.listed = {}, {}
        self.send("hello", version=1)
        self.send("resume", token=self.token) if self.token else self.log_in()

    def log_in(self):
        self.send("login")

    def send(self, command, **arguments):
        self.connection.send(json.dumps({"id": command, "do": command, **arguments}).encode() + b"\n")

    def needs_to_dial(self):
        return bool(self.token) or not self.retiring

    def on_data(self):
        connection = self.connection
        while connection is self.connection and b"\n" in connection.unread:
            line, connection.unread = connection.unread.split(b"\n", 1)
            message = json.loads(line)
            getattr(self, f"on_{message.get('event', 'response')}")(message)
        if connection is self.connection and connection.closed:
            self.redial()

    def on_response(self, response):
        command = response["id"]
        if response.get("error") == "login_required" or (command, response.get("error")) == ("login", "conflict"):
            return
        if not response["ok"]:
            assert response["error"] in RACES, response
            if command in ("login", "resume"):
                self.token = self.token if response["error"] == "unavailable" else None
                self.redial()
        elif command == "login":
            self.seek()
        elif command == "games" and response["games"]:
            self.send("observe", game=self.world.random.choice(response["games"])["game"], moves=True)
        elif command == "observe":
            self.seen[response["game"]] = self.listed[response["game"]] = 0

    def on_start(self, start):
        self.in_game, self.game, self.token = True, start["game"], start["token"]
        self.seen.pop(self.game, None)

    def on_state(self, state):
        if state["game"] in self.seen and not (self.in_game and state["game"] == self.game):
            is_real_time = state["position"] == 0
            assert is_real_time or state["position"] > self.seen[state["game"]], "a spectator saw a game go backwards"
            self.seen[state["game"]] = state["position"]
        elif state["your_turn"]:
            self.think(self.move, state)

    def on_moves(self, event):
        game = event["game"]
        assert event["first"] == self.listed[game], "a spectator missed a move, or got one twice"
        assert event["moves"][-1]["position"] <= self.seen[game], "a move came before its state"
        self.listed[game] += len(event["moves"])

    def on_clocks(self, event):
        assert event["position"] == self.seen[event["game"]], "the times are not those of the last state"

    def on_end(self, end):
        if end["result"] is None:
            return
        assert end["void"] or end["winners"] == list(self.audit.results[end["game"]].winners)
        self.in_game, self.token = False, None
        if self.retiring or self.world.random.random() < 0.3:
            self.redial()
        else:
            self.log_in()
            self.seek()

    def on_bye(self, bye):
        assert bye["error"] == "replaced" or self.audit.may_fail(self.connection.gateway), bye

    def on_wait(self, _wait):
        pass

    def seek(self):
        self.send("seek", game="corral")
        if self.world.random.random() < 0.5:
            self.send("games")

    def choose(self, state):
        view = state["view"]
        squares = play_randomly(view["size"], bytes(n for knight in view["knights"] for n in knight), self.world.random)
        return list(zip(squares[::2], squares[1::2], strict=True))

    def move(self, state):
        mischief = self.world.random.random()
        if mischief > 0.1 and self.in_game and self.game == state["game"]:
            self.send("move", game=state["game"], position=state["position"], action=self.choose(state))
        if mischief < 0.03:
            # The old connection stays open, as it does when a network drops without a word.
            self.connection.on_data = None
            self.world.later(5, self.connection.disconnect)
            self.connection = None
            self.dial()
        elif mischief < 0.15:
            self.redial()
