"""The matchmaker node: its parts, the part that gets each message and each query, and the order of a turn."""

import math
from collections.abc import Callable
from random import Random
from typing import Any, Final

from google.protobuf.message import Message

from gamehall_bus.config.settings import Settings
from gamehall_bus.link import Link
from gamehall_bus.network import Network
from gamehall_bus.node import TICK_S, Node
from gamehall_matchmaker.answers.lobby import LobbyAnswers
from gamehall_matchmaker.answers.logins import Logins
from gamehall_matchmaker.answers.operator import OperatorAnswers
from gamehall_matchmaker.answers.profiles import Profiles
from gamehall_matchmaker.answers.program_runs import ProgramRuns
from gamehall_matchmaker.answers.removal import Removal
from gamehall_matchmaker.answers.resumes import Resumes
from gamehall_matchmaker.answers.site import SiteAnswers
from gamehall_matchmaker.answers.status import StatusAnswers
from gamehall_matchmaker.arenas.arena import WallClock
from gamehall_matchmaker.arenas.finals.finals import Finals
from gamehall_matchmaker.arenas.manager import ArenaManager
from gamehall_matchmaker.arenas.queries.routes import arena_routes
from gamehall_matchmaker.cluster.durable_state import DurableState
from gamehall_matchmaker.cluster.nodes import Nodes
from gamehall_matchmaker.games.availability import Availability
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_matchmaker.games.counters import Counters
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.games.unstored_games import UnstoredGames
from gamehall_matchmaker.matches.matches import Matches
from gamehall_matchmaker.matches.queries import MatchQueries
from gamehall_matchmaker.membership import Membership
from gamehall_matchmaker.pairing.challenges import Challenges
from gamehall_matchmaker.pairing.demonstrations import Demonstrations
from gamehall_matchmaker.pairing.limit_checks import LimitChecks
from gamehall_matchmaker.pairing.offers import Offers
from gamehall_matchmaker.pairing.queues import Queues
from gamehall_matchmaker.pairing.tables import Tables
from gamehall_matchmaker.players.accounts import Accounts
from gamehall_matchmaker.players.connection_log import ConnectionLog
from gamehall_matchmaker.players.moderation import Moderation
from gamehall_matchmaker.players.presence import Presence
from gamehall_matchmaker.queries.admin_token import AdminToken
from gamehall_matchmaker.queries.dispatcher import LISTING_WORK, STORING_WORK, Dispatcher, Route
from gamehall_matchmaker.queries.opening_work import opening_work
from gamehall_matchmaker.record.reader_client import ReaderClient
from gamehall_matchmaker.record.write_queue import Store, WriteQueue
from gamehall_matchmaker.runners.jobs import Jobs
from gamehall_matchmaker.runners.local_token import LocalToken
from gamehall_matchmaker.runners.queries import RunnerQueries
from gamehall_matchmaker.runners.runners import Runners
from gamehall_matchmaker.runners.seat_logins import SeatLogins
from gamehall_matchmaker.runners.tokens import RunnerTokens
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_matchmaker.tournaments.manager import TournamentManager
from gamehall_matchmaker.tournaments.queries import TournamentQueries
from gamehall_proto.bus_pb2 import Holding, Leaving, Offer, Reach, Result, Role, Withdrawal
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.lobby_pb2 import Fault, LogAnswer, LoggedIn, Logout, LogRow, Query
from gamehall_proto.queries import arenas, games, hall, matches, pairing, players, record, runners, tournaments
from gamehall_proto.record_pb2 import Memory
from gamehall_proto.status_pb2 import StatusQuery, Vitals

LAST_RESULTS_S: Final = 0.3
"""How long a stopping matchmaker still takes results, from nodes that were told to stop at the same moment.

It does not wait if all have said that they are leaving. Any result that they still hold goes to their spools.
"""
LAST_WRITE_S: Final = 3
"""The least that it waits for the database."""
SAVE_AGAIN_S: Final = 1


