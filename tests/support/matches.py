"""A match in the hall on a fake clock (`tests.system.simulation.world`), with a stand-in for `gamehall match`."""

from base64 import b64encode

from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.match.progress import MatchProgress
from gamehall_proto.tournament import Match, Report
from tests.support.arenas import run_until
from tests.support.fake_runner import RETRY_S, FakeRunner, request, source_of
from tests.system.simulation.world import ADMIN_TOKEN, World


def match_spec(programs, game="tictactoe", games=8, terms=None, limits=None, **spec):
    """`programs` has a program of `fake_runner` for each name, or `house NAME`."""
    players = [
        {"house": text.split()[1]} if text.startswith("house ") else {"digest": source_of(text).digest}
        for text in programs.values()
    ]
    for player, its_limits in zip(players, limits or (), strict=False):
        player["limits"] = its_limits
    match = {"players": players, "games": games, **(terms or {})}
    return {"game": game, "roster": list(programs), "match": match, **spec}


class Feeder:
    """Sends what the match wants until it is stopped, and keeps every answer."""

    def __init__(self, world, number, texts, concurrency=2, opening=lambda _number: {}):
        self.world, self.number, self.concurrency, self._opening = world, number, concurrency, opening
        self._sources = {source.digest: source.data for source in map(source_of, texts)}
        self.told = []
        self.is_stopped = False
        self._feed()

    def _feed(self, **arguments):
        self._send("match.feed", self._on_progress, concurrency=self.concurrency, **arguments)

    def _on_progress(self, answer):
        self.told.append(progress := MatchProgress.model_validate(answer))
        if progress.programs_wanted:
            data = b64encode(self._sources[digest := progress.programs_wanted[0]]).decode()
            self._send("match.program", lambda _: self._feed(), digest=digest, part=0, parts=1, data=data)
        elif progress.status not in ("finished", "cancelled"):
            numbers = range(progress.next_opening, progress.next_opening + progress.openings_wanted)
            self._feed(revision=progress.revision, first=numbers.start, openings=list(map(self._opening, numbers)))

    def _send(self, topic, on_answer, **arguments):
        def on_reply(reply):
            if isinstance(reply, HallError):
                assert reply.code == "unavailable", reply
                self.world.later(RETRY_S, self._feed)
            else:
                on_answer(reply)

        if not self.is_stopped:
            request(self.world, ADMIN_TOKEN, topic, {"tournament": self.number, **arguments}, on_reply)


def counted_pairs(world, number):
    pages = sorted(world.database.pages.items())
    return [Match.model_validate_json(page.json) for (its, round_, _), page in pages if its == number and round_]


class SimulatedMatch:
    def __init__(self, world=None, programs=None, slots=4, feeding=None, **spec):
        """It is started and fed. With `slots`, it gets a `runner`. `feeding` has arguments for its `Feeder`."""
        self.world = world = world or World.hall()
        self.programs = programs or {"new": "random 2", "old": "random 1"}
        self.is_local = spec.get("terms", {}).get("is_local", False)
        self.id = world.organise("tournament.create", spec=match_spec(self.programs, **spec))["id"]
        self.organise("tournament.start")
        self.feed(**feeding or {})
        self.runner = self.add_runner(slots) if slots else None

    def feed(self, **arguments):
        self.feeder = Feeder(self.world, self.id, self.programs.values(), **arguments)

    def add_runner(self, slots=4, **arguments):
        runner = FakeRunner(self.world, slots, match=self.id if self.is_local else 0, **arguments)
        if self.is_local:
            runner.built = {source_of(text).digest: text.split()[0] for text in self.programs.values()}
        return runner

    def organise(self, topic, **arguments):
        return self.world.organise(topic, tournament=self.id, **arguments)

    def report(self):
        return Report.model_validate(self.world.ask("", "tournament", tournament=self.id))

    def until(self, condition, within_s=120):
        """Returns the first progress from now on that meets the condition."""
        since = len(self.feeder.told)
        return run_until(self.world, lambda: next(filter(condition, self.feeder.told[since:]), None), within_s)

    def finish(self):
        return self.until(lambda progress: progress.status == "finished")

    def pairs(self):
        return counted_pairs(self.world, self.id)

    def openings(self):
        """Entry 0 of each game of each counted pair."""
        results = self.world.database.results
        return [[Opening.FromString(results[bout.game].entries[0]) for bout in pair.bouts] for pair in self.pairs()]
