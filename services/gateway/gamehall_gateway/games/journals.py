"""Every game in which a gateway has a seat: the gateway's half of the conversation with referees."""

from collections import deque
from collections.abc import Iterable
from typing import Final

from gamehall_bus.link import Link, Row
from gamehall_bus.member import Member
from gamehall_gateway.games.journal import Journal, read_opening
from gamehall_gateway.games.outages import Outages
from gamehall_gateway.games.resumes import Resumes
from gamehall_gateway.sessions.offers import Offers
from gamehall_gateway.sessions.seat import Seat
from gamehall_proto.bus_pb2 import (
    Abandon,
    Announce,
    Begin,
    ClockQuery,
    Confirm,
    Decline,
    End,
    JournalCopy,
    Placement,
    Refusal,
    Release,
    Reseat,
    Seal,
    Start,
    Stored,
)
from gamehall_proto.journal import read_ending
from gamehall_proto.journal_pb2 import Ending

REPORTS_AT_ONCE: Final = 100
REPORTS_PER_TICK: Final = 10


class Journals:
    def __init__(self, node: Member, offers: Offers, resumes: Resumes) -> None:
        self._resumes = resumes
        self._node = node
        self._offers = offers
        self.by_game: dict[int, Journal] = {}
        self.by_epoch: dict[int, Journal] = {}
        """An epoch is sealed by its removal from here: whatever its referee says then finds no journal."""
        self.away: dict[Seat, float] = {}
        """The seats whose players have lost their connections, and until when each is kept."""
        self.excuses_absence = False
        """The gateway is stopping, so a player who is away may have been sent away, or have no port to come back to."""
        self._unreported: deque[Journal] = deque()
        """Those that have lost their referee. To report thousands in one turn would hold up all the other games."""
        self._outages = Outages(node)
        self._ticked_at = node.now

    def on_steps(self, rows: Iterable[Row]) -> None:
        """Store each entry, and only then show what follows from it."""
        by_epoch, now = self.by_epoch, self._node.now
        for epoch, entry, index, prompt, view in rows:
            journal = by_epoch.get(epoch)
            if journal is None:
                continue
            if entry:
                journal.entries.append(entry)
                actor = journal.seats.get(entry[1])
                if actor is not None and entry in actor.unanswered:
                    actor.answered(entry)
                    if actor.session:
                        actor.session.accepted()
            if view and (seat := journal.seats.get(index)):
                if prompt:
                    seat.owes_move, seat.prompted_at, seat.refused_move = True, now, None
                if seat.session:
                    seat.session.show(view, prompt)

    def keep_seat(self, seat: Seat) -> None:
        """Keep a seat for its player to resume, unless the player never got the token for it."""
        if seat.journal.started or seat.fresh:
            seat.prompted_at += self._outages.in_turn_s(seat)
            seat.vacate()
            self.away[seat] = self._node.now + self._node.settings.lobby.resume_grace_s

    def awaits_a_resume(self) -> bool:
        """Whether a seat is kept for its player, or the gateway at which one was resumed may still lack the journal."""
        return bool(self._resumes.open) or any(
            seat.is_in_play() or (seat.journal.live is None and seat.journal.game in self.by_game) for seat in self.away
        )

    def tick(self) -> None:
        self._report_some(REPORTS_PER_TICK)
        self._outages.note(self._ticked_at)
        span_s, self._ticked_at = self._node.now - self._ticked_at, self._node.now
        for seat in self.away:
            # The hall's own outage counts against neither the player's grace nor its clock.
            if is_outage := not self._can_return(seat):
                self.away[seat] = self._node.now + self._node.settings.lobby.resume_grace_s
            # A house player's absence is the hall's doing too, but the game must end if it never comes back.
            if is_outage or (seat.owes_move and seat.is_house()):
                seat.prompted_at = min(seat.prompted_at + span_s, self._node.now)
        for seat in [seat for seat, until in self.away.items() if until <= self._node.now]:
            if not seat.is_in_play():
                del self.away[seat]
            elif not seat.fresh:
                del self.away[seat]
                seat.leave("disconnected")

    def referee_lost(self, link: Link) -> None:
        for journal in self.by_game.values():
            if journal.link is link:
                self._seal(journal)
                self._unreported.append(journal)
        self._report_some(REPORTS_AT_ONCE)

    def _report_some(self, count: int) -> None:
        """The news of the broken link already makes the matchmaker move the games that it knows to need that link."""
        while self._unreported and count:
            journal = self._unreported.popleft()
            if journal.link is None and self.by_game.get(journal.game) is journal:
                self._node.tell_matchmaker(journal.holding())
                count -= 1

    def clear(self) -> None:
        """Give up every journal, but no result that a player may have been told."""
        for result in filter(None, map(Journal.result, self.by_game.values())):
            self._node.keep_result(result)
        self.by_game.clear()
        self.by_epoch.clear()
        self.away.clear()
        self._unreported.clear()

    def on_begin(self, link: Link, begin: Begin) -> None:
        encoded, here, offers = begin.opening, self._node.name, self._offers
        opening = read_opening(encoded)
        game = opening.game
        mine = {seat.ticket: index for index, seat in enumerate(opening.seats[:]) if seat.gateway == here}
        if not mine.keys() <= offers.open.keys():
            link.send(Decline(epoch=game))
            return
        journal = self.by_game[game] = self.by_epoch[game] = Journal(self._node, game, encoded, link)
        for ticket, index in mine.items():
            session = offers.take(ticket)
            session.seat = journal.seats[index] = Seat(journal, index, ticket, session)
        if begin.sole:
            journal.start(link)
        else:
            link.send(Stored(epoch=game, length=1))

    def on_start(self, link: Link, start: Start) -> None:
        if journal := self.by_epoch.get(start.epoch):
            journal.start(link)

    def on_refusal(self, _link: Link, refusal: Refusal) -> None:
        if (journal := self.by_epoch.get(refusal.epoch)) and (seat := journal.seats.get(refusal.seat)):
            seat.refused(refusal.number, refusal.code, refusal.detail)

    def on_clock_query(self, link: Link, query: ClockQuery) -> None:
        if (journal := self.by_epoch.get(query.epoch)) and (seat := journal.seats.get(query.seat)):
            link.rows.append((query.epoch, seat.waited(self._outages.in_turn_s(seat))))

    def on_confirm(self, link: Link, confirm: Confirm) -> None:
        if journal := self.by_epoch.get(confirm.epoch):
            spent_ms = {index: ms for index, seat in journal.seats.items() if (ms := seat.spent_ms())}
            link.send(
                Stored(epoch=confirm.epoch, length=len(journal.entries) + bool(journal.ending), spent_ms=spent_ms)
            )

    def on_reseat(self, _link: Link, reseat: Reseat) -> None:
        if (journal := self.by_epoch.get(reseat.epoch)) and (seat := journal.seats.get(reseat.seat)):
            seat.fresh, seat.gone, seat.number = False, reseat.gone, reseat.number
            seat.owes_move, seat.prompted_at = reseat.prompt, self._node.now - reseat.spent_ms / 1000
            if seat.session:
                seat.session.game_started(seat)
            if seat.session:  # It may have turned the seat down.
                seat.session.show(reseat.view, reseat.prompt)

    def on_end(self, link: Link, end: End) -> None:
        if journal := self.by_epoch.get(end.epoch):
            journal.ending = end.ending
            link.send(Stored(epoch=end.epoch, length=journal.entries.length + 1))

    def on_announce(self, _link: Link, announce: Announce) -> None:
        if journal := self.by_epoch.get(announce.epoch):
            journal.announce(read_ending(journal.ending))

    def on_seal(self, link: Link, seal: Seal) -> None:
        if self._node.leaving:
            return  # It has given up its journals. Its eviction brings a new epoch, in which it has no part.
        placement = seal.placement
        journal = self.by_game.get(placement.game)
        if journal is None and placement.game in self._resumes.open:
            journal = self.by_game[placement.game] = Journal(self._node, placement.game, b"", link)
            journal.link = None
        if journal is None:
            # The old referee's Begin may still be on its way, and must not find these tickets open.
            self._offers.renew([seat.ticket for seat in placement.seats if seat.gateway == self._node.name])
            link.send(JournalCopy(game=placement.game, epoch=placement.epoch, unknown=True))
        elif placement.epoch > journal.epoch:
            self._abandon(journal)
            self.by_epoch[placement.epoch] = journal
            self._reseat(journal, placement)
            link.send(journal.move_to(link, placement))
            if not journal.entries:
                # The game may have been settled and released just before, and then nothing else would end this copy.
                self._node.tell_matchmaker(journal.holding())

    def on_release(self, _link: Link, release: Release) -> None:
        if self._resumes.open:
            self._resumes.repeat(release.game)
        if release.tickets:
            self._offers.call_off(release.tickets, Ending.FromString(release.ending))
        if journal := self.by_game.get(release.game):
            if not release.keep:
                del self.by_game[release.game]
            if journal.ending and journal.written_in == journal.epoch:
                self._seal(journal)
            else:
                self._abandon(journal)
            if journal.seats:
                journal.announce(Ending.FromString(release.ending))

    def _can_return(self, seat: Seat) -> bool:
        """Whether the hall could give this seat back now. One that is no longer in play needs nothing."""
        node, journal = self._node, seat.journal
        if not seat.is_in_play():
            return True
        if self.excuses_absence or not (journal.live and node.admits(registered=False)):
            return False
        return node.admits(registered=True) or not (journal.entries and journal.opening().seats[seat.index].registered)

    def _reseat(self, journal: Journal, placement: Placement) -> None:
        """Give up the seats that have been resumed elsewhere, and take those resumed here."""
        for index, placed in enumerate(placement.seats):
            is_here = placed.gateway == self._node.name
            if earlier := journal.seats.get(index):
                if is_here and earlier.ticket == placed.ticket:
                    continue
                earlier.prompted_at += self._outages.in_turn_s(earlier)
                journal.unseat(earlier)
            resume = self._resumes.take(journal.game, placed.ticket) if is_here else None
            if resume or (is_here and not journal.ending):
                seat = journal.seats[index] = Seat(journal, index, placed.ticket, None)
                seat.fresh, seat.refused_move = True, earlier.refused_move if earlier else None
                if resume and not resume.session.closed and not resume.session.seat:
                    self._offers.withdraw(resume.session)
                    seat.session, resume.session.seat = resume.session, seat
                else:
                    self.keep_seat(seat)

    def _abandon(self, journal: Journal) -> None:
        if journal.link:
            journal.link.send(Abandon(game=journal.game, epoch=journal.epoch))
        self._seal(journal)

    def _seal(self, journal: Journal) -> None:
        self.by_epoch.pop(journal.epoch, None)
        journal.link = journal.live = None
