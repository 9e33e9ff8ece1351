"""The hall's tournaments together: it enters players, keeps them out of other games, and runs the schedulers."""

import logging
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from typing import Final

from gamehall_bus.errors import StartupError
from gamehall_bus.link import Link
from gamehall_competitions.estimate import estimate
from gamehall_competitions.match.schedule import empty_tally, most_pairs
from gamehall_competitions.spec import plan, read_spec
from gamehall_competitions.standings import standings
from gamehall_competitions.tournament import Tournament
from gamehall_games.game import Json
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_matchmaker.pairing.limit_checks import LimitChecks
from gamehall_matchmaker.pairing.offers import OpenOffer
from gamehall_matchmaker.pairing.queues import Queues
from gamehall_matchmaker.tournaments.base_scheduler import BaseScheduler
from gamehall_matchmaker.tournaments.busy_players import BusyPlayers
from gamehall_matchmaker.tournaments.calls import schedule
from gamehall_matchmaker.tournaments.game_length import longest_game_s
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_matchmaker.tournaments.hosts import FinalHost, MatchHost
from gamehall_matchmaker.tournaments.scheduler import Scheduler
from gamehall_matchmaker.tournaments.store import TournamentStore
from gamehall_proto.calls import Call, Schedule
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.lobby_pb2 import Fault, TournamentOver
from gamehall_proto.names import key_of
from gamehall_proto.record_pb2 import Memory
from gamehall_proto.tournament import MAX_ENTRANTS, Entrant, Estimate, Head, Intervention, Spec

log = logging.getLogger(__name__)

MAX_UNFINISHED: Final = 32
STEP_EVERY_S: Final = 0.02


