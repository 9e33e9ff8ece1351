"""A runner for the hall on a fake clock (`tests.system.simulation.world`), whose programs are functions.

It fetches each version's files as a real runner does. The first word of their `bot.py` names the program: a key of
`PROGRAMS`, or `broken` (it does not build), `absent` (it never logs in) or `foreign` (no runner has its compiler).
It vouches for every game in which its own connections held, so the rest of blaming nobody is left to the hall.
"""

import io
import json
import zipfile
from base64 import b64decode, b64encode

from gamehall_proto.arena.archive import pack
from gamehall_proto.arena.files import File
from gamehall_proto.arena.jobs import Assignment
from gamehall_proto.errors import HallError
from gamehall_proto.names import random_player
from gamehall_proto.tokens import house_token
from tests.system.simulation.world import RUNNER_TOKEN, SECRET, Connection

ANSWER_TIMEOUT_S = 5
RETRY_S = 0.3
BUILD_S = 0.2


class Crash(Exception):
    """Raised by a program."""


def _crash(_state, _random):
    raise Crash


def _crash_at_times(state, random):
    if random.random() < 0.1:
        raise Crash
    return random.choice(state["legal"])


PROGRAMS = {
    "random": lambda state, random: random.choice(state["legal"]),
    "first": lambda state, _random: state["legal"][0],
    "last": lambda state, _random: state["legal"][-1],
    "crasher": _crash,
    "flaky": _crash_at_times,
    "sleeper": lambda _state, _random: None,
}
"""Each is given a `state` event, and returns an action, or `None` to say nothing."""


def source_of(text):
    """The `Archive` of a program. Words after the first, as in `random 2`, make other versions of it."""
    return pack({"bot.py": File(text.encode())})


def submission_queries(arena, name, text, upload):
    """What the web port asks for one submission, each as a topic and its arguments."""
    archive, about = source_of(text), {"arena": arena, "name": name, "upload": upload}
    return [
        ("arena.check_submission", about),
        ("arena.submission_part", {**about, "part": 0, "data": b64encode(archive.data).decode()}),
        ("arena.submit", {**about, "digest": archive.digest, "parts": 1}),
    ]


def request(world, token, topic, arguments, on_reply):
    """As over HTTP, at any gateway: one reply, which is `unavailable` if the answer does not come."""
    unanswered = [on_reply]

    def reply(result):
        if unanswered:
            unanswered.pop()(result)

    if gateways := world.with_role("gateway"):
        arguments, gateway = {"admin_token": token, **arguments}, world.random.choice(gateways)
        world.send_query(topic, arguments, lambda result: world.later(0, reply, result), gateway)
    world.later(ANSWER_TIMEOUT_S if gateways else RETRY_S, reply, _no_answer())


def _no_answer():
    return HallError("unavailable", "the hall does not answer")


def seat_house(world, kind="tictactoe", count=4, name=None, program=PROGRAMS["random"]):
    """Have a house player on so many connections, by default the game's random one."""
    return [HousePlayer(world, name or random_player(kind), kind, program) for _ in range(count)]


class _Client:
    """A player on the JSON protocol."""

    def __init__(self, world, program, defer):
        self.world = world
        self.program = program
        self.connection = None
        self._defer = defer

    def dial(self, **login):
        if not (gateways := self.world.with_role("gateway")):
            self.world.later(RETRY_S, self._defer, self.lost)
            return
        self.connection = Connection(self.world.random.choice(gateways), "json_lines", lambda: self._defer(self._read))
        self.send("hello", version=1)
        self.send("login", **login)

    def send(self, command, **arguments):
        self.connection.send(json.dumps({"id": command, "do": command, **arguments}).encode() + b"\n")

    def hang_up(self):
        if self.connection:
            self.connection.disconnect()
        self.connection = None

    def _read(self):
        connection = self.connection
        while connection and connection is self.connection and b"\n" in connection.unread:
            line, connection.unread = connection.unread.split(b"\n", 1)
            self.handle(json.loads(line))
        if connection and connection is self.connection and connection.closed:
            self.hang_up()
            self.lost()

    def handle(self, message):
        if message.get("id") == "login" and not message["ok"]:
            self.hang_up()
            self.lost()
        elif message.get("your_turn") and (action := self.program(message, self.world.random)) is not None:
            self.send("move", game=message["game"], position=message["position"], action=action)


