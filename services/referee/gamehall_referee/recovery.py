"""Taking a game over: seal the old epoch at every holder, replay the best journal, and send each what it missed."""

from gamehall_bus.link import Link
from gamehall_proto.bus_pb2 import JournalCopy, Placement, Result, Seal, Start
from gamehall_proto.journal import HEADER, LEAVE, UNNUMBERED, parting, void
from gamehall_proto.journal_pb2 import Opening
from gamehall_referee.play import Play
from gamehall_referee.table import Holder, Host, Table, fault

_GATEWAY_LOST = ("hall_fault", "the hall lost the player's gateway")


class Recovery:
    """A game that is at this referee but not live: it waits for journals, or for a new epoch."""

    def __init__(self, host: Host, placement: Placement, own: JournalCopy | None) -> None:
        self._host = host
        self._placement = placement
        self._own = own
        self._copies: dict[Link, JournalCopy] = {}
        self.game = placement.game
        self.epoch = placement.epoch
        self.holders: list[Holder] = []
        self.broken = True
        """A link that it needs has ended, so only a new epoch can revive the game."""

    def placement(self) -> Placement:
        return self._placement

    def copy(self) -> JournalCopy | None:
        """The journal that this referee had from an earlier epoch."""
        return self._own

    def seal(self, holders: list[Holder]) -> None:
        self.holders = holders
        self.broken = False
        for holder in holders:
            holder.link.send(Seal(placement=self._placement))

    def collect(self, link: Link, copy: JournalCopy) -> None:
        self._copies[link] = copy

    def is_complete(self) -> bool:
        return not self.broken and len(self._copies) == len(self.holders)

    def rebuild(self) -> Table | None:
        """Replay the game and bring every holder up to date. `None` if it is settled as void instead."""
        copies = list(self._copies.values())
        # A gateway without the game either never began it or has seen it settled. Playing on could contradict that.
        forgotten = any(copy.unknown for copy in copies)
        if self._own and not forgotten:
            copies.append(self._own)
        ending = next((copy.ending for copy in copies if copy.ending), b"")
        deserted = any(not seat.gateway for seat in self._placement.seats)
        if not any(copy.entries for copy in copies):
            return self._give_up(void("hall_fault", "no copy of the game's journal is left"))
        if not ending and (forgotten or (deserted and not any(copy.started for copy in copies))):
            return self._give_up(void("not_started", "a player was gone before the game began"))
        self.holders = [holder for holder in self.holders if not self._copies[holder.link].unknown]
        best = max(copies, key=lambda copy: (copy.written_in, len(copy.entries)))
        try:
            table = self._replay(best.entries[:])
        except Exception as error:
            return self._give_up(ending or fault(self.game, error))
        table.ending = ending
        return table

    def resume(self, table: Table) -> None:
        """Go on from where the journal stops."""
        play = table.play
        if table.ending or play.game.outcome is not None:
            table.end(table.ending or play.ending())
            return
        seats = self._placement.seats
        lost = [index for index, seat in enumerate(seats) if not seat.gateway and index not in play.gone]
        if len(lost) > 1 and len(lost) + len(play.gone) == len(seats):
            table.end(void("hall_fault", "the hall lost every player's gateway"))
            return
        table.due = self._host.now
        for seat in lost:
            table.act(None, HEADER.pack(LEAVE, seat, UNNUMBERED, 0) + parting(*_GATEWAY_LOST))

    def _replay(self, entries: list[bytes]) -> Table:
        play = Play(Opening.FromString(entries[0]))
        table = Table(self._host, play, entries[0], self.game, self.holders)
        table.place(self._placement)
        table.entries, table.started = entries, True
        lengths = {holder: len(self._copies[holder.link].entries) for holder in self.holders}
        for holder in self.holders:
            holder.link.send(Start(epoch=self.epoch))
        table.publish(b"", play.game.to_act, [each for each in self.holders if not self._copies[each.link].started])
        for index in range(1, len(entries)):
            prompted = play.apply(entries[index])
            if prompted is None:
                raise ValueError(f"entry {index} does not replay")
            if behind := [holder for holder, length in lengths.items() if length <= index]:
                table.publish(entries[index], prompted, behind)
        return table

    def _give_up(self, ending: bytes) -> Table | None:
        self._host.settle(Result(game=self.game, epoch=self.epoch, ending=ending))
        return None
