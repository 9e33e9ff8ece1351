"""A game in one epoch at one referee: it judges actions, and keeps every holder's journal up to date."""

import logging
import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Protocol

from mypy_extensions import mypyc_attr

from gamehall_bus.link import Link
from gamehall_games.contract import GameFault
from gamehall_games.game import Outcome
from gamehall_games.play import Play, Refused
from gamehall_games.real_time_play import start_play
from gamehall_games.rules import SetUp
from gamehall_proto.bus_pb2 import (
    Announce,
    Begin,
    ClockQuery,
    Confirm,
    End,
    JournalCopy,
    Placement,
    Refusal,
    Result,
    Start,
    Stored,
)
from gamehall_proto.endings import without_details
from gamehall_proto.entries import Entries
from gamehall_proto.journal import (
    EXTEND,
    HEADER,
    LEAVE,
    MAX_DETAIL_CHARACTERS,
    UNNUMBERED,
    WAITED,
    first_placement,
    parting,
    void,
)
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.lobby_pb2 import RunningClock, Scene, Watch
from gamehall_proto.sharing import shared
from gamehall_referee.holders import Holder, Holders
from gamehall_referee.noted_moves import NotedMoves, StartLister
from gamehall_referee.spectators import Spectators

log = logging.getLogger(__name__)


class Host(Protocol):
    """What a hosted game needs from its referee."""

    name: str
    now: float
    first_due: float
    """No game is due before this."""
    set_up: SetUp
    start_lister: StartLister

    def settle(self, result: Result) -> None:
        """Report a result and forget the game."""


