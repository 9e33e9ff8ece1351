"""An arena in the hall on a fake clock (`tests.system.simulation.world`), as its organiser and its entrants use it."""

from contextlib import contextmanager
from datetime import timedelta
from itertools import count

import pytest

from gamehall_proto.arena.results import PlayedGame
from gamehall_proto.arena.views import ArenaReport, Grades, OwnReport
from gamehall_proto.errors import HallError
from gamehall_proto.tokens import hash_token
from tests.support.fake_runner import FakeRunner, seat_house, submission_queries
from tests.system.simulation.world import ADMIN_TOKEN, World

_uploads = count(1)


def token_of(name):
    return f"{name}-{'0' * 32}"


def register(world, *names):
    world.organise("players.register", hashes={name: hash_token(token_of(name)) for name in names})


@contextmanager
def refused(code, words):
    with pytest.raises(HallError, match=words) as raised:
        yield
    assert raised.value.code == code


def run_until(world, condition, within_s=120):
    give_up_at = world.now + within_s
    while not (result := condition()):
        assert world.now < give_up_at, "it did not happen"
        world.run(0.1)
    return result


def arena_hall(game="tictactoe", **settings):
    """A world whose `house` has the game's random player."""
    world = World.hall(**settings)
    world.house = seat_house(world, game, count=6)
    world.run(0.2)
    return world


class SimulatedArena:
    def __init__(self, world=None, roster=("ann", "bob"), slots=2, house_marks=(), reference_marks=(), **spec):
        """With `slots`, it gets a `runner`."""
        spec = {"game": "tictactoe", "games": 4, "games_per_mark": 4, **spec}
        self.world = world = world or arena_hall(spec["game"])
        self.marks = {*house_marks, *reference_marks}
        register(world, *roster)
        self.created = world.organise(
            "arena.create", spec=spec, roster=roster, house_marks=house_marks, reference_marks=reference_marks
        )
        self.id = self.created["id"]
        self.runner = FakeRunner(world, slots) if slots else None

    def organise(self, topic, **arguments):
        return self.world.organise(topic, arena=self.id, **arguments)

    def ask(self, name, topic, **arguments):
        """As that entrant, or as the organiser for a fixed mark."""
        return self.world.ask(self._token(name), topic, arena=self.id, name=name, **arguments)

    def submit(self, name, text, upload=None, **more):
        """`text` is a program of `fake_runner`. Returns the answer to the last query, which gets `more`."""
        *first, (last, arguments) = submission_queries(self.id, name, text, upload or f"upload-{next(_uploads):020}")
        for topic, theirs in first:
            self.world.ask(self._token(name), topic, **theirs)
        return self.world.ask(self._token(name), last, **arguments, **more)

    def hand_in(self, name, text):
        """Submit, and return the version's report once it is accepted or has failed."""
        number = self.submit(name, text)["version"]
        self.until(lambda: self.version(name, number).status in ("accepted", "failed"))
        return self.version(name, number)

    def report(self):
        return ArenaReport.model_validate(self.world.ask("", "arena", arena=self.id))

    def own(self, name):
        return OwnReport.model_validate(self.ask(name, "arena.own"))

    def version(self, name, number):
        return self.own(name).versions[-number]

    def grades(self):
        return Grades.model_validate(self.organise("arena.grades"))

    def games(self, purpose=None):
        """Those in the database, in the order of their storing."""
        stored = (each for each in self.world.database.arena_games.values() if each.arena == self.id)
        games = (PlayedGame.model_validate_json(each.json) for each in stored)
        return [game for game in games if purpose in (None, game.purpose)]

    def until(self, condition, within_s=120):
        return run_until(self.world, condition, within_s)

    def settle(self):
        return self.until(lambda: (report := self.report()).is_settled and report)

    def in_hours(self, hours):
        return (self.world.clock() + timedelta(hours=hours)).isoformat()

    def skip(self, hours):
        """Only the wall clock moves."""
        self.world.began_at += timedelta(hours=hours)

    def restart(self):
        """Crash the matchmaker, and start another."""
        self.world.matchmaker.kill()
        matchmaker = self.world.start_matchmaker().node
        self.until(lambda: matchmaker.ready)

    def _token(self, name):
        return ADMIN_TOKEN if name in self.marks else token_of(name)
