"""Every live game and its referee: placing games, handing them over, and settling them.

A game that needs a new epoch is stranded. It stays so until some referee has a link to all of its holders.
"""

import logging
import sys
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from typing import Final

from google.protobuf.message import Message

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_matchmaker.cluster.durable_state import DurableState
from gamehall_matchmaker.cluster.nodes import Nodes
from gamehall_matchmaker.games.counters import Counters
from gamehall_matchmaker.games.live_game import Finished, LiveGame, Occupant, add_seats, copied
from gamehall_matchmaker.games.placement import RefereePlacement
from gamehall_matchmaker.games.unstored_games import UnstoredGames
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_proto.bus_pb2 import CallOff, Drop, HandOver, Holding, Recorded, Release, Result, Role
from gamehall_proto.journal import JOURNAL_LOST, first_placement, read_ending, void
from gamehall_proto.journal_pb2 import ARENA, MATCH, Ending, Opening
from gamehall_proto.names import key_of
from gamehall_proto.sharing import shared

log = logging.getLogger(__name__)

MAX_RECENT_ENDINGS: Final = 20_000
MAX_RECENT_OF_MATCHES: Final = 2000
"""Nobody comes back to such a game, so a long match need neither fill the memory nor push the others out."""
HAND_OVERS_PER_TURN: Final = 600
BUSY_GAMES, HAND_OVERS_PER_BUSY_TURN = 20_000, 200
"""A burst of replays holds up the games that still run, so it is smaller when there are this many."""


