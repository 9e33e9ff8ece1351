"""Creates the hall's finals, and offers their games to the runners."""

from functools import partial

from gamehall_competitions.tournament import Tournament
from gamehall_games.game import Json
from gamehall_matchmaker.arenas import reports
from gamehall_matchmaker.arenas.finals.field import check_ladder_is_final, finalists, spec_for
from gamehall_matchmaker.arenas.finals.scheduler import FinalScheduler
from gamehall_matchmaker.arenas.manager import ArenaManager
from gamehall_matchmaker.games.catalog import Terms
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_matchmaker.runners.runners import Runners
from gamehall_matchmaker.runners.work import Taker, Work
from gamehall_matchmaker.tournaments.busy_players import BusyPlayers
from gamehall_matchmaker.tournaments.manager import TournamentManager
from gamehall_matchmaker.tournaments.queries import TournamentQueries
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of
from gamehall_proto.queries.arenas import CreateFinal
from gamehall_proto.tournament import Head


class Finals:
    def __init__(
        self, arenas: ArenaManager, tournaments: TournamentManager, queries: TournamentQueries, runners: Runners
    ) -> None:
        self._arenas = arenas
        self._tournaments = tournaments
        self._queries = queries
        self._runners = runners
        self._served = 0
        """The final that last had a game handed out. They take turns."""
        runners.add_source(self)

    def create(self, asker: Asker, request: CreateFinal) -> Json:
        self._arenas.hall.write_queue.check()
        if not (final := self._tournaments.created_by(request.nonce)):
            ladder = self._arenas.scheduler(request.arena)
            check_ladder_is_final(ladder.arena, grades := reports.grades(ladder), early=request.early)
            versions = finalists(grades, request.top, self._arenas.entropy)
            spec = spec_for(ladder.arena, request.spec, list(versions))
            final = self._tournaments.start_final(spec, request.nonce, request.arena, versions)
        estimate = self._tournaments.estimate(final.head.spec).model_copy(update={"waits_s": 0})
        return self._queries.when_stored(asker, final, estimate=estimate)

    def next_work(self, runner: Taker) -> Work | None:
        finals = {
            number: each for number, each in self._tournaments.schedulers.items() if isinstance(each, FinalScheduler)
        }
        for number in sorted(finals, key=lambda number: number <= self._served):
            if game := finals[number].next_game(runner.can_run):
                self._served = number
                return game
        return None

    def scheduler(self, tournament: Tournament, terms: Terms, busy_players: BusyPlayers) -> FinalScheduler:
        find_arena, save = partial(self._arenas.arena, tournament.head.arena), self._tournaments.store.save
        return FinalScheduler(self._arenas.hall, tournament, terms, busy_players, self._runners, find_arena, save)

    def finalist(self, head: Head, name: str) -> tuple[str, int]:
        """One who comes back keeps its version, unless that can no longer play."""
        arena = self._arenas.arena(head.arena)
        if (entrant := arena.entrant(name)).kind != "person":
            raise HallError("conflict", f"{entrant.name} is a fixed mark, and those play in no final")
        if entrant.withdrawn:
            raise HallError("conflict", f"{entrant.name} is withdrawn from arena {arena.id}; admit it there first")
        earlier = [each for each in head.entrants if key_of(each.name) == key_of(name)]
        if earlier and earlier[0].house:
            raise HallError("name_taken", f"{entrant.name} is a default player of tournament {head.id}")
        for version in (*(arena.version(entrant, each.version) for each in earlier), arena.standing(entrant)):
            if version and arena.can_play(version):
                return entrant.name, version.number
        raise HallError("conflict", f"no version of {entrant.name} stands in arena {arena.id}")
