"""Taking a game over: seal the old epoch at every holder, replay the best journal, and send each what it missed."""

from collections.abc import Iterable

from gamehall_bus.link import Link
from gamehall_proto.bus_pb2 import JournalCopy, Placement, Reseat, Result, Seal, Start
from gamehall_proto.entries import Entries
from gamehall_proto.journal import JOURNAL_LOST, OPENING_LOST, PLAYER_GONE
from gamehall_proto.journal_pb2 import Opening
from gamehall_referee.holders import Holder, Holders
from gamehall_referee.hosted_game import Host, HostedGame, fault
from gamehall_referee.real_time import set_up_hosted_game


class Recovery:
    """A game that is at this referee but not live: it waits for journals, or for a new epoch."""

    def __init__(self, host: Host, placement: Placement, own: JournalCopy | None) -> None:
        self._host = host
        self._placement = placement
        self._own = own
        self._copies: dict[Link, JournalCopy] = {}
        self.game = placement.game
        self.epoch = placement.epoch
        self.holders: Holders = ()
        self.broken = True
        """A link that it needs has ended, so only a new epoch can revive the game."""

    def placement(self) -> Placement:
        return self._placement

    def copy(self) -> JournalCopy | None:
        """The journal that this referee had from an earlier epoch."""
        return self._own

    def seal(self, holders: Holders) -> None:
        self.holders = holders
        self.broken = False
        for holder in holders:
            holder.link.send(Seal(placement=self._placement))

    def collect(self, link: Link, copy: JournalCopy) -> None:
        self._copies[link] = copy

    def is_complete(self) -> bool:
        return not self.broken and len(self._copies) == len(self.holders)

    def rebuild(self) -> HostedGame | None:
        """Replay the game and bring every holder up to date. `None` if it is settled as void instead."""
        copies = list(self._copies.values())
        # A gateway without the game either never began it or has seen it settled. Playing on could contradict that.
        forgotten = any(copy.unknown for copy in copies)
        if self._own and not forgotten:
            copies.append(self._own)
        ending = next((copy.ending for copy in copies if copy.ending), b"")
        deserted = any(not seat.gateway for seat in self._placement.seats)
        if not any(copy.entries for copy in copies):
            return self._give_up(OPENING_LOST if forgotten and not deserted else JOURNAL_LOST)
        if not ending and (forgotten or (deserted and not any(copy.started for copy in copies))):
            return self._give_up(PLAYER_GONE)
        if forgotten:
            self.holders = tuple(holder for holder in self.holders if not self._copies[holder.link].unknown)
        best = max(copies, key=lambda copy: (copy.written_in, len(copy.entries)))
        try:
            hosted = self._replay(Entries.of(best))
            hosted.ending = ending or (hosted.play.ending() if hosted.play.game.outcome else b"")
        except Exception as error:
            return self._give_up(ending or fault(self.game, error), best.entries)
        return hosted

    def _replay(self, entries: Entries) -> HostedGame:
        hosted = set_up_hosted_game(self._host, Opening.FromString(entries.opening), entries, self.holders)
        hosted.place(self._placement)
        hosted.started = True
        hosted.set_due(self._host.now)
        # A resumed seat is shown only the present, so the catching up leaves it out.
        copies = {}
        for holder in self.holders:
            copy = self._copies[holder.link]
            copies[Holder(holder.link, tuple(seat for seat in holder.seats if seat not in copy.fresh))] = copy
            holder.link.send(Start(epoch=self.epoch))
            if not copy.entries:
                holder.link.rows.append((self.epoch, entries.opening, 0, False, b""))
        turn_began = hosted.catch_up({each: (len(copy.entries) or 1, copy.started) for each, copy in copies.items()})
        for holder, copy in copies.items():
            for seat in copy.fresh:
                holder.link.send(self._reseat(hosted, seat, turn_began.get(seat, 0)))
        return hosted

    def _reseat(self, hosted: HostedGame, seat: int, turn_began: int) -> Reseat:
        """A player does not get its thinking time back by reconnecting."""
        spent_ms = [copy.spent_ms.get(seat, 0) for copy in self._copies.values() if len(copy.entries) > turn_began]
        return Reseat(
            epoch=self.epoch,
            seat=seat,
            number=hosted.play.numbers[seat],
            view=hosted.play.state(seat),
            prompt=hosted.is_on_turn(seat),
            spent_ms=max(spent_ms, default=0),
            gone=seat in hosted.play.gone,
        )

    def _give_up(self, ending: bytes, entries: Iterable[bytes] = ()) -> HostedGame | None:
        self._host.settle(Result(game=self.game, epoch=self.epoch, ending=ending, entries=entries))
        return None