class TournamentManager:
    def __init__(
        self,
        hall: Hall,
        catalog: Catalog,
        queues: Queues,
        limit_checks: LimitChecks,
        entropy: Random,
        finals: Callable[[], FinalHost],
        matches: Callable[[], MatchHost],
    ) -> None:
        self._hall = hall
        self._catalog = catalog
        self._queues = queues
        self._limit_checks = limit_checks
        self._entropy = entropy
        self.finals = finals
        self._matches = matches
        self.store = TournamentStore(hall.write_queue)
        self.schedulers: dict[int, BaseScheduler] = {}
        """Of the tournaments that are not over, oldest first."""
        self._busy_players = BusyPlayers(hall.node, hall.directory, self._is_tournament_game)
        self._early_offers: list[OpenOffer] = []
        self._early_faults: deque[tuple[str, str, str]] = deque(maxlen=MAX_ENTRANTS)
        self._lost_players: set[str] = set()
        """The keys of those who have lost their connections through the hall's doing, in this turn."""
        self._stepped_at = 0.0

    @property
    def _attended(self) -> list[Scheduler]:
        """The schedulers of the tournaments whose entrants log in. The others take no notice of anybody's login."""
        return [each for each in self.schedulers.values() if isinstance(each, Scheduler)]

    def created_by(self, nonce: str) -> Tournament | None:
        return next(
            (self.store.get(head.id) for head in self.store.heads.values() if nonce and head.nonce == nonce), None
        )

    def create(self, asked: Json, nonce: str = "") -> Tournament:
        if earlier := self.created_by(nonce):
            return earlier
        spec = self._read(asked)
        if spec.match:
            self._matches().check(spec.match, spec.game)
        else:
            self.check_guests(spec, spec.roster)
            self.check_limits(spec, spec.roster)
        self.schedule(tournament := self._add(spec, nonce))
        return tournament

    def start_final(self, asked: Json, nonce: str, arena: int, versions: Mapping[str, int]) -> Tournament:
        """`versions` has the one that plays for each name on the roster."""
        spec = self._read(asked)
        if spec.match:
            raise HallError("bad_request", "match: a final does not take it")
        self.check_limits(spec, [])
        tournament = self._add(spec, nonce)
        tournament.head.arena = arena
        tournament.start()
        for entrant in tournament.head.entrants:
            entrant.version, entrant.seen, entrant.awaited = versions.get(entrant.name, 0), True, False
        self.schedule(tournament)
        return tournament

    def _read(self, asked: Json) -> Spec:
        spec = read_spec(asked, self._catalog.seats_of)
        self._catalog.terms(spec.game, spec.options)
        plan(spec, spec.size or len(spec.roster))
        return spec

    def _add(self, spec: Spec, nonce: str) -> Tournament:
        self.check_room(spec)
        seed = self._entropy.getrandbits(53) if spec.seed is None else spec.seed
        number, secret = 1 + max(self.store.heads, default=0), self._entropy.randbytes(16).hex()
        tournament = self.store.add(Head(id=number, spec=spec, seed=seed, secret=secret, nonce=nonce))
        for name in spec.roster:
            tournament.enter(name)
        if spec.match:
            tournament.head.tally = empty_tally(spec)
            tournament.head.rounds = most_pairs(tournament.head)
        return tournament

    def check_guests(self, spec: Spec, names: list[str]) -> None:
        """Refuse removed names, and unless the organiser allows it, those under which a stranger could play."""
        hall = self._hall
        for account in filter(None, map((hall.players.accounts or {}).get, map(key_of, names))):
            if account.is_removed:
                raise HallError("conflict", f"{account.name} was removed: leave the name out, or reissue its token")
        if spec.allow_guests or hall.node.settings.access.registered_only or not hall.availability.is_public():
            return
        guests = [name for name in names if key_of(name) not in (hall.players.accounts or {})]
        if guests or not names:
            who = f"{guests[0]} is not registered" if guests else "whoever comes first is entered"
            advice = "register the entrants, or allow guests with --allow-guests"
            raise HallError("forbidden", f"other machines can connect and {who}, so a stranger could play: {advice}")

    def check_limits(self, spec: Spec, names: list[str]) -> None:
        """Refuse entrants who are logged in and could not be told of the tournament's options."""
        terms = self._catalog.terms(spec.game, spec.options)
        self._limit_checks.check_players([*names, spec.default_player], terms)

    def lose_gateway(self, gateway: str) -> None:
        """Call it while its players are still listed."""
        for scheduler in self._attended:
            players = (self._hall.players.present.get(key_of(each.name)) for each in scheduler.tournament.head.entrants)
            if any(player and gateway in player.logins.values() for player in players):
                scheduler.outage_pause.had_outage = True

    def lose_player(self, name: str) -> None:
        """Its gateway is stopping, and has sent it away."""
        self._lost_players.add(key_of(name))

    def check_room(self, spec: Spec) -> None:
        """Refuse if one more such tournament could not be scheduled."""
        self._catalog.terms(spec.game, spec.options)
        if len(self.schedulers) >= MAX_UNFINISHED:
            raise HallError("too_many_requests", f"the hall already has {MAX_UNFINISHED} unfinished tournaments")

    def check_can_go_on(self, head: Head) -> None:
        """Refuse if the tournament waits because the hall no longer hosts its game, or takes its options."""
        if not (head.is_over or head.id in self.schedulers):
            self._catalog.terms(head.spec.game, head.spec.options)

    def estimate(self, spec: Spec) -> Estimate:
        terms, rules = self._catalog.terms(spec.game, spec.options), self._catalog.rules[spec.game]
        options = rules.options_type.model_validate_json(terms.options)
        return estimate(spec, partial(longest_game_s, rules, options, spec.seats))

    def follow(self, tournament: Tournament, intervention: Intervention) -> None:
        """Catch up with a change to a tournament, which may have reopened it."""
        if scheduler := self.schedulers.get(tournament.head.id):
            scheduler.follow(intervention)
            self._reserve_waiting()
        elif not tournament.head.is_over:
            self.schedule(tournament)
        elif tournament.head.spec.match:
            self._matches().erase_programs(tournament)

    def release(self, tournament: Tournament, name: str) -> None:
        """Let a withdrawn entrant go."""
        entrant = tournament.named(name)
        row = next(row for row in standings(tournament) if row.entrant == entrant)
        self._tell_over(tournament.head, tournament.head.entrants[row.entrant], "withdrawn", row.rank)

    def schedule(self, tournament: Tournament) -> None:
        """Give a tournament a scheduler, and those of its entrants who are already waiting."""
        spec = tournament.head.spec
        terms = self._catalog.terms(spec.game, spec.options)
        if tournament.head.arena:
            self.schedulers[tournament.head.id] = self.finals().scheduler(tournament, terms, self._busy_players)
        elif spec.match:
            self.schedulers[tournament.head.id] = self._matches().scheduler(tournament, terms, self._busy_players)
        else:
            self.schedulers[tournament.head.id] = Scheduler(self._hall, tournament, terms, self._busy_players)
            self._reserve_waiting()

    def _reserve_waiting(self) -> None:
        for offer in [offer for offer in self._hall.offers.open.values() if offer.key]:
            if self._reserve(offer):
                self._hall.offers.unindex(offer)

    def call(self, tournament: Tournament, calls: Sequence[Call], hold_results: bool) -> Schedule:
        """From now on, until it is finished, the tournament starts only the games that are called."""
        head = tournament.head
        if head.arena:
            raise HallError("conflict", f"tournament {head.id} is a final of arena {head.arena}: its runners play it")
        if head.spec.match:
            raise HallError("conflict", f"tournament {head.id} is a match: runners play it")
        self.check_can_go_on(head)
        if not isinstance(scheduler := self.schedulers.get(head.id), Scheduler):
            return schedule(tournament, calls, self._hall.directory.games.__contains__)
        if not head.is_on_call or head.holds_results != hold_results:
            head.is_on_call, head.holds_results = True, hold_results
            tournament.touch()
        scheduler.calls.renew(calls)
        scheduler.is_in_a_hurry = bool(scheduler.calls.open)
        return schedule(tournament, calls, scheduler.is_live)

    def flush(self, *, is_stopping: bool) -> None:
        hall = self._hall
        for attended in self._attended if is_stopping else ():
            attended.calls.discard_all()
        for attended in self._attended if self._lost_players else ():
            if any(key_of(each.name) in self._lost_players for each in attended.tournament.head.entrants):
                attended.outage_pause.had_outage = True
        self._lost_players.clear()
        if self._early_offers and not hall.write_queue.is_starting:
            offers, self._early_offers = self._early_offers, []
            for offer in offers:
                if offer in hall.offers:
                    self._queues.admit(offer)
        while self._early_faults and not hall.write_queue.is_starting:
            self.player_failed(*self._early_faults.popleft())
        if not self.schedulers:
            hall.offers.house_in_demand.clear()
            return
        is_in_a_hurry = any(scheduler.is_in_a_hurry for scheduler in self.schedulers.values())
        if not hall.directory.rebuilding and (is_in_a_hurry or hall.node.now - self._stepped_at >= STEP_EVERY_S):
            self._stepped_at = hall.node.now
            hall.offers.house_in_demand.clear()
            for scheduler in list(self.schedulers.values()):
                self._step(scheduler)
        hall.node.wake_at = min(hall.node.wake_at, hall.node.now + 2 * STEP_EVERY_S)
        for scheduler in self.schedulers.values():
            self.store.save(scheduler.tournament)

    def _step(self, scheduler: BaseScheduler) -> None:
        tournament, head = scheduler.tournament, scheduler.tournament.head
        if head.status == "open" and head.spec.size is not None and tournament.entered >= head.spec.size:
            tournament.start()
        scheduler.step()
        if head.is_over:
            log.info("tournament %d is %s", head.id, head.status)
            del self.schedulers[head.id]
            self.store.save(tournament)
            self._hall.write_queue.then(lambda: self._dismiss(tournament))

    def _dismiss(self, tournament: Tournament) -> None:
        head = tournament.head
        for row in standings(tournament):
            if not row.withdrawn:
                self._tell_over(head, head.entrants[row.entrant], head.status, row.rank)

    def _tell_over(self, head: Head, entrant: Entrant, status: str, rank: int) -> None:
        """Tell an entrant, whose gateway then offers it afresh or closes its connection."""
        hall, key = self._hall, key_of(entrant.name)
        if (
            entrant.house
            or head.is_played_by_runners
            or any(each.entrant_with(key) is not None for each in self._attended)
        ):
            return
        # A cheater is free already, unless its offer came before the verdict.
        offer = hall.ready.pop(key, None)
        if entrant.cheated and not (offer and offer in hall.offers):
            return
        for login, gateway in player.logins.items() if (player := hall.players.present.get(key)) else ():
            if link := hall.node.peers.get(gateway):
                link.send(TournamentOver(login=login, tournament=head.id, status=status, rank=rank))

    def load(self, memory: Memory) -> None:
        self.store.load(memory.pages)
        for head in self.store.heads.values():
            if head.is_over:
                continue
            try:
                self.schedule(self.store.get(head.id))
            except HallError as error:
                log.error("tournament %d cannot go on: %s", head.id, error)
                head.waiting_for = f"The tournament cannot go on for now: {error}."
        for scheduler in self._attended:
            scheduler.outage_pause.had_outage = True
        # These results were stored ahead of their pages, or came before the tournaments were known.
        for game in [game for scheduler in self._attended for game in scheduler.playing]:
            if game in memory.endings:
                self.game_ended(game, Ending.FromString(memory.endings[game]))
            elif finished := self._hall.directory.recent.get(game):
                self.game_ended(game, Ending.FromString(finished.ending))
        if (asked := self._hall.node.settings.first_tournament) and not self.store.heads:
            try:
                self.create(asked)
            except HallError as error:
                raise StartupError(f"first_tournament: {error}") from None

    def divert(self, offer: OpenOffer) -> bool:
        """Whether a tournament takes this offer. Until the tournaments are loaded, every offer is held back."""
        if self._hall.write_queue.is_starting:
            self._early_offers.append(offer)
            return True
        return bool(self.schedulers) and self._reserve(offer)

    def _reserve(self, offer: OpenOffer) -> bool:
        """Keep an entrant's offer for its tournament, or enter a newcomer in the oldest that has room."""
        if offer.house:
            return False
        entered = [each for each in self._attended if each.entrant_with(offer.key) is not None]
        if not entered:
            if not (tournament := self._with_room(offer.terms.kind if offer.terms else "", offer.key)):
                return False
            if self._turns_away(offer, self.schedulers[tournament.head.id]):
                return True
            tournament.enter(offer.occupant.name, offer.label)
        elif any(self._turns_away(offer, scheduler) for scheduler in entered):
            return True
        self._hall.ready[offer.key], offer.reserved = offer, True
        return True

    def _turns_away(self, offer: OpenOffer, scheduler: BaseScheduler) -> bool:
        return self._limit_checks.turns_away(offer, scheduler.terms, f"tournament {scheduler.tournament.head.id}")

    def _with_room(self, kind: str, key: str = "") -> Tournament | None:
        for scheduler in self.schedulers.values():
            tournament, head = scheduler.tournament, scheduler.tournament.head
            if (
                head.status == "open"
                and head.spec.game == kind
                and tournament.entered < (head.spec.size or 0)
                and not any(each.withdrawn and key_of(each.name) == key for each in head.entrants)
            ):
                return tournament
        return None

    def _is_tournament_game(self, game: int) -> bool:
        return any(game in scheduler.playing for scheduler in self.schedulers.values())

    def game_ended(self, game: int, ending: Ending) -> None:
        for scheduler in self._attended:
            if game in scheduler.playing:
                scheduler.game_ended(game, ending)
                self.store.save(scheduler.tournament)

    def on_fault(self, _link: Link, fault: Fault) -> None:
        if not fault.login or self._hall.players.with_login(fault.name, fault.login):
            self.player_failed(key_of(fault.name), fault.kind, fault.cause)

    def player_failed(self, key: str, kind: str, cause: str) -> None:
        """A player broke its protocol. With no key, it did so before it had a name."""
        if self._hall.write_queue.is_starting:
            self._early_faults.append((key, kind, cause))
        elif key:
            for scheduler in self._attended:
                if (entrant := scheduler.entrant_with(key)) is not None:
                    scheduler.player_failed(entrant, cause)
        elif (tournament := self._with_room(kind)) and tournament.rules.has_cheaters:
            tournament.enter(f"unregistered-{tournament.slots + 1}", cheated=cause)
