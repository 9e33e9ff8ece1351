"""The referee node: it hands each message to the game that it concerns."""

import math
from collections.abc import Iterable

from gamehall_bus.config.settings import Settings
from gamehall_bus.link import Link, Row
from gamehall_bus.member import Member
from gamehall_bus.network import Network
from gamehall_bus.node import TICK_S
from gamehall_games.rules import SetUp, set_up_here
from gamehall_proto.bus_pb2 import Abandon, CallOff, Decline, Drop, HandOver, Holding, JournalCopy, Result, Role, Stored
from gamehall_proto.entries import Entries
from gamehall_proto.journal import PLAYER_GONE, first_placement, read_ending
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.lobby_pb2 import Comment, Unwatch, Watch, WatchMoves, WatchOver
from gamehall_proto.status_pb2 import Vitals
from gamehall_referee.catch_up_scheduler import CatchUpScheduler
from gamehall_referee.holders import holders_of
from gamehall_referee.hosted_game import HostedGame, fault
from gamehall_referee.noted_moves import ListerHere, StartLister
from gamehall_referee.real_time import RealTimeHostedGame, set_up_hosted_game
from gamehall_referee.recovery import Recovery
from gamehall_referee.tick_scheduler import TickScheduler

LATE_WATCH_S = 5
FLAG_CHECKS_PER_S = 20_000
"""With more games, a flag is noticed later. What a player is charged does not depend on it."""


