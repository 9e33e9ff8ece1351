"""Every live game and its referee: placing games, handing them over, and settling them.

A game that needs a new epoch is stranded. It stays so until some referee has a link to all of its holders.
"""

import sys
from collections import OrderedDict, defaultdict
from collections.abc import Callable
from typing import Final

from google.protobuf.message import Message

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_matchmaker.cluster.durable_state import Ledger
from gamehall_matchmaker.cluster.nodes import Roster
from gamehall_matchmaker.games.counters import Census
from gamehall_matchmaker.games.live_game import Finished, Listing, Sitter
from gamehall_matchmaker.games.placement import Placer
from gamehall_matchmaker.games.unstored_games import Storing
from gamehall_matchmaker.record.write_queue import Archive
from gamehall_proto.bus_pb2 import CallOff, Drop, HandOver, Holding, Recorded, Release, Result, Role
from gamehall_proto.journal import JOURNAL_LOST, first_placement, void
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.names import key_of
from gamehall_proto.sharing import shared

MAX_RECENT_ENDINGS: Final = 20_000
HAND_OVERS_PER_TURN: Final = 600
BUSY_GAMES, HAND_OVERS_PER_BUSY_TURN = 20_000, 200
"""A burst of replays holds up the games that still run, so it is smaller when there are this many."""