class Matchmaker(Node):
    role = Role.MATCHMAKER

    def __init__(
        self,
        name: str,
        network: Network,
        settings: Settings,
        durable_state: DurableState,
        entropy: Random,
        store: Store,
        reader: ReaderClient,
        admin_token: AdminToken,
        local_token: LocalToken,
        clock: WallClock,
    ) -> None:
        super().__init__(name, network, settings)
        # The parts, from the lowest floor up. One reaches a higher floor only through a callback that it is given here.
        self.durable_state = durable_state
        self.nodes = nodes = Nodes()
        self.reader = reader
        self.write_queue = write_queue = WriteQueue(
            self, store, on_loaded=self._on_loaded, on_stored=lambda stored: self.unstored_games.release(stored)
        )

        self.players = present = Presence(
            self, durable_state, on_departure=lambda key: self.queues.release_partner_of(key)
        )
        self.accounts = Accounts(present, write_queue)
        self.moderation = Moderation(self, present, durable_state)
        self.connection_log = ConnectionLog(self, present, is_live=lambda game: game in self.directory.games)

        self.catalog = catalog = Catalog(settings, entropy, durable_state.remember_extra_games(settings.extra_games))
        self.counters = counters = Counters(self)
        self.unstored_games: UnstoredGames = UnstoredGames(self, write_queue)
        self.directory: Directory = Directory(
            self,
            nodes,
            durable_state,
            counters,
            write_queue,
            self.unstored_games,
            on_settled=self._on_settled,
        )
        directory = self.directory
        self.availability = availability = Availability(settings, nodes, counters, write_queue, directory)

        self.offers = offers = Offers(catalog, directory, rate_challenges=settings.record.rate_challenges)
        limit_checks = LimitChecks(self, catalog, present, offers)
        self.tables = Tables(self, durable_state, catalog, offers)
        self.queues: Queues = Queues(
            self,
            catalog,
            present,
            offers,
            self.tables,
            limit_checks,
            entropy,
            divert=lambda offer: self.tournament_manager.divert(offer),
        )
        self.challenges = Challenges(self, catalog, present, offers)
        self.demonstrations = Demonstrations(settings.house, catalog, offers, directory, entropy)

        self.runner_tokens = RunnerTokens(write_queue, local_token, entropy)
        self.seat_logins = seat_logins = SeatLogins(self, durable_state, directory, offers, entropy)
        self.jobs = Jobs(self, durable_state, write_queue, directory, availability, seat_logins)
        self.runners = Runners(self, write_queue, directory, availability, self.runner_tokens, seat_logins, self.jobs)
        self.runner_queries = RunnerQueries(write_queue, reader, self.runner_tokens, self.runners)

        shared = Hall(self, durable_state, write_queue, directory, present, offers, availability)
        self.tournament_manager: TournamentManager = TournamentManager(
            shared,
            catalog,
            self.queues,
            limit_checks,
            entropy,
            finals=lambda: self.finals,
            matches=lambda: self.matches,
        )
        self.tournament_queries = TournamentQueries(shared, self.tournament_manager)
        self.arena_manager = ArenaManager(shared, catalog, self.runners, entropy, clock)
        self.finals: Finals = Finals(self.arena_manager, self.tournament_manager, self.tournament_queries, self.runners)
        self.matches: Matches = Matches(shared, catalog, self.tournament_manager, self.runners)
        self.match_queries = MatchQueries(shared, self.tournament_manager)

        self.logins = Logins(present, directory, seat_logins)
        self.resumes = Resumes(self, present, directory)
        self.lobby = LobbyAnswers(catalog, offers, directory)
        self.site = SiteAnswers(
            catalog, present, offers, directory, self.tournament_manager, self.jobs, write_queue.at_limit
        )
        self.profiles = Profiles(present, write_queue, self.tournament_manager.store, self.arena_manager)
        self.program_runs = ProgramRuns(durable_state, write_queue)
        self.removal = Removal(present, write_queue, self.tournament_manager, self.arena_manager)
        self.operator = OperatorAnswers(directory, write_queue, self.jobs, admin_token)
        self.status = StatusAnswers(
            self,
            durable_state,
            nodes,
            write_queue,
            counters,
            directory,
            availability,
            offers,
            self.runners,
            self.arena_manager,
        )

        self.membership = Membership(
            node=self,
            durable_state=durable_state,
            nodes=nodes,
            write_queue=write_queue,
            players=present,
            moderation=self.moderation,
            connection_log=self.connection_log,
            catalog=catalog,
            counters=counters,
            directory=directory,
            availability=availability,
            offers=offers,
            queues=self.queues,
            runners=self.runners,
            tournament_manager=self.tournament_manager,
        )
        self.dispatcher = Dispatcher(
            self,
            admin_token,
            self._routes(),
            check_owner=present.account_with,
            name_runner_token=self.runner_tokens.name_of,
        )
        self.handlers = self._message_handlers()

        self._rebuilt_at = self._stopping_since = math.inf
        self._save_at = 0.0
        self._was_closed = False

    def _message_handlers(self) -> dict[type[Message], Callable[[Link, Any], None]]:
        return {
            Reach: self.membership.on_reach,
            Leaving: self.membership.on_leaving,
            Vitals: self.counters.on_vitals,
            StatusQuery: self.status.on_query,
            Query: self.dispatcher.on_query,
            LoggedIn: lambda link, each: (self.seat_logins if each.job else self.players).on_logged_in(link, each),
            Logout: lambda link, each: (self.seat_logins if each.job else self.membership).on_logout(link, each),
            LogRow: self.connection_log.on_closed,
            LogAnswer: self.connection_log.on_answer,
            Offer: lambda link, each: (self.seat_logins if each.job else self.queues).on_offer(link, each),
            Withdrawal: self.queues.on_withdrawal,
            Holding: self.directory.on_holding,
            Result: self.directory.on_result,
            Fault: self.tournament_manager.on_fault,
        }

    def _routes(self) -> list[Route[Any]]:
        return [
            Route(hall.Drain, self.operator.drain),
            Route(hall.CheckAdminToken, self.operator.check_admin_token),
            Route(hall.ReplaceAdminToken, self.operator.replace_admin_token),
            Route(players.LogIn, self.logins.log_in),
            Route(players.ListPlayers, self.site.players, LISTING_WORK),
            Route(players.ListAvailablePlayers, self.lobby.who, LISTING_WORK),
            Route(players.RegisterPlayers, self.accounts.register, STORING_WORK),
            Route(players.SetProfiles, self.profiles.store, STORING_WORK),
            Route(players.RemovePlayer, self.arena_manager.deferred.wrap(self.removal.remove), STORING_WORK),
            Route(players.KickPlayer, self.moderation.kick),
            Route(players.MutePlayer, self.moderation.mute),
            Route(players.ListOwnConnections, self.connection_log.show_own, LISTING_WORK),
            Route(players.ListConnections, self.connection_log.show_any, LISTING_WORK),
            Route(games.ListKinds, self.site.kinds, LISTING_WORK),
            Route(games.GetRenderer, self.site.renderer, LISTING_WORK),
            Route(games.GetEmblem, self.site.emblem, LISTING_WORK),
            Route(games.CheckOptions, self.lobby.terms, more_work=opening_work),
            Route(games.ListLobbyGames, self.lobby.games, LISTING_WORK),
            Route(games.ListLiveGames, self.site.live_games, LISTING_WORK),
            Route(games.GetLiveGame, self.site.live_game),
            Route(games.LocateGame, self.lobby.locate, 5),  # The game is then watched, which is work for its referee.
            Route(games.ResumeSeat, self.resumes.resume),
            Route(games.FindOwnSeat, self.resumes.own_seat),
            Route(games.HoldsJournal, self.resumes.holds),
            Route(pairing.Challenge, self.challenges.challenge, more_work=opening_work),
            Route(pairing.StartDemonstration, self.demonstrations.demonstrate, LISTING_WORK),
            Route(pairing.ListTables, self.tables.show, LISTING_WORK),
            Route(pairing.StartTable, self.tables.start_for_organiser),
            Route(pairing.StartOwnTable, self.tables.start_for_player),
            Route(tournaments.ListTournaments, self.tournament_queries.summaries, LISTING_WORK),
            Route(tournaments.GetTournament, self.tournament_queries.report, 5),
            Route(tournaments.GetStandings, self.reader.ask),
            Route(tournaments.CreateTournament, self.tournament_queries.create, STORING_WORK),
            Route(tournaments.StartTournament, self.tournament_queries.start, STORING_WORK),
            Route(tournaments.CallGames, self.tournament_queries.call, STORING_WORK),
            Route(tournaments.CheckIn, self.tournament_queries.check_in, STORING_WORK),
            Route(tournaments.PauseTournament, self.tournament_queries.intervene, STORING_WORK),
            Route(tournaments.ResumeTournament, self.tournament_queries.intervene, STORING_WORK),
            Route(tournaments.CancelTournament, self.tournament_queries.intervene, STORING_WORK),
            Route(tournaments.WithdrawEntrant, self.tournament_queries.intervene, STORING_WORK),
            Route(tournaments.AdmitEntrant, self.tournament_queries.intervene, STORING_WORK),
            Route(tournaments.ReplayPairing, self.tournament_queries.intervene, STORING_WORK),
            Route(tournaments.SetResult, self.tournament_queries.intervene, STORING_WORK),
            Route(matches.FeedMatch, self.match_queries.feed, 5),
            Route(matches.SendMatchProgram, self.match_queries.send_program, STORING_WORK),
            Route(matches.ExportPairs, self.reader.ask),
            Route(arenas.CreateFinal, self.arena_manager.deferred.wrap(self.finals.create), 2 * STORING_WORK),
            *arena_routes(self.arena_manager, self.accounts, self.tournament_manager.store, self.reader),
            Route(runners.AskForWork, self.runner_queries.work),
            Route(runners.ReportJob, self.runner_queries.report, 5),
            Route(runners.GetJobSource, self.runner_queries.source),
            Route(runners.ListRunners, self.runner_queries.show, LISTING_WORK),
            Route(runners.AddRunnerToken, self.runner_queries.add_token, STORING_WORK),
            Route(runners.RevokeRunnerToken, self.runner_queries.revoke_token, STORING_WORK),
            Route(record.ListStoredGames, self.reader.ask),
            Route(record.ReplayGame, self.reader.ask),
            Route(record.ExportGame, self.reader.ask),
            Route(record.ReviewGame, self.reader.ask),
            Route(record.ExportForReview, self.reader.ask),
            Route(record.StoreRuns, self.program_runs.store, STORING_WORK),
            Route(record.ListRuns, self.reader.ask),
            Route(record.ListRatings, self.reader.ask),
            Route(record.GetPlayer, self.reader.ask),
            Route(record.ListPlayerGames, self.reader.ask),
            Route(record.GetPlayerResults, self.reader.ask),
            Route(record.GetPlayerRatings, self.reader.ask),
            Route(record.ListAccounts, self.reader.ask),
            Route(record.ListProfiles, self.reader.ask),
            Route(record.GetFullNames, self.reader.ask),
            Route(record.GetPublicNames, self.reader.ask),
            Route(arenas.ListArenaGames, self.reader.ask),
            Route(arenas.GetOwnRun, self.reader.ask),
            Route(
                arenas.SetArenaProfiles,
                self.arena_manager.deferred.wrap(self.profiles.store_for_arena),
                STORING_WORK,
            ),
            Route(arenas.ListArenaProfiles, self.reader.ask),
            Route(arenas.GetFullArenaNames, self.reader.ask),
            Route(arenas.GetPublicArenaNames, self.reader.ask),
        ]

    def _on_loaded(self, memory: Memory) -> None:
        self.program_runs.load(memory)
        self.durable_state.note_number(memory.last_game)
        self.accounts.load(memory)
        self.runner_tokens.load(memory)
        self.arena_manager.load(memory)
        self.tournament_manager.load(memory)

    def _on_settled(self, game: int, ending: Ending) -> None:
        self.jobs.game_ended(game, ending)
        self.matches.game_ended(game)
        self.tournament_manager.game_ended(game, ending)

    @property
    def ready(self) -> bool:
        """Until every gateway has reported and the database has answered, a name may seem free and a live game gone."""
        return not (self.directory.rebuilding or self.write_queue.is_starting)

    def start(self) -> None:
        self.counters.start(self.catalog.rules)
        # Members of an earlier matchmaker may take a whole silence period to notice that it is gone.
        bus = self.settings.bus
        self._rebuilt_at = self.now + (bus.silence_s + 2 * bus.beat_s if self.durable_state.gateways() else 0)
        self.nodes.absent = dict.fromkeys(self.durable_state.gateways(), self._rebuilt_at)

    def stop(self) -> None:
        self.counters.event_log.write()
        self._stopping_since = min(self._stopping_since, self.now)

    def is_idle(self) -> bool:
        directory, unwritten = self.directory, self.counters.event_log.unwritten
        waiting = self.offers.queues or self.tables.filling or self.offers.held or self.challenges.waiting
        is_changing = self.nodes.absent or directory.rebuilding or self._stopping_since < math.inf
        is_busy = directory.games or is_changing or unwritten or waiting or not self.match_queries.is_idle()
        return self.write_queue.is_idle() and self.runners.is_idle() and self.arena_manager.is_idle() and not is_busy

    def tick(self) -> None:
        super().tick()
        self.gather_s = _gather_s(len(self.directory.games))
        self.counters.tick()
        self.directory.tick()
        self.queues.tick()
        self.challenges.retry()
        self.resumes.tick()
        self.runners.tick()
        if self.durable_state.trouble and self.now >= self._save_at:
            self._save_at = self.now + SAVE_AGAIN_S
            self.durable_state.save()
        if self.now >= self._rebuilt_at:
            if self.directory.rebuilding:
                self.directory.finish_rebuilding()
            self.membership.evict_absent()

    def flush(self) -> None:
        if self.ready:
            self.dispatcher.answer_some()
        self.tournament_manager.flush(is_stopping=self.now >= self._stopping_since)
        self.arena_manager.flush()
        self.runners.flush(is_stopping=self.now >= self._stopping_since)
        self.match_queries.flush()
        self.directory.hand_over_stranded()
        was_closed, self._was_closed = self._was_closed, bool(self.directory.why_closed())
        if was_closed and not self._was_closed:
            self.queues.reconsider()
        self.queues.pair()
        self.membership.announce_admission()
        stopping_s = self.now - self._stopping_since
        self.write_queue.flush(hurry=stopping_s >= 0)
        if stopping_s >= LAST_RESULTS_S or (stopping_s >= 0 and all(link.parting for link in self.peers.values())):
            self.directory.takes_results = False
            is_overdue = stopping_s >= max(self.settings.bus.drain_s, LAST_WRITE_S)
            self.stopped = is_overdue or self.write_queue.has_done_what_it_can()
        super().flush()

    def link_up(self, link: Link) -> None:
        self.membership.link_up(link)

    def link_down(self, link: Link) -> None:
        self.membership.link_down(link)


def _gather_s(games: int) -> float:
    """20 ms at 1,000 games, and from there more slowly up to a tick.

    Moves do not pass through here. The more offers there are at once, the less each costs, and the more players meet
    at one gateway.
    """
    return min(games * 20e-6, 0.018 + games * 2e-6, TICK_S)