class Referee(Member):
    role = Role.REFEREE

    def __init__(self, name: str, network: Network, settings: Settings, address: str) -> None:
        super().__init__(name, network, settings, address)
        self.set_up: SetUp = set_up_here
        """A shell may have games run elsewhere."""
        self.start_lister: StartLister = ListerHere
        """And their moves listed elsewhere."""
        self.games: dict[int, HostedGame | Recovery] = {}
        self.by_epoch: dict[int, HostedGame] = {}
        """The live games, by epoch."""
        self._tick_scheduler = TickScheduler(self.by_epoch)
        self.catch_up_scheduler = CatchUpScheduler()
        self.first_due = math.inf
        """No game is due before this, so until then none is looked at."""
        self._sweep_at = self._flags_at = 0.0
        self._just_finished: dict[int, tuple[HostedGame, float]] = {}
        """Games that ended after a hand-over, and until when each is kept for spectators who are still on their way."""
        self._deserted: dict[int, float] = {}
        """The epochs that have a seat without a gateway, and until when its player may resume."""
        self.handlers |= {
            Watch: self._on_watch,
            WatchMoves: self._on_watch_moves,
            Unwatch: self._on_unwatch,
            Comment: self._on_comment,
            Opening: self._on_opening,
            HandOver: self._on_hand_over,
            Drop: self._on_drop,
            CallOff: self._on_call_off,
            Stored: self._on_stored,
            Decline: self._on_decline,
            JournalCopy: self._on_journal_copy,
            Abandon: self._on_abandon,
        }

    def on_rows(self, link: Link, rows: Iterable[Row]) -> None:
        by_epoch = self.by_epoch
        for epoch, entry in rows:
            if hosted := by_epoch.get(epoch):
                hosted.act(link, entry)

    def tick(self) -> None:
        """A real-time game may wake the referee far more often than its other games need."""
        if self.now < self._sweep_at:
            self.wake_at = self._sweep_at
            return
        super().tick()
        self._sweep_at = min(self.wake_at, self.now + TICK_S * 0.9)
        self._just_finished = {game: kept for game, kept in self._just_finished.items() if kept[1] > self.now}
        now = self.now
        if now >= max(self.first_due, self._flags_at):
            self._check_flags()
        for epoch in [epoch for epoch in self._deserted if not self._can_return(self.by_epoch[epoch])]:
            self._deserted[epoch] = now + self.settings.lobby.resume_grace_s
        for epoch in [epoch for epoch, until in self._deserted.items() if until <= now]:
            del self._deserted[epoch]
            self.by_epoch[epoch].give_up_lost_seats(patient=False)

    def flush(self) -> None:
        self._tick_scheduler.run(self.now)
        super().flush()
        if self.catch_up_scheduler.next_at <= self.now:  # After the flush, so that no move waits for it.
            self.catch_up_scheduler.run(self.now)
            super().flush()
        self.wake_at = min(self.wake_at, self._tick_scheduler.next_at, self.catch_up_scheduler.next_at)

    def settle(self, result: Result) -> None:
        if read_ending(result.ending).void:
            # If this is lost, a hand-over finds the game void again.
            self.tell_matchmaker(result)
        else:
            self.keep_result(result)
        self._forget(result.game, result.ending)

    def has_games(self) -> bool:
        return bool(self.games)

    def vitals(self) -> Vitals:
        return Vitals(games=len(self.games))

    def report(self, matchmaker: Link) -> None:
        for game in self.games.values():
            matchmaker.send(Holding(placement=game.placement(), live=isinstance(game, HostedGame)))

    def peer_lost(self, link: Link) -> None:
        """Games with that gateway stop, but keep their journals: the gateway may have died with the only other."""
        for game in [game for game in self.games.values() if any(holder.link is link for holder in game.holders)]:
            self._forget(game.game)
            self.games[game.game] = Recovery(self, game.placement(), game.copy())
        for hosted in self.by_epoch.values():
            self._unwatch(hosted, link)

    def _check_flags(self) -> None:
        now, first_due = self.now, math.inf
        for hosted in self.by_epoch.values():
            if hosted.due <= now:
                hosted.ask_the_time()
            elif hosted.due < first_due:
                first_due = hosted.due
        self.first_due, self._flags_at = first_due, now + len(self.by_epoch) / FLAG_CHECKS_PER_S

    def _on_opening(self, _link: Link, opening: Opening) -> None:
        game, seats = opening.game, opening.seats[:]
        gateways = [seat.gateway for seat in seats]
        holders = holders_of(self.peers, gateways, gateways)
        if holders is None:
            self.games[game] = Recovery(self, first_placement(opening, self.name), None)
            return
        try:
            hosted = set_up_hosted_game(self, opening, Entries(opening.SerializeToString()), holders)
        except Exception as error:
            self.settle(Result(game=game, epoch=game, ending=fault(game, error)))
            return
        if not all(hosted.play.packed):
            hosted.play.omit_for(seats)
        self._keep(hosted)
        hosted.begin()

    def _on_hand_over(self, _link: Link, hand_over: HandOver) -> None:
        placement = hand_over.placement
        earlier = self._forget(placement.game)
        own = earlier.copy() if earlier and hand_over.inherit else None
        recovery = self.games[placement.game] = Recovery(self, placement, own)
        holders = holders_of(self.peers, placement.holders[:], [seat.gateway for seat in placement.seats[:]])
        if holders is not None:
            recovery.seal(holders)
            self._recover(recovery)

    def _on_journal_copy(self, link: Link, copy: JournalCopy) -> None:
        recovery = self.games.get(copy.game)
        if isinstance(recovery, Recovery) and recovery.epoch == copy.epoch:
            recovery.collect(link, copy)
            self._recover(recovery)

    def _recover(self, recovery: Recovery) -> None:
        if recovery.is_complete() and (hosted := recovery.rebuild()):
            self._keep(hosted)
            if hosted.ending:
                hosted.end(hosted.ending)
                return
            hosted.end_if_abandoned()
            if hosted.give_up_lost_seats(patient=True):
                self._deserted[hosted.epoch] = self.now + self.settings.lobby.resume_grace_s

    def _can_return(self, hosted: HostedGame) -> bool:
        """Whether the hall could now give their seats back to all of the game's players who have no gateway."""
        if self.admits(registered=True):
            return True
        return all(self.admits(registered=seat.registered) for seat in hosted.placement().seats if not seat.gateway)

    def _on_watch(self, link: Link, watch: Watch) -> None:
        if isinstance(hosted := self.games.get(watch.game), HostedGame):
            self.catch_up_scheduler.update(hosted.watch(link, watch))
        elif finished := self._just_finished.get(watch.game):
            self.catch_up_scheduler.finish(finished[0].show_missed(link, watch), WatchOver(game=watch.game), self.now)
        else:
            link.send(WatchOver(game=watch.game))

    def _on_watch_moves(self, link: Link, watch: WatchMoves) -> None:
        if isinstance(hosted := self.games.get(watch.game), HostedGame) and hosted.spectators:
            hosted.list_moves(link, 0)
            self.catch_up_scheduler.update(hosted.spectators)

    def _on_unwatch(self, link: Link, unwatch: Unwatch) -> None:
        if isinstance(hosted := self.games.get(unwatch.game), HostedGame):
            self._unwatch(hosted, link)

    def _unwatch(self, hosted: HostedGame, link: Link) -> None:
        if spectators := hosted.spectators:
            spectators.remove(link)
            self.catch_up_scheduler.update(spectators)
            if not spectators.watchers:
                hosted.spectators = None

    def _on_comment(self, _link: Link, comment: Comment) -> None:
        if isinstance(hosted := self.games.get(comment.game), HostedGame) and hosted.spectators:
            hosted.spectators.tell(comment)

    def _on_stored(self, link: Link, stored: Stored) -> None:
        if hosted := self.by_epoch.get(stored.epoch):
            hosted.confirm(link, stored)
            if hosted.spectators and stored.epoch in self.by_epoch:
                self.catch_up_scheduler.update(hosted.spectators)

    def _on_decline(self, _link: Link, decline: Decline) -> None:
        if hosted := self.by_epoch.get(decline.epoch):
            self.settle(Result(game=hosted.game, epoch=hosted.epoch, ending=PLAYER_GONE))

    def _on_drop(self, _link: Link, drop: Drop) -> None:
        if (game := self.games.get(drop.game)) and game.epoch <= drop.epoch:
            self._forget(drop.game)

    def _on_call_off(self, _link: Link, call_off: CallOff) -> None:
        if isinstance(hosted := self.games.get(call_off.game), HostedGame) and hosted.started and not hosted.ending:
            hosted.end(call_off.ending)

    def _on_abandon(self, _link: Link, abandon: Abandon) -> None:
        if (game := self.games.get(abandon.game)) and game.epoch == abandon.epoch:
            self._forget(game.game)
            # A restarted matchmaker may not know of the epoch that replaced this one.
            self.tell_matchmaker(Holding(placement=game.placement(), live=False))

    def _keep(self, hosted: HostedGame) -> None:
        self.games[hosted.game] = self.by_epoch[hosted.epoch] = hosted
        if isinstance(hosted, RealTimeHostedGame):
            self._tick_scheduler.add(hosted, self.now)

    def _forget(self, game: int, ending: bytes = b"") -> HostedGame | Recovery | None:
        earlier = self.games.pop(game, None)
        if earlier and (hosted := self.by_epoch.pop(earlier.epoch, None)):
            self._deserted.pop(hosted.epoch, None)
            if hosted.spectators and ending:
                over = WatchOver(game=game, ending=hosted.for_spectators(ending))
                self.catch_up_scheduler.finish(hosted.spectators, over, self.now)
            elif hosted.spectators:
                self.catch_up_scheduler.drop(hosted.spectators, WatchOver(game=game))
            if ending and hosted.epoch != game and not read_ending(ending).void:
                self._just_finished[game] = hosted, self.now + LATE_WATCH_S
        return earlier
