"""One attempt at a pair of games, from when a runner gets it until it is counted or given up."""

from collections.abc import Mapping
from typing import Protocol

from gamehall_competitions.match.counting import CountedGame
from gamehall_competitions.match.schedule import terms_and_tally
from gamehall_competitions.points import points_for
from gamehall_games.game import ADJUDICATION
from gamehall_matchmaker.games.catalog import Terms
from gamehall_matchmaker.pairing.offers import OpenOffer
from gamehall_matchmaker.runners.failures import failure_of
from gamehall_matchmaker.runners.work import GameWork
from gamehall_proto.arena.jobs import GameJob, JobProgram, JobSeat, Played
from gamehall_proto.endings import describe, forfeits_of
from gamehall_proto.journal_pb2 import Ending, Forfeit
from gamehall_proto.match.tally import Cause
from gamehall_proto.places import places_of, scores_of
from gamehall_proto.runs import RunReport
from gamehall_proto.tournament import Bout, Head, Match


class Owner(Protocol):
    def start_game(self, game: "PairGame", offers: Mapping[int, OpenOffer]) -> int: ...

    def finish_game(self, game: "PairGame", ending: Ending | None, played: Played) -> None: ...

    def drop_game(self, game: "PairGame", ending: Ending | None, why: str) -> None: ...


class Pair:
    def __init__(self, owner: Owner, head: Head, number: int, players: tuple[int, int], opening: Terms) -> None:
        self.number = number
        """From 0."""
        self.opening = opening
        self.page = Match(round=number + 1, board=1, slots=players, bouts=[Bout(), Bout()])
        """It is stored only if the pair is counted."""
        self.games = [PairGame(owner, head, self, index) for index in range(2)]
        self.games[0].sequel = self.games[1]

    @property
    def results(self) -> list[CountedGame]:
        """Of the games that a runner has vouched for."""
        return [game.result for game in self.games if game.result]


class PairGame(GameWork):
    def __init__(self, owner: Owner, head: Head, pair: Pair, index: int) -> None:
        self._owner = owner
        self.pair, self.index, self.bout = pair, index, pair.page.bouts[index]
        self.seated = self.bout.entrants = pair.page.seated(index)
        terms = terms_and_tally(head)[0]
        self.houses = {seat: house for seat, each in enumerate(self.seated) if (house := terms.players[each].house)}
        seats = [_job_seat(head, player) for player in self.seated]
        self.job = GameJob(match=head.id, game=head.spec.game, limits=terms.program_limits, seats=seats)
        self.result: CountedGame | None = None

    def start(self, offers: Mapping[int, OpenOffer]) -> int:
        return self._owner.start_game(self, offers)

    def done(self, game: int, ending: Ending | None, played: Played) -> None:
        self._owner.finish_game(self, ending, played)

    def undone(self, game: int, ending: Ending | None, why: str) -> None:
        self._owner.drop_game(self, ending, why)

    def enter(self, ending: Ending, played: Played) -> None:
        names = [seat.name for seat in self.job.seats]
        forfeits, runs = {each.seat: each for each in forfeits_of(ending)}, {run.name: run for run in played.runs}
        bout = self.bout
        bout.points, bout.reason = points_for(places_of(ending, 2)), describe(ending, names)
        bout.forfeits = {self.seated[seat]: forfeit.reason for seat, forfeit in forfeits.items()}
        bout.scores = tuple(None if seat in forfeits else each for seat, each in enumerate(scores_of(ending) or ()))
        causes = {seat: _cause_of(forfeit, runs.get(names[seat])) for seat, forfeit in forfeits.items()}
        # The first player of the meeting has seat 0 in the first game, and seat 1 in the second.
        self.result = CountedGame(
            points=bout.points[self.index],
            play=str(ending.digest or ""),
            forfeits=(causes.get(self.index), causes.get(1 - self.index)),
            is_adjudicated=ending.reason == ADJUDICATION,
        )


def _job_seat(head: Head, place: int) -> JobSeat:
    name, player = head.entrants[place].name, terms_and_tally(head)[0].players[place]
    if player.house:
        return JobSeat(name=name)
    program = JobProgram(name=name, version=place + 1, digest=player.digest)
    return JobSeat(name=name, program=program, options=player.options, search=player.limits)


def _cause_of(forfeit: Forfeit, run: RunReport | None) -> Cause | None:
    if run and run.broken_limit:
        return "limit"
    if forfeit.reason in ("disconnected", "dropped", "quit") and not (run and run.fault):
        return "disconnected"
    return failure_of(forfeit, run)
