"""A player on the JSON protocol's TCP port, which moves only when its test says so."""

import json
from contextlib import closing, contextmanager

from tests.support.halls import wait_until


class LinePlayer:
    def __init__(self, stream):
        self._stream = stream
        self._events = []

    def ask(self, command, **arguments):
        self._stream.write(json.dumps({"do": command, **arguments}).encode() + b"\n")
        self._stream.flush()
        while "event" in (message := self._read()):
            self._events.append(message)
        return message

    def hear(self, event):
        """The next event of this kind."""
        while (message := self._events.pop(0) if self._events else self._read())["event"] != event:
            pass
        return message

    def move(self, action=None, **more):
        """Wait for the turn, and play this action or the first that is legal."""
        while not (state := self.hear("state"))["your_turn"]:
            pass
        response = self.ask("move", action=action or state["legal"][0], position=state["position"], **more)
        assert response["ok"], response

    def _read(self):
        return json.loads(self._stream.readline())


@contextmanager
def line_player(hall, name, **login):
    # A text stream would drop what it has read ahead whenever it is written to.
    with closing(hall.connect("json_lines")) as connection, connection.makefile("rwb") as stream:
        player = LinePlayer(stream)
        player.ask("hello", version=1)
        assert player.ask("login", name=name, **login)["ok"]
        yield player


def challenge(player, opponent, kind="tictactoe", **options):
    """The number of the new game. An opponent who has only just logged in may not be free yet."""
    return wait_until(lambda: player.ask("play", opponent=opponent, game=kind, options=options).get("game"))