class HousePlayer(_Client):
    def __init__(self, world, name, kind, program):
        super().__init__(world, program, lambda action: action())
        self._login = {"name": name, "token": house_token(SECRET), "games": [kind]}
        self._is_retired = False
        self._come()

    def retire(self):
        self._is_retired = True
        self.hang_up()

    def lost(self):
        self.world.later(RETRY_S, self._come)

    def _come(self):
        if not self._is_retired:
            self.dial(**self._login)


class _Seat(_Client):
    def __init__(self, runner, task, name, program):
        super().__init__(runner.world, program, runner.defer)
        self.task = task
        self.name = name
        self.fault = ""
        self.has_started = False

    def handle(self, message):
        self.has_started |= message.get("event") == "start"
        if message.get("your_turn") and (think_s := self.task.runner.think_s):
            self.task.runner.later(self.world.random.uniform(0, think_s), self._handle_now, message)
        else:
            self._handle_now(message)

    def _handle_now(self, message):
        if not self.connection:
            return
        try:
            super().handle(message)
        except Crash:
            self.fault = "exited with status 1"
            self.hang_up()

    def lost(self):
        if not self.has_started:
            self.task.give_back("a program could not log in")

    def run_report(self):
        log = f"the log of {self.name}"
        return {"name": self.name, "cpu_ms": 1, "peak_memory_bytes": 1 << 20, "fault": self.fault, "log": log}


class _Task:
    """One job at its runner."""

    def __init__(self, runner, job):
        self.runner = runner
        self.job = job
        self.seats = {}
        self.outcome = None
        self.programs = (
            {index: seat.program for index, seat in enumerate(job.seats) if seat.program}
            if job.kind == "game"
            else {0: job.program}
        )

    @property
    def is_open(self):
        return self.runner.tasks.get(self.job.id) is self and self.outcome is None

    def prepare(self):
        """Fetch and build the programs that the runner does not have, one by one."""

        def on_source(reply):
            if isinstance(reply, HallError):
                self.give_back(str(reply))
            else:
                text = zipfile.ZipFile(io.BytesIO(b64decode(reply["data"]))).read("bot.py").decode()
                runner.built[missing.digest] = text.split()[0]
                runner.later(runner.build_s, self.prepare)

        runner = self.runner
        if not self.is_open:
            return
        if missing := next((each for each in self.programs.values() if each.digest not in runner.built), None):
            runner.query("runner.source", on_source, job=self.job.id, version=missing.version)
            return
        words = {index: runner.built[each.digest] for index, each in self.programs.items()}
        if foreign := [self.programs[index].version for index, word in words.items() if word in runner.lacks]:
            self.give_back("this runner has no compiler for it", cannot_run=foreign)
        else:
            getattr(self, f"_do_{self.job.kind}")(words)

    def _do_build(self, words):
        problem = "does not compile" if words[0] == "broken" else ""
        self.report(kind="built", problem=problem, log=f"the build of {words[0]}")

    def _do_checks(self, words):
        verdict = {"outcome": "survives"}
        if words[0] in ("crasher", "sleeper", "absent"):
            verdict = {"outcome": "fails", "why": "It fails again."}
        self.report(kind="checked", results=[{"game": check.game, **verdict} for check in self.job.checks])

    def _do_game(self, words):
        for index, word in words.items():
            self.seats[index] = _Seat(self.runner, self, self.job.seats[index].name, self.runner.programs.get(word))
        if absent := [index for index, seat in self.seats.items() if not seat.program]:
            for index in absent:
                self.seats[index].fault = "exited with status 1"
            self._report_game(absent)
            return
        for index, seat in self.seats.items():
            seat.dial(name=seat.name, token=self.job.seats[index].token, games=[self.job.game])

    def follow(self, progress):
        if progress.is_over:
            self._report_game([])

    def _report_game(self, absent):
        self.report(kind="played", runs=[seat.run_report() for seat in self.seats.values()], absent=absent)

    def give_back(self, why, cannot_run=()):
        self.report(kind="given_back", why=why, cannot_run=cannot_run)

    def report(self, **outcome):
        if self.is_open:
            self.outcome = outcome
            self.end_programs()
            self._send_report()

    def _send_report(self):
        def on_reply(reply):
            if not isinstance(reply, HallError):
                self.runner.reports.append((self.job, self.outcome, reply["counted"]))
            elif reply.code != "bad_token":
                assert reply.code == "unavailable", reply
                self.runner.later(RETRY_S, self._send_report)

        self.runner.query("runner.report", on_reply, job=self.job.id, outcome=self.outcome)

    def end_programs(self):
        for seat in self.seats.values():
            seat.hang_up()


