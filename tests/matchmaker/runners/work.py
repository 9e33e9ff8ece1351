"""Work for runners that belongs to no arena, and a runner that a test drives by hand."""

from gamehall_matchmaker.runners.work import BuildWork, CannotStart, ChecksWork, GameWork
from gamehall_proto.arena.jobs import BuildJob, CheckedGame, ChecksJob, GameJob, JobProgram, JobSeat
from gamehall_proto.arena.spec import ProgramLimits
from gamehall_proto.journal_pb2 import Opening
from tests.support.fake_runner import source_of
from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import RUNNER_TOKEN

ARENA = 1


class Source:
    """It hands out again whatever is undone, unless told not to."""

    def __init__(self, world, *, repeats=True):
        self.world = world
        self.node = world.matchmaker.node
        self.repeats = repeats
        self.queue = []
        self.done = []
        self.undone = []
        self.node.runners.add_source(self)

    def next_work(self, runner):
        can_run = runner.can_run
        for work in self.queue:
            if all(can_run(ARENA, program.version) for program in work.programs):
                self.queue.remove(work)
                return work
        return None

    def program(self, text, name="ann"):
        version, archive = len(self.world.database.arena_files) + 1, source_of(text)
        self.world.database.arena_files[ARENA, version, "source"] = [archive.data]
        return JobProgram(name=name, version=version, digest=archive.digest)

    def build(self, text="random"):
        return self._add(_Build, BuildJob, [program := self.program(text)], program=program)

    def checks(self, text, *games):
        checks = [CheckedGame(game=game, seat=0) for game in games]
        return self._add(_Checks, ChecksJob, [program := self.program(text)], program=program, checks=checks)

    def game(self, first="random", second="random", kind="tictactoe", **options):
        programs = [self.program(first, "ann"), self.program(second, "bob")]
        seats = [JobSeat(name=program.name, program=program) for program in programs]
        work = self._add(_Game, GameJob, programs, kind, seats=seats)
        work.terms = self.node.catalog.terms(kind, options)
        return work

    def _add(self, work_type, job_type, programs, kind="tictactoe", **fields):
        work = work_type()
        work.source, work.programs = self, programs
        work.job = job_type(arena=ARENA, game=kind, limits=ProgramLimits(), **fields)
        self.queue.append(work)
        return work


class _Noting:
    def done(self, *outcome):
        self.source.done.append(outcome)

    def undone(self, *how):
        self.source.undone.append(how[:-1])
        if self.source.repeats:
            self.source.queue.append(self)


class _Build(_Noting, BuildWork):
    pass


class _Checks(_Noting, ChecksWork):
    pass


class _Game(_Noting, GameWork):
    def start(self, offers):
        hall_offers = self.source.node.offers
        for seat, offer in offers.items():
            if objection := hall_offers.objection(offer, self.terms):
                raise CannotStart(objection, seat)
        return hall_offers.start(self.terms, list(offers.values()), fixture=Opening(arena=ARENA))


class HandRunner:
    """It keeps asking for work while it `is_alive`, and does nothing else by itself."""

    def __init__(self, world, name="by-hand", token=RUNNER_TOKEN, slots=1):
        self.world, self.name, self.token, self.slots = world, name, token, slots
        self.is_alive = True
        self.answers = []
        self.jobs = {}
        self._ask()
        world.run(0.05)

    @property
    def job(self):
        """The latest that it was given."""
        return list(self.jobs.values())[-1]

    @property
    def progress(self):
        return self.answers[-1]["progress"]

    def query(self, topic, **arguments):
        return self.world.ask(self.token, topic, runner=self.name, **arguments)

    def report(self, job=None, **outcome):
        """Returns a list, in which the reply will be."""
        arguments = {"admin_token": self.token, "runner": self.name, "job": job or self.job["id"], "outcome": outcome}
        self.world.send_query("runner.report", arguments, (replies := []).append)
        self.world.run(0.1)
        return replies

    def report_game(self, job=None, **changes):
        runs = [{"name": name, "cpu_ms": 0, "peak_memory_bytes": 0} for name in ("ann", "bob")]
        return self.report(job, **{"kind": "played", "runs": runs, **changes})

    def log_in(self, seat, gateway=0, **arguments):
        seat = self.job["seats"][seat]
        return JsonClient.login(self.world, seat["name"], gateway, token=seat["token"], **arguments)

    def _ask(self):
        if self.is_alive:
            revision = self.answers[-1]["revision"] if self.answers and isinstance(self.answers[-1], dict) else 0
            arguments = {"runner": self.name, "slots": self.slots, "held": list(self.jobs), "revision": revision}
            self.world.send_query("runner.work", {"admin_token": self.token, **arguments}, self._on_reply)

    def _on_reply(self, reply):
        self.answers.append(reply)
        if isinstance(reply, dict):
            self.jobs |= {job["id"]: job for job in reply["new"]}
            self.world.later(0, self._ask)