class Directory:
    def __init__(
        self,
        node: Node,
        roster: Roster,
        ledger: Ledger,
        census: Census,
        archive: Archive,
        expect: Callable[[str], None],
    ) -> None:
        """`expect` is called with each gateway that a reported game needs."""
        self._node = node
        self._roster = roster
        self._ledger = ledger
        self._census = census
        self._archive = archive
        self._expect = expect
        self.on_settled: Callable[[int, Ending], None] = lambda game, ending: None
        self.storing = Storing(node, archive)
        self.takes_results = True
        """A matchmaker that is stopping leaves the later ones with their referees, for its successor."""
        self.games: dict[int, Listing] = {}
        self.by_kind: defaultdict[str, dict[int, Listing]] = defaultdict(dict)
        self.by_account: dict[str, dict[int, int]] = {}
        """The seats that a registered name can resume: by the key of the name, and then by game, oldest first."""
        self.placer = Placer()
        self.stranded: dict[int, str] = {}
        """The cause, by game."""
        self.recent: OrderedDict[int, Finished] = OrderedDict()
        """The endings of the latest games."""
        self.rebuilding = True
        """The matchmaker has just started, and nodes may still be reporting."""
        self.draining = ledger.draining
        """The operator lets no game start."""
        self.on_draining_changed: Callable[[], None] = lambda: None
        self._unhosted: set[int] = set()
        node.handlers |= {Holding: self._on_holding, Result: self._on_result}

    def set_draining(self, draining: bool) -> None:
        self._ledger.set_draining(draining)
        if draining != self.draining:
            self.draining = draining
            self.on_draining_changed()

    def tick(self) -> None:
        vitals, names = self._census.vitals, self._roster.names
        games = {gateway: vitals[gateway].games for gateway in names(Role.GATEWAY) if gateway in vitals}
        self.placer.arrange(games, names(Role.REFEREE))

    def why_closed(self) -> str:
        """Why no game may start, even if a referee could take it."""
        if self._archive.is_full:
            return "too many results are waiting for the database"
        return "the hall is draining" if self.draining else ""

    def can_host(self, sitters: list[Sitter]) -> bool:
        return not self.why_closed() and bool(self._roster.referees_for(tuple(sorted(_gateways_of(sitters)))))

    def open(self, opening: Opening, sitters: list[Sitter]) -> int:
        """Start a game, giving it its seats. Returns its number, or 0 if no referee can serve those players."""
        holders = _gateways_of(sitters)
        referees = self._roster.referees_for(holders)
        if self.why_closed() or not referees:
            return 0
        game = opening.game = opening.game or self._ledger.next_number()
        for sitter in sitters:
            gateway, ticket, name, packed, resumable, login, registered, house, key = sitter
            seat = opening.seats.add(gateway=gateway, ticket=ticket, name=name, packed=packed)
            if login:
                seat.resumable, seat.login, seat.registered = resumable, login, registered
                seat.house, seat.key = house, key
        referee = self.placer.choose(referees, holders[0])
        listing = Listing(game, game, sys.intern(opening.kind), referee, sitters, holders, opening.unrated)
        self._list(listing)
        self._census.game_started(listing)
        self._send(referee, opening)
        return game

    def reseat(self, listing: Listing, seat: int, sitter: Sitter) -> None:
        """The seat's earlier gateway stays a holder: it may have the only copy of the journal."""
        listing.sitters[seat] = sitter
        listing.holders = tuple(dict.fromkeys([*listing.holders, sitter.gateway]))
        self.stranded[listing.game] = "a player resumed"

    def call_off(self, listing: Listing, why: str) -> None:
        """Ask for the game to end as void. A hand-over can lose the request, so ask again while the game is listed."""
        self._send(listing.referee, CallOff(game=listing.game, ending=void("called_off", why)))

    def strand(self, cause: str, concerns: Callable[[Listing], bool]) -> None:
        for listing in self.games.values():
            if concerns(listing):
                self.stranded.setdefault(listing.game, cause)

    def lose_gateway(self, gateway: str) -> None:
        if not self._ledger.draining:
            self.set_draining(False)
        for listing in self.games.values():
            if gateway in listing.holders:
                listing.lose(gateway)
                self.stranded[listing.game] = f"{gateway} is gone"

    def finish_rebuilding(self) -> None:
        self.rebuilding = False
        self.strand("its referee did not report it", lambda listing: listing.game in self._unhosted)
        self._unhosted.clear()

    def hand_over_stranded(self) -> None:
        if self.rebuilding:
            return
        is_busy = len(self.games) - len(self.stranded) >= BUSY_GAMES
        enough = len(self.stranded) - (HAND_OVERS_PER_BUSY_TURN if is_busy else HAND_OVERS_PER_TURN)
        for game, cause in list(self.stranded.items()):
            if len(self.stranded) <= enough:
                break
            self._hand_over(self.games[game], cause)

    def _hand_over(self, listing: Listing, cause: str) -> None:
        referees, old = self._roster.referees_for(listing.holders), listing.referee
        inherit = listing.inheritable and old in referees
        if not listing.holders and not inherit:
            self._void(listing, JOURNAL_LOST)
            self._send(old, Drop(game=listing.game, epoch=listing.epoch))
            return
        if not referees:
            return
        new = old if inherit else self.placer.choose(referees)
        if new != old:
            self._send(old, Drop(game=listing.game, epoch=listing.epoch))
        del self.stranded[listing.game]
        self.placer.count(old, -1)
        self.placer.count(new, 1)
        listing.referee, listing.epoch, listing.inheritable = new, self._ledger.next_number(), True
        self._send(new, HandOver(placement=listing.placement(), inherit=inherit))
        self._census.game_moved(listing, old, cause)

    def _on_holding(self, link: Link, holding: Holding) -> None:
        game, epoch = holding.placement.game, holding.placement.epoch
        from_referee = link.role == Role.REFEREE
        listing = self.games.get(game)
        self._ledger.note_number(epoch)
        if game in self.storing.games and not from_referee:
            self.storing.add_holder(game, link)
            return
        if listing is None and game in self.recent:
            ending = self.recent[game].ending
            link.send(Drop(game=game, epoch=epoch) if from_referee else Release(game=game, ending=ending))
            return
        if listing is None or epoch > listing.epoch:
            if listing is None and from_referee and not self.rebuilding:
                link.send(Drop(game=game, epoch=epoch))
                return
            listing = self._adopt(Listing.from_report(holding.placement))
        if epoch < listing.epoch:
            if from_referee:
                link.send(Drop(game=game, epoch=epoch))
            elif link.peer not in listing.holders:
                link.send(Release(game=game, ending=void("not_started", "the seat was not resumed; try again")))
            return
        listing.inheritable |= holding.live or not from_referee
        if from_referee:
            self._unhosted.discard(game)
        if not holding.live:
            self.stranded.setdefault(game, f"{link.peer} lost a link")

    def _adopt(self, listing: Listing) -> Listing:
        """List a game, or an epoch, that an earlier matchmaker began."""
        if earlier := self.games.get(listing.game):
            self._unlist(earlier)
            self._send(earlier.referee, Drop(game=earlier.game, epoch=earlier.epoch))
        self._list(listing)
        if self.rebuilding:
            self._unhosted.add(listing.game)
        else:
            self.stranded[listing.game] = "it was reported late"
        for gateway in listing.holders:
            if self._ledger.is_evicted(gateway):
                listing.lose(gateway)
                self.stranded[listing.game] = f"{gateway} is gone"
            else:
                self._expect(gateway)
        return listing

    def _on_result(self, link: Link, result: Result) -> None:
        """Every holder has stored a true ending, so no later epoch can differ. A void may only be stale news."""
        game, listing, is_void = result.game, self.games.get(result.game), Ending.FromString(result.ending).void
        if is_void:
            if listing and result.epoch == listing.epoch:
                self._void(listing, result.ending)
        elif not self.takes_results:
            return
        elif listing:
            if result.epoch != listing.epoch:
                self._send(listing.referee, Drop(game=game, epoch=listing.epoch))
            self._unlist(listing)
            self._settle(listing, result.ending)
            self.storing.add(result, link.peer, listing.holders)
        elif game in self.storing.games:
            self.storing.add(result, link.peer)
        elif game in self.recent and self.recent[game].ending == result.ending:
            link.send(Recorded(games=[game]))
        else:
            # It ended under an earlier matchmaker, or out of this one's reach.
            self._ledger.note_number(result.epoch)
            placement = first_placement(Opening.FromString(result.entries[0]), link.peer)
            self._settle(Listing.from_report(placement), result.ending)
            self.storing.add(result, link.peer)

    def _void(self, listing: Listing, ending: bytes) -> None:
        self._unlist(listing)
        self._settle(listing, ending)
        for holder in listing.holders:
            tickets = [sitter.ticket for sitter in listing.sitters if sitter.gateway == holder]
            self._send(holder, Release(game=listing.game, ending=ending, tickets=tickets))

    def _settle(self, listing: Listing, ending: bytes) -> None:
        players = tuple([sitter.name for sitter in listing.sitters])
        self.recent[listing.game] = Finished(shared(ending), players, listing.referee)
        if len(self.recent) > MAX_RECENT_ENDINGS:
            self.recent.popitem(last=False)
        parsed = Ending.FromString(ending)
        self._census.game_ended(listing, parsed)
        self.on_settled(listing.game, parsed)

    def _list(self, listing: Listing) -> None:
        self.games[listing.game] = self.by_kind[listing.kind][listing.game] = listing
        self.placer.count(listing.referee, 1)
        for seat, sitter in enumerate(listing.sitters):
            if sitter.registered and sitter.resumable:
                self.by_account.setdefault(key_of(sitter.name), {})[listing.game] = seat

    def _unlist(self, listing: Listing) -> None:
        del self.games[listing.game], self.by_kind[listing.kind][listing.game]
        self.placer.count(listing.referee, -1)
        self.stranded.pop(listing.game, None)
        for key in {key_of(sitter.name) for sitter in listing.sitters if sitter.registered and sitter.resumable}:
            del self.by_account[key][listing.game]
            if not self.by_account[key]:
                del self.by_account[key]

    def _send(self, node: str, message: Message) -> None:
        """A node that has no link now reports what it holds when it has one again."""
        if link := self._node.peers.get(node):
            link.send(message)


def _gateways_of(sitters: list[Sitter]) -> tuple[str, ...]:
    return shared(tuple({sitter.gateway: None for sitter in sitters}))
