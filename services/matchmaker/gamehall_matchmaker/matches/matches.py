"""The hall's matches together: it gives each a scheduler, and offers their games to the runners."""

from gamehall_competitions.tournament import Tournament
from gamehall_matchmaker.games.catalog import Catalog, Terms
from gamehall_matchmaker.matches.programs import Programs
from gamehall_matchmaker.matches.rules import check_suits_game
from gamehall_matchmaker.matches.scheduler import MatchScheduler
from gamehall_matchmaker.runners.runners import Runners
from gamehall_matchmaker.runners.work import Taker, Work
from gamehall_matchmaker.tournaments.busy_players import BusyPlayers
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_matchmaker.tournaments.manager import TournamentManager
from gamehall_proto.match.terms import MatchTerms


class Matches:
    def __init__(self, hall: Hall, catalog: Catalog, tournaments: TournamentManager, runners: Runners) -> None:
        self._hall = hall
        self._catalog = catalog
        self._tournaments = tournaments
        self._runners = runners
        self._served = 0
        """The match that last had a pair handed out. They take turns."""
        runners.add_source(self, has_matches=True)

    def check(self, terms: MatchTerms, kind: str) -> None:
        check_suits_game(terms, kind, self._catalog.rules[kind])

    def scheduler(self, tournament: Tournament, terms: Terms, busy_players: BusyPlayers) -> MatchScheduler:
        self._runners.ensure_local_token()
        return MatchScheduler(self._hall, self._catalog, self._runners, tournament, terms, busy_players)

    def erase_programs(self, tournament: Tournament) -> None:
        Programs(self._hall.write_queue, tournament).erase()

    def next_work(self, runner: Taker) -> Work | None:
        for number, match in sorted(self._unfinished().items(), key=lambda item: item[0] <= self._served):
            if runner.serves(match.tournament.head) and (game := match.next_game(runner)):
                self._served = number
                return game
        return None

    def game_ended(self, game: int) -> None:
        for match in self._unfinished().values():
            match.game_ended(game)

    def _unfinished(self) -> dict[int, MatchScheduler]:
        schedulers = self._tournaments.schedulers
        return {number: each for number, each in schedulers.items() if isinstance(each, MatchScheduler)}
