"""A match inside the simulation, with runners that fail."""

from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.tournament import Head
from tests.support.matches import SimulatedMatch
from tests.system.simulation.fleet import Fleet
from tests.system.simulation.season import SOUND


class LongMatch(SimulatedMatch):
    def __init__(self, world, shape, faults):
        programs = {name: f"{shape.choice(SOUND)} {name}" for name in "abc"[: shape.randint(2, 3)]}
        feeding = {"concurrency": shape.randint(1, 3)}
        super().__init__(world, programs, 0, feeding, games=2 * shape.randint(2, 6), options={"move_timeout_s": 5})
        self.fleet = Fleet(world, shape.randint(1, 2), faults)

    def head(self):
        return Head.model_validate_json(self.world.database.pages[self.id, 0, 0].json)

    def is_over(self):
        return bool(self.feeder.told) and self.feeder.told[-1].status == "finished" and not self.fleet.pending

    def check(self):
        """Every pair is counted once, from two games that are on record, and no sound program is blamed."""
        head, pairs = self.head(), self.pairs()
        assert [pair.round for pair in pairs] == list(range(1, head.rounds + 1))
        told = [progress.tally.pairs for progress in self.feeder.told]
        assert told == sorted(told), "the match took back a pair that it had shown"
        assert self.feeder.told[-1].tally == head.tally
        for meeting in head.tally.meetings:
            points = [pair.points()[0] for pair in pairs if pair.slots == meeting.players]
            assert meeting.pentanomial == tuple(points.count(halves / 2) for halves in range(5))
            assert meeting.forfeits == ({}, {}), "a sound program was blamed"
        for pair in pairs:
            results = [self.world.database.results[bout.game] for bout in pair.bouts]
            first, second = (Opening.FromString(result.entries[0]) for result in results)
            assert (first.seed, first.round) == (second.seed, second.round) and first.round == pair.round
            for bout, result in zip(pair.bouts, results, strict=True):
                winners = [seat for seat, points in enumerate(bout.points) if points == 1]
                assert list(Ending.FromString(result.ending).winners) == winners