class FakeRunner:
    def __init__(
        self,
        world,
        slots=2,
        token=RUNNER_TOKEN,
        programs=PROGRAMS,
        lacks=("foreign",),
        build_s=BUILD_S,
        think_s=0,
        match=0,
    ):
        """It cannot run the programs that it `lacks`. The others take up to `think_s` for a move."""
        self.world = world
        self.name = f"runner-{next(world.serials)}"
        self.slots = slots
        self.token = token
        self.programs = programs
        self.lacks = lacks
        self.build_s = build_s
        self.think_s = think_s
        self.match = match
        self.alive = True
        self.tasks = {}
        """By the id of the job."""
        self.built = {}
        self.jobs = []
        """All that it was given."""
        self.reports = []
        """Those that were answered: the job, the outcome, and whether it counted."""
        self._revision = 0
        self._backlog = None
        self._is_cut_off = False
        self._ask()

    def stop(self):
        """Finish the jobs that it holds, and leave."""
        self.slots = 0

    def kill(self):
        self.alive = False
        for task in self.tasks.values():
            task.end_programs()

    def freeze(self):
        """With its programs."""
        self._backlog = self._backlog or []

    def thaw(self):
        backlog, self._backlog = self._backlog or [], None
        for action in backlog:
            self.defer(*action)

    def cut_off(self):
        """Its connections break, and no request gets through."""
        self._is_cut_off = True
        for task in list(self.tasks.values()):
            if task.seats:
                self.defer(task.give_back, "its connections broke")

    def reconnect(self):
        self._is_cut_off = False

    def defer(self, action, *arguments):
        """Do it now, or when the runner thaws."""
        if self._backlog is not None:
            self._backlog.append((action, *arguments))
        elif self.alive:
            action(*arguments)

    def later(self, delay_s, action, *arguments):
        self.world.later(delay_s, self.defer, action, *arguments)

    def query(self, topic, on_reply, **arguments):
        def reply(result):
            self.defer(on_reply, _no_answer() if self._is_cut_off else result)

        if self._is_cut_off:
            self.later(RETRY_S, on_reply, _no_answer())
        else:
            request(self.world, self.token, topic, {"runner": self.name, **arguments}, reply)

    def _ask(self):
        slots = self.slots

        def on_reply(reply):
            if not isinstance(reply, HallError):
                self._take(Assignment.model_validate(reply))
                if slots or self.tasks:
                    self._ask()
                else:
                    self.alive = False
            elif reply.code == "bad_token":
                self.kill()
            else:
                self.later(RETRY_S, self._ask)

        self.query(
            "runner.work", on_reply, slots=slots, held=list(self.tasks), revision=self._revision, match=self.match
        )

    def _take(self, assignment):
        self._revision = assignment.revision
        progress = {each.job: each for each in assignment.progress}
        for job in [job for job in self.tasks if job not in progress]:
            self.tasks.pop(job).end_programs()
        for job in assignment.new:
            self.jobs.append(job)
            self.tasks[job.id] = task = _Task(self, job)
            task.prepare()
        for job, task in self.tasks.items():
            task.follow(progress[job])