class Directory:
    def __init__(
        self,
        node: Node,
        nodes: Nodes,
        durable_state: DurableState,
        counters: Counters,
        write_queue: WriteQueue,
        unstored_games: UnstoredGames,
        *,
        on_settled: Callable[[int, Ending], None],
    ) -> None:
        self._node = node
        self._nodes = nodes
        self._durable_state = durable_state
        self._counters = counters
        self._write_queue = write_queue
        self._unstored_games = unstored_games
        self._on_settled = on_settled
        self.takes_results = True
        """A matchmaker that is stopping leaves the later ones with their referees, for its successor."""
        self.games: dict[int, LiveGame] = {}
        self.by_kind: defaultdict[str, dict[int, LiveGame]] = defaultdict(dict)
        self.by_player: dict[str, tuple[LiveGame, ...]] = {}
        """By the key of each name in them, but without matches' games, whose names are their own."""
        self.of_jobs: dict[int, LiveGame] = {}
        """Those that runners play."""
        self.by_account: dict[str, dict[int, int]] = {}
        """The seats that a registered name can resume: by the key of the name, and then by game, oldest first."""
        self.referee_placement = RefereePlacement()
        self.stranded: dict[int, str] = {}
        """The cause, by game."""
        self.recent: OrderedDict[int, Finished] = OrderedDict()
        """The endings of the latest games."""
        self._recent_of_matches: deque[int] = deque()
        self.rebuilding = True
        """The matchmaker has just started, and nodes may still be reporting."""
        self.draining = durable_state.draining
        """The operator lets no game start."""
        self._unhosted: set[int] = set()
        self._broken_links: dict[str, dict[str, str]] = {}
        """The cause, by referee and gateway."""

    def set_draining(self, draining: bool) -> None:
        self._durable_state.set_draining(draining)
        if draining != self.draining:
            self.draining = draining
            log.info("draining: no new game starts" if draining else "no longer draining")

    def tick(self) -> None:
        vitals, names = self._counters.vitals, self._nodes.names
        games = {gateway: vitals[gateway].games for gateway in names(Role.GATEWAY) if gateway in vitals}
        self.referee_placement.arrange(games, names(Role.REFEREE))

    def why_closed(self) -> str:
        """Why no game may start, even if a referee could take it."""
        if self._write_queue.is_full:
            return "too many results are waiting for the database"
        return "the hall is draining" if self.draining else ""

    def can_host(self, occupants: list[Occupant]) -> bool:
        return not self.why_closed() and bool(self._nodes.referees_for(tuple(sorted(_gateways_of(occupants)))))

    def open(self, opening: Opening, occupants: list[Occupant]) -> int:
        """Start a game, giving it its seats. Returns its number, or 0 if no referee can serve those players."""
        holders = _gateways_of(occupants)
        referees = self._nodes.referees_for(holders)
        if self.why_closed() or not referees:
            return 0
        game = opening.game = opening.game or self._durable_state.next_number()
        add_seats(opening, occupants)
        referee = self.referee_placement.choose(referees, holders[0])
        kind, options = sys.intern(opening.kind), shared(opening.options)
        clocks = copied(opening.match.clocks) if opening.HasField("match") else ()
        live_game = LiveGame(game, game, kind, referee, occupants, holders, opening.unrated, options, clocks)
        self._list(live_game)
        self._counters.game_started(live_game)
        self._send(referee, opening)
        return game

    def reseat(self, live_game: LiveGame, seat: int, occupant: Occupant) -> None:
        """The seat's earlier gateway stays a holder: it may have the only copy of the journal."""
        live_game.occupants[seat] = occupant
        live_game.holders = tuple(dict.fromkeys([*live_game.holders, occupant.gateway]))
        self.stranded[live_game.game] = "a player resumed"

    def call_off(self, live_game: LiveGame, why: str) -> None:
        """Ask for the game to end as void. A hand-over can lose the request, so ask again while the game is listed."""
        self._send(live_game.referee, CallOff(game=live_game.game, ending=void("called_off", why)))

    def strand(self, cause: str, concerns: Callable[[LiveGame], bool]) -> None:
        for live_game in self._all_games():
            if concerns(live_game):
                self.stranded.setdefault(live_game.game, cause)

    def lose_link(self, referee: str, gateway: str) -> None:
        """Its games are stranded at the end of the turn. When a referee dies, every gateway says so at once."""
        self._broken_links.setdefault(referee, {})[gateway] = f"the link between {gateway} and {referee} broke"

    def lose_gateway(self, gateway: str) -> None:
        if not self._durable_state.draining:
            self.set_draining(False)
        for live_game in self._all_games():
            if gateway in live_game.holders:
                live_game.lose(gateway)
                self.stranded[live_game.game] = f"{gateway} is gone"

    def finish_rebuilding(self) -> None:
        self.rebuilding = False
        self.strand("its referee did not report it", lambda live_game: live_game.game in self._unhosted)
        self._unhosted.clear()

    def hand_over_stranded(self) -> None:
        if self._broken_links:
            self._strand_at_broken_links()
        if self.rebuilding:
            return
        is_busy = len(self.games) - len(self.stranded) >= BUSY_GAMES
        enough = len(self.stranded) - (HAND_OVERS_PER_BUSY_TURN if is_busy else HAND_OVERS_PER_TURN)
        for game in list(self.stranded):
            if len(self.stranded) <= enough:
                break
            self._hand_over(self.games[game], self.stranded[game])

    def _strand_at_broken_links(self) -> None:
        broken, self._broken_links = self._broken_links, {}
        for live_game in self._all_games():
            if causes := broken.get(live_game.referee):
                for holder in live_game.holders:
                    if holder in causes:
                        self.stranded.setdefault(live_game.game, causes[holder])

    def _all_games(self) -> Iterable[LiveGame]:
        """Several passes over a full hall can fall in one turn."""
        self._node.on_busy()
        return self.games.values()

    def _hand_over(self, live_game: LiveGame, cause: str) -> None:
        referees, old = self._nodes.referees_for(live_game.holders), live_game.referee
        inherit = live_game.inheritable and old in referees
        if not live_game.holders and not inherit:
            self._void(live_game, JOURNAL_LOST)
            self._send(old, Drop(game=live_game.game, epoch=live_game.epoch))
            return
        if not referees:
            return
        new = old if inherit else self.referee_placement.choose(referees)
        if new != old:
            self._send(old, Drop(game=live_game.game, epoch=live_game.epoch))
        del self.stranded[live_game.game]
        self.referee_placement.count(old, -1)
        self.referee_placement.count(new, 1)
        live_game.referee, live_game.epoch, live_game.inheritable = new, self._durable_state.next_number(), True
        self._send(new, HandOver(placement=live_game.placement(), inherit=inherit))
        self._counters.game_moved(live_game, old, cause)

    def on_holding(self, link: Link, holding: Holding) -> None:
        game, epoch = holding.placement.game, holding.placement.epoch
        from_referee = link.role == Role.REFEREE
        live_game = self.games.get(game)
        self._durable_state.note_number(epoch)
        if game in self._unstored_games.games and not from_referee:
            self._unstored_games.add_holder(game, link)
            return
        if live_game is None and game in self.recent:
            ending = self.recent[game].ending
            link.send(Drop(game=game, epoch=epoch) if from_referee else Release(game=game, ending=ending))
            return
        if live_game is None or epoch > live_game.epoch:
            if live_game is None and from_referee and not self.rebuilding:
                link.send(Drop(game=game, epoch=epoch))
                return
            live_game = self._adopt(LiveGame.from_report(holding.placement))
        if epoch < live_game.epoch:
            if from_referee:
                link.send(Drop(game=game, epoch=epoch))
            elif link.peer not in live_game.holders:
                link.send(Release(game=game, ending=void("not_started", "the seat was not resumed; try again")))
            return
        live_game.inheritable |= holding.live or not from_referee
        if from_referee:
            self._unhosted.discard(game)
        if not holding.live:
            self.stranded.setdefault(game, f"{link.peer} lost a link")

    def _adopt(self, live_game: LiveGame) -> LiveGame:
        """List a game, or an epoch, that an earlier matchmaker began."""
        if earlier := self.games.get(live_game.game):
            self._unlist(earlier)
            self._send(earlier.referee, Drop(game=earlier.game, epoch=earlier.epoch))
        self._list(live_game)
        if self.rebuilding:
            self._unhosted.add(live_game.game)
        else:
            self.stranded[live_game.game] = "it was reported late"
        for gateway in live_game.holders:
            if self._durable_state.is_evicted(gateway):
                live_game.lose(gateway)
                self.stranded[live_game.game] = f"{gateway} is gone"
            else:
                self._nodes.expect(gateway, self._node.now + self._node.settings.bus.silence_s)
        return live_game

    def on_result(self, link: Link, result: Result) -> None:
        """Every holder has stored a true ending, so no later epoch can differ. A void may only be stale news."""
        game, live_game = result.game, self.games.get(result.game)
        if read_ending(result.ending).void:
            if live_game and result.epoch == live_game.epoch:
                self._void(live_game, result.ending)
        elif not self.takes_results:
            return
        elif live_game:
            if result.epoch != live_game.epoch:
                self._send(live_game.referee, Drop(game=game, epoch=live_game.epoch))
            self._unlist(live_game)
            self._settle(live_game, result.ending)
            self._unstored_games.add(result, link.peer, live_game.holders)
        elif game in self._unstored_games.games:
            self._unstored_games.add(result, link.peer)
        elif game in self.recent and self.recent[game].ending == result.ending:
            link.send(Recorded(games=[game]))
        else:
            # It ended under an earlier matchmaker, or out of this one's reach.
            self._durable_state.note_number(result.epoch)
            placement = first_placement(Opening.FromString(result.entries[0]), link.peer)
            self._settle(LiveGame.from_report(placement), result.ending)
            self._unstored_games.add(result, link.peer)

    def _void(self, live_game: LiveGame, ending: bytes) -> None:
        self._unlist(live_game)
        self._settle(live_game, ending)
        for holder in live_game.holders:
            tickets = [occupant.ticket for occupant in live_game.occupants if occupant.gateway == holder]
            self._send(holder, Release(game=live_game.game, ending=ending, tickets=tickets))

    def _settle(self, live_game: LiveGame, ending: bytes) -> None:
        players = tuple([occupant.name for occupant in live_game.occupants])
        self.recent[live_game.game] = Finished(shared(ending), players, live_game.referee)
        if live_game.unrated == MATCH:
            self._recent_of_matches.append(live_game.game)
            if len(self._recent_of_matches) > MAX_RECENT_OF_MATCHES:
                self.recent.pop(self._recent_of_matches.popleft(), None)
        if len(self.recent) > MAX_RECENT_ENDINGS:
            self.recent.popitem(last=False)
        parsed = read_ending(ending)
        self._counters.game_ended(live_game, parsed)
        self._on_settled(live_game.game, parsed)

    def _list(self, live_game: LiveGame) -> None:
        self.games[live_game.game] = self.by_kind[live_game.kind][live_game.game] = live_game
        only = (live_game,)
        for key in _players_of(live_game):
            self.by_player[key] = self.by_player[key] + only if key in self.by_player else only
        self.referee_placement.count(live_game.referee, 1)
        if live_game.unrated in (ARENA, MATCH):
            self.of_jobs[live_game.game] = live_game
        for seat, occupant in enumerate(live_game.occupants):
            if occupant.registered and occupant.resumable:
                self.by_account.setdefault(key_of(occupant.name), {})[live_game.game] = seat

    def _unlist(self, live_game: LiveGame) -> None:
        del self.games[live_game.game], self.by_kind[live_game.kind][live_game.game]
        for key in _players_of(live_game):
            if len(games := self.by_player.pop(key)) > 1:
                self.by_player[key] = tuple([each for each in games if each is not live_game])
        self.referee_placement.count(live_game.referee, -1)
        self.stranded.pop(live_game.game, None)
        self.of_jobs.pop(live_game.game, None)
        for occupant in live_game.occupants:
            if occupant.registered and (seats := self.by_account.get(key := key_of(occupant.name))):
                seats.pop(live_game.game, None)
                if not seats:
                    del self.by_account[key]

    def _send(self, node: str, message: Message) -> None:
        """A node that has no link now reports what it holds when it has one again."""
        if link := self._node.peers.get(node):
            link.send(message)


def _gateways_of(occupants: list[Occupant]) -> tuple[str, ...]:
    return shared(tuple({occupant.gateway: None for occupant in occupants}))


def _players_of(live_game: LiveGame) -> set[str]:
    """Where a name is its own key, as most are, no second string is kept."""
    keys: set[str] = set()
    if live_game.unrated != MATCH:
        for occupant in live_game.occupants:
            key = key_of(occupant.name)
            keys.add(occupant.name if key == occupant.name else key)
    return keys