@mypyc_attr(allow_interpreted_subclasses=True)
class HostedGame:
    __slots__ = (
        "_host",
        "_placement",
        "_stored",
        "due",
        "ending",
        "entries",
        "epoch",
        "game",
        "holders",
        "play",
        "spectators",
        "started",
    )

    def __init__(self, host: Host, play: Play, entries: Entries, game: int, holders: Holders) -> None:
        self._host = host
        self._placement = b""
        self.play = play
        self.game = self.epoch = game
        self.holders = holders
        self._stored: Sequence[int] = shared((0,) * len(holders))
        """The length of the journal that each holder has confirmed."""
        self.entries = entries
        self.ending = b""
        self.started = False
        self.spectators: Spectators | None = None
        self.due = math.inf
        """When a seat may have run out of time. Only `set_due` makes it earlier."""

    def placement(self) -> Placement:
        if self._placement:
            return Placement.FromString(self._placement)
        return first_placement(Opening.FromString(self.entries.opening), self._host.name)

    def place(self, placement: Placement) -> None:
        self.epoch = placement.epoch
        self.play.omit_for(placement.seats)
        self._placement = placement.SerializeToString()

    def copy(self) -> JournalCopy:
        return self.entries.into(JournalCopy(written_in=self.epoch, ending=self.ending, started=self.started))

    def begin(self) -> None:
        """Send entry 0. Players hear of the game once every holder has stored it."""
        sole = len(self.holders) == 1
        for holder in self.holders:
            holder.link.send(Begin(opening=self.entries.opening, sole=sole))
        if sole:
            self._start()

    def confirm(self, link: Link, confirmation: Stored) -> None:
        """A holder has stored the journal up to some length."""
        stored = length = confirmation.length
        if len(self.holders) > 1:
            earlier = zip(self.holders, self._stored, strict=True)
            self._stored = [length if holder.link is link else confirmed for holder, confirmed in earlier]
            stored = min(self._stored)
        if self.spectators:
            self.spectators.confirm(link, confirmation)
        if not self.started and stored:
            for holder in self.holders:
                holder.link.send(Start(epoch=self.epoch))
            self._start()
        elif stored > len(self.entries):
            for holder in self.holders:
                holder.link.send(Announce(epoch=self.epoch))
            if self.spectators:
                self.spectators.release(is_settled=True)
            self._host.settle(self.result())

    def act(self, link: Link | None, entry: bytes) -> None:
        """Judge an action, and publish it if it is accepted."""
        if self.ending:
            return
        play, gone = self.play, self.play.gone
        try:
            prompted = play.apply(entry)
            if prompted is None:
                self._reconsider(entry)
                return
            self.entries.append(entry)
            self.publish(entry, prompted, self.holders)
            if self.spectators:
                self._show(self.spectators, entry)
            if len(prompted) == 1 == len(play.game.to_act):
                self.set_due(self._host.now + play.clocks.allowed_ms[prompted[0]] / 1000)
            elif prompted:
                self._arm(prompted)
            elif play.game.outcome is not None:
                self.end(play.ending())
            if play.gone != gone:
                self.end_if_abandoned()
        except Refused as refusal:
            _, seat, number, _ = HEADER.unpack_from(entry)
            detail = str(refusal)[:MAX_DETAIL_CHARACTERS]
            if link:
                link.send(Refusal(epoch=self.epoch, seat=seat, number=number, code=refusal.code, detail=detail))
        except Exception as error:
            self.fail(error)

    def publish(self, entry: bytes, prompted: Sequence[int], holders: Sequence[Holder]) -> None:
        """Send holders an entry, and the views that follow from it. All get the entry, even if a view raises."""
        play, epoch, failure = self.play, self.epoch, None
        changed = play.change
        for holder in holders:
            unsent, rows = entry, holder.link.rows
            try:
                for seat in holder.seats if changed else ():
                    if play.omitted[seat] and play.skips_echo(entry, seat, prompted):
                        continue
                    if view := play.view(seat):
                        rows.append((epoch, unsent, seat, seat in prompted, view))
                        unsent = b""
            except Exception as error:
                changed, failure = None, error
            if unsent:
                rows.append((epoch, unsent, 0, False, b""))
        if failure:
            raise failure

    def show_opening(self, holders: Sequence[Holder]) -> Sequence[int]:
        """Send the first views, and return the seats whose turn begins."""
        self.publish(b"", self.play.game.to_act, holders)
        return self.play.game.to_act

    def catch_up(self, behind: dict[Holder, tuple[int, bool]]) -> dict[int, int]:
        """Replay the journal, and send each holder what it has missed, given its length and whether it has started.

        Returns the index of the entry with which each seat's last turn began.
        """
        self.show_opening([holder for holder, (_, started) in behind.items() if not started])
        turn_began: dict[int, int] = {}
        first_missed = min([length for length, _ in behind.values()], default=self.entries.length)
        for index, entry in enumerate(islice(self.entries, 1, None), 1):
            prompted = self.play.apply(entry)
            if prompted is None:
                raise ValueError(f"entry {index} does not replay")
            for seat in prompted:
                turn_began[seat] = index
            if index >= first_missed:
                self.publish(entry, prompted, [holder for holder, (length, _) in behind.items() if length <= index])
        return turn_began

    def is_on_turn(self, seat: int) -> bool:
        return seat in self.play.game.to_act and self.play.game.outcome is None

    def scene(self) -> Scene:
        """What spectators are shown after an entry."""
        return self._present(self.play.state(None))

    def watch(self, link: Link, watch: Watch) -> Spectators:
        """Show a gateway the present scene, or if it has come from another referee, each that it has missed."""
        spectators = self.spectators = self.spectators or Spectators(self.game)
        spectators.add(link)
        if watch.HasField("moves"):
            self.list_moves(link, watch.moves)
        try:
            for scene in self.scenes_after(watch.position):
                spectators.stage(scene, self.holders, only=link)
        except Exception as error:
            self.fail(error)
        self._ask_for_confirmation(spectators)
        return spectators

    def list_moves(self, link: Link, first: int) -> None:
        """Send a gateway that watches the game its moves too. In real time, nobody is shown the actions."""
        spectators = self.spectators
        if spectators and link in spectators.watchers and not self.play.game.tick_ms:
            spectators.noted = spectators.noted or NotedMoves(self.entries, self._host.start_lister)
            spectators.watchers[link].moves = first

    def show_missed(self, link: Link, watch: Watch) -> Spectators:
        """Like `watch`, for a game that is settled and so has nothing left to confirm."""
        self.holders, self.spectators = (), Spectators(self.game, self.spectators.noted if self.spectators else None)
        return self.watch(link, watch)

    def for_spectators(self, ending: bytes) -> bytes:
        """If another game may be dealt the same cards, they are told no more of it than the record will tell."""
        if not Opening.FromString(self.entries.opening).deal:
            return ending
        return without_details(Ending.FromString(ending)).SerializeToString()

    def give_up_lost_seats(self, *, patient: bool) -> bool:
        """Forfeit the seats whose gateway is gone, but if `patient` not those that can resume. True if any is left."""
        seats, gone = self.placement().seats, self.play.gone
        away = [index for index, seat in enumerate(seats) if not seat.gateway and index not in gone]
        lost = [index for index in away if not (patient and seats[index].resumable)]
        if len(lost) > 1 and len(lost) + len(gone) == len(seats) and not self.ending:
            self.end(void("hall_fault", "the hall lost every player's gateway"))
        for seat in lost:
            cause = parting("hall_fault", "the hall lost the player's gateway")
            self.act(None, HEADER.pack(LEAVE, seat, UNNUMBERED, 0) + cause)
        return len(away) > len(lost) and not self.ending

    def end_if_abandoned(self) -> None:
        """House players do not play on among themselves when everybody else has left. Those still in play win.

        In a tournament or an arena they do, because only the game's own end gives the places of those who are out.
        """
        play, opening = self.play, Opening.FromString(self.entries.opening)
        seats = opening.seats
        left = [index for index in range(len(seats)) if index not in play.gone]
        is_abandoned = {seat.house for seat in seats} == {True, False} and all(seats[i].house for i in left)
        if is_abandoned and not (self.ending or opening.tournament or opening.arena):
            winners = play.to_act() if play.game.tick_ms else tuple(left)
            self.end(play.ending_with(Outcome(winners, "abandoned"), detail="only house players remained"))

    def set_due(self, due: float) -> None:
        self.due = due
        if due < self._host.first_due:
            self._host.first_due = due

    def ask_the_time(self) -> None:
        """Only a seat's gateway knows how long the player has really had, so a flag falls on its word."""
        self.due = math.inf
        for holder in self.holders:
            for seat in holder.seats:
                if seat in self.play.game.to_act:
                    holder.link.send(ClockQuery(epoch=self.epoch, seat=seat))

    def end(self, ending: bytes) -> None:
        """Send the ending. Players and the matchmaker hear of it once every holder has stored it."""
        self.ending = ending
        self.due = math.inf
        for holder in self.holders:
            holder.link.send(End(epoch=self.epoch, ending=ending))
        if not self.holders:
            self._host.settle(self.result())

    def fail(self, error: BaseException) -> None:
        if not self.ending:
            self.end(fault(self.game, error))

    def result(self) -> Result:
        """What goes into the record."""
        return self.entries.into(Result(game=self.game, epoch=self.epoch, ending=self.ending))

    def _start(self) -> None:
        self.started = True
        try:
            self._arm(self.show_opening(self.holders))
        except Exception as error:
            self.fail(error)

    def scenes_after(self, position: int) -> Iterator[Scene]:
        if not position:
            yield self._present(self.play.state(None))
            return
        if position < len(self.entries):
            play = start_play(Opening.FromString(self.entries.opening), self._host.set_up)
            for length, entry in enumerate(islice(self.entries, 1, None), 2):
                play.apply(entry)
                if length > position and play.change:
                    yield Scene(game=self.game, position=length, state=play.state(None), clocks=self._clocks_of(play))
        yield self._present(b"")  # A hand-over may not have been charged.

    def _present(self, state: bytes) -> Scene:
        return Scene(game=self.game, position=len(self.entries), state=state, clocks=self._clocks_of(self.play))

    def _clocks_of(self, play: Play) -> list[RunningClock]:
        """Their holders have yet to say how far they have run. The clock of a seat with no gateway stands still."""
        clocks, to_act = play.clocks, play.to_act()
        return [
            RunningClock(seat=seat, allowed_ms=int(allowed_ms) if clocks.controls[seat].move_ms < math.inf else None)
            for holder in self.holders
            for seat in holder.seats
            if seat in to_act and (allowed_ms := clocks.allowed_ms[seat]) < math.inf
        ]

    def _show(self, spectators: Spectators, entry: bytes) -> None:
        if spectators.noted:
            spectators.noted.append(entry)
        if self.play.change or entry[0] == EXTEND:
            spectators.stage(self.scene() if self.play.change else self._present(b""), self.holders)
            self._ask_for_confirmation(spectators)

    def _ask_for_confirmation(self, spectators: Spectators) -> None:
        for holder in self.holders:
            holder.link.send(Confirm(epoch=self.epoch))
        if not self.holders:
            spectators.release()

    def _arm(self, prompted: Sequence[int]) -> None:
        allowed_ms, now = self.play.clocks.allowed_ms, self._host.now
        due = math.inf if len(prompted) == len(self.play.game.to_act) else self.due
        for seat in prompted:
            if (at := now + allowed_ms[seat] / 1000) < due:
                due = at
        self.set_due(due)

    def _reconsider(self, entry: bytes) -> None:
        """A seat that turns out to have time left is asked again when that has passed."""
        what, seat, _, elapsed_ms = HEADER.unpack_from(entry)
        if what == WAITED and seat in self.play.game.to_act:
            self.set_due(min(self.due, self._host.now + (self.play.clocks.allowed_ms[seat] - elapsed_ms) / 1000))


def fault(game: int, error: BaseException) -> bytes:
    """The ending of a game whose own code failed."""
    log.error("game %d is void: its rules failed", game, exc_info=error, extra={"games": [game]})
    return void("game_fault", f"the game's rules failed: {error if isinstance(error, GameFault) else repr(error)}")
