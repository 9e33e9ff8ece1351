"""An arena inside the simulation: entrants who hand in programs, runners that fail, a deadline and a final."""

import re
from datetime import timedelta

from gamehall_proto.errors import HallError
from gamehall_proto.names import random_player
from gamehall_proto.tournament import Head
from tests.support.fake_runner import RETRY_S, request, seat_house, submission_queries
from tests.support.organiser import register
from tests.system.simulation.fleet import Fleet

ARENA = 1
SOUND = ("random", "first", "last")
_PROGRAMS = [*SOUND, *SOUND, "flaky", "flaky", "crasher", "sleeper", "broken", "absent", "foreign"]
_TABLE_SHARE = 0.25
_ACTIVE_S = 15


class Season:
    def __init__(self, world, shape, faults):
        self.world = world
        self._shape = shape
        self.sent = {}
        """The text of every program that was sent, by its upload's nonce."""
        self.acknowledged = []
        """The name, the version's number and the text of each submission that the hall has answered."""
        self.final = 0
        self.names = [f"student-{number}" for number in range(shape.randint(2, 4))]
        self._pending = 0
        """What has been planned or asked, and is not over yet."""
        kind = "picks" if shape.random() < _TABLE_SHARE else "tictactoe"
        self._house = seat_house(world, kind, count=shape.randint(2, 4))
        self.fleet = Fleet(world, shape.randint(1, 2), faults)
        for name in self.names:
            register(world, name, _token_of(name))
        world.run(0.1)
        self.deadline = world.clock() + timedelta(seconds=shape.uniform(0.5, 1.5) * _ACTIVE_S)
        spec = {"game": kind, "games": shape.randint(2, 4), "games_per_mark": 2, "options": {"move_timeout_s": 5}}
        marks = [random_player(kind)] * shape.randint(0, 1)
        world.organise("arena.create", spec=spec | {"deadline": self.deadline}, roster=self.names, house_marks=marks)
        self._plan()

    def report(self):
        return self.world.organise("arena", arena=ARENA)

    def is_settled(self):
        if self.world.clock() < self.deadline or self._pending or self.fleet.pending or not self._is_open():
            return False
        report = self.report()
        if stuck := re.match(r"No connected runner can run version (\d+) of (\S+):", report["waiting_for"]):
            # So near the deadline it would wait for a day.
            self.world.organise("arena.disqualify", arena=ARENA, name=stuck[2], version=int(stuck[1]))
        return report["is_settled"]

    def begin_final(self):
        """False if too few have a rank."""
        if sum(bool(row["rank"]) for row in self.report()["ladder"]) < 2:
            return False
        spec = {"format": self._shape.choice(["league", "cup", "swiss"])}
        self.final = self.world.organise("arena.final", arena=ARENA, spec=spec, nonce="final")["id"]
        return True

    def has_played_final(self):
        return Head.model_validate_json(self.world.database.pages[self.final, 0, 0].json).status == "finished"

    def retire(self):
        self.fleet.retire()
        for player in self._house:
            player.retire()

    def _is_open(self):
        world = self.world
        return all(world.with_role(role) for role in ("matchmaker", "gateway")) and world.matchmaker.node.ready

    def _plan(self):
        shape = self._shape
        for name in self.names:
            self._at(0, self._submit, name, shape.choice(SOUND))
            for _ in range(shape.randint(0, 3)):
                text = f"{shape.choice(_PROGRAMS)} {shape.randint(1, 2)}"
                self._at(shape.uniform(0, _ACTIVE_S), self._submit, name, text)
            if shape.random() < 0.3:
                self._at(shape.uniform(0, _ACTIVE_S), self._challenge, name, shape.choice(self.names))

    def _at(self, delay_s, action, *arguments):
        self._pending += 1
        self.world.later(delay_s, action, *arguments)

    def _submit(self, name, text):
        self.sent[upload := f"upload-{len(self.sent)}"] = text
        queries = submission_queries(ARENA, name, text, upload)
        self._send(name, queries, 0, lambda answer: self.acknowledged.append((name, answer["version"], text)))

    def _challenge(self, name, opponent):
        challenge = {"arena": ARENA, "name": name, "opponent": opponent, "nonce": f"challenge-{name}"}
        self._send(name, [("arena.challenge", challenge)], 0, lambda _: None)

    def _send(self, name, queries, index, on_answer):
        """One after another. As the web port does, it goes back to the first part if the hall was away."""

        def on_reply(reply):
            if not isinstance(reply, HallError):
                if index + 1 < len(queries):
                    self._send(name, queries, index + 1, on_answer)
                    return
                on_answer(reply)
            elif reply.code == "unavailable":
                self.world.later(RETRY_S, self._send, name, queries, min(index, 1), on_answer)
                return
            else:
                assert reply.code in ("conflict", "forbidden", "bad_request"), reply
            self._pending -= 1

        request(self.world, _token_of(name), *queries[index], on_reply)


def _token_of(name):
    return f"the token of {name}"
