"""Clients of the text and JSON protocols, for the hall on a fake clock (`tests.system.simulation.world`)."""

import json
from collections import defaultdict


class LobbyClient:
    """Every message is a dict. An event has the key `event`, and anything else is a response."""

    protocol = terminator = None

    def __init__(self, world, gateway=0):
        self.world = world
        self.connection = world.connect(self.protocol, gateway)
        self._inbox = []

    @property
    def closed(self):
        self._receive()
        return self.connection.closed

    def messages(self):
        """Let the hall settle, and take all that has come."""
        self._receive()
        messages, self._inbox = self._inbox, []
        return messages

    def events(self, kind=None):
        """Like `messages`, but return only the events, or those of one kind."""
        return [each for each in self.messages() if "event" in each and kind in (None, each["event"])]

    def kinds(self):
        return [event["event"] for event in self.events()]

    def response(self):
        """Take the oldest response, and leave the events."""
        give_up_at = self.world.now + 30
        while not (response := next((each for each in self._inbox if "event" not in each), None)):
            assert self.world.now < give_up_at, f"no response, only {self._inbox}"
            self._receive()
        self._inbox.remove(response)
        return response

    def send(self, line):
        self.connection.send((line if isinstance(line, bytes) else line.encode()) + b"\n")

    def say(self, line):
        self.send(line)
        return self.response()

    def _receive(self):
        *messages, rest = self.connection.read().split(self.terminator)
        assert rest == b""
        self._inbox += map(self._parse, messages)


class TextClient(LobbyClient):
    """A response has a `status`. The values of a repeated header are joined by commas."""

    protocol, terminator = "text", b"\r\n\r\n"

    @classmethod
    def login(cls, world, arguments, gateway=0):
        client = cls(world, gateway)
        client.do(f"LOGIN {arguments}")
        return client

    def do(self, line):
        """Make a request that must succeed."""
        response = self.say(line)
        assert response["status"] == 200, response
        return response

    @staticmethod
    def _parse(message):
        first, *lines = message.decode().split("\r\n")
        headers = defaultdict(list)
        for key, value in (line.split(": ", 1) for line in lines):
            headers[key].append(value)
        word, rest = first.split()
        kind = {"event": rest} if word == "EVENT" else {"status": int(word)}
        return kind | {key: ",".join(values) for key, values in headers.items()}


class JsonClient(LobbyClient):
    protocol, terminator = "json_lines", b"\n"
    _parse = staticmethod(json.loads)

    @classmethod
    def greet(cls, world, gateway=0, **arguments):
        client = cls(world, gateway)
        client.do("hello", version=1, **arguments)
        return client

    @classmethod
    def login(cls, world, name, gateway=0, **arguments):
        client = cls.greet(world, gateway)
        client.do("login", name=name, **arguments)
        return client

    def ask(self, command, /, **arguments):
        return self.say(json.dumps({"do": command, **arguments}))

    def do(self, command, /, **arguments):
        """Make a request that must succeed."""
        response = self.ask(command, **arguments)
        assert response["ok"], response
        return response

    def error(self, command, /, **arguments):
        """Make a request that must fail, and return its code."""
        return self.ask(command, **arguments)["error"]
