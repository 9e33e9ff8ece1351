"""What an organiser can change in a tournament's results and entrants, and all that follows from it.

A game that is set aside takes with it any verdict of cheating that it led to. The cleared entrant then has its slot
back, so the games of the default player that stood in for it are set aside too. A cup's later ties stand for as long
as the same slots reach them.
"""

from collections.abc import Sequence
from datetime import datetime

from gamehall_competitions.deals import disclose_finished
from gamehall_competitions.repair_words import describe_pairing, describe_result
from gamehall_competitions.spec import plan
from gamehall_competitions.tournament import Tournament
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name
from gamehall_proto.places import places_by, winners_by
from gamehall_proto.record_pb2 import Ruling
from gamehall_proto.tournament import (
    MAX_ENTRANTS,
    SET_BY_ORGANISER,
    Action,
    Bout,
    Change,
    Entrant,
    Intervention,
    Match,
    Slots,
    Status,
)


class Repair:
    """One intervention: call one of the methods, and then `close`. One that raises `HallError` has changed nothing."""

    def __init__(self, tournament: Tournament, action: Action) -> None:
        self._tournament = tournament
        self._head = tournament.head
        self._action = action
        self._changes: list[Change] = []
        self._pairings_before: dict[tuple[int, int], dict[str, str]] = {}
        self._set_aside: list[int] = []

    def set_status(self, status: Status) -> None:
        self._changes.append(Change(what="status", before=self._head.status, after=status))
        self._head.status, self._head.awaits_return, self._head.waiting_for = status, False, ""

    def pause(self) -> None:
        """A pause that the hall began becomes the organiser's, and no longer ends by itself."""
        if self._head.status == "paused" and not self._head.awaits_return:
            raise HallError("conflict", f"tournament {self._head.id} is paused")
        self.set_status("paused")

    def withdraw(self, name: str) -> None:
        entrant = self._head.entrants[self._entrant(name)]
        if entrant.house:
            raise HallError("conflict", f"{entrant.name} is a default player, which fills the field")
        if entrant.is_out:
            raise HallError("conflict", f"{entrant.name} is already out of the tournament")
        entrant.withdrawn = True
        self._changes.append(Change(what=entrant.name, before="entered", after="withdrawn"))

    def admit(self, name: str) -> None:
        """Enter a newcomer, or take back one who was withdrawn or has cheated."""
        tournament, head = self._tournament, self._head
        if head.status == "open" and head.spec.size is not None and tournament.entered >= head.spec.size:
            raise HallError("conflict", f"tournament {head.id} is full, and about to start")
        index = tournament.named(name)
        if head.status == "open" and (index is None or head.entrants[index].withdrawn):
            # A field that has outgrown the limits could not start.
            plan(head.spec, max(tournament.entered + 1, head.spec.size or len(head.spec.roster)))
        if index is None:
            self._check_room(check_name(name))
            self._changes.append(Change(what=name, before="not entered", after="entered"))
            if (filler := tournament.format.filler_to_replace()) is not None:
                self._replace_filler(filler, name)
                return
            tournament.enter(name)
            for match, pair in tournament.format.make_room() if head.round else ():
                self._pair_anew(match, pair)
        elif (entrant := head.entrants[index]).withdrawn:
            entrant.withdrawn = False
            self._changes.append(Change(what=entrant.name, before="withdrawn", after="entered"))
        elif entrant.cheated:
            self._clear(index)
        else:
            raise HallError("conflict", f"{entrant.name} is already entered")

    def admit_finalist(self, name: str, version: int) -> None:
        """As `admit`, with that version to play its games from now on."""
        self.admit(name)
        entrant = self._head.entrants[self._entrant(name)]
        if entrant.version not in (0, version):
            self._changes.append(Change(what=name, before=f"version {entrant.version}", after=f"version {version}"))
        entrant.version, entrant.seen = version, True

    def replay(self, names: list[str], round: int | None = None, leg: int | None = None) -> None:
        match = self._pairing(names, round)
        indices = range(len(match.bouts)) if leg is None else [self._index(match, leg)]
        if not any((bout := match.bouts[index]).points or bout.game or bout.faults for index in indices):
            raise HallError("conflict", "that has yet to be played")
        for name in names:
            # The others at a table can play it again without that entrant, if they are the ones who are named.
            if self._head.entrants[self._entrant(name)].withdrawn:
                raise HallError("conflict", f"{name} is withdrawn; admit it first, or set the result")
        for index in reversed(indices):
            self._reopen(match, index)

    def set_result(
        self, names: list[str], points: Sequence[float], round: int | None = None, leg: int | None = None
    ) -> None:
        """`points` is in the order of `names`."""
        tournament, match = self._tournament, self._pairing(names, round)
        if len(names) != len(match.slots):
            table = ", ".join(self._head.holder_of(slot).name for slot in match.sides)
            raise HallError("bad_request", f"give a place to each at that table: {table}")
        if leg is None and len(match.bouts) > 1:
            raise HallError("bad_request", f"that pairing has {len(match.bouts)} games; say which leg")
        if not tournament.rules.has_draws and points[0] == points[1] > 0:
            raise HallError("bad_request", f"the {tournament.rules.name} rules have no draws")
        index = self._index(match, leg or 1)
        self._note(match)
        self._drop_play_offs(match, index)
        self._clear_cheaters_of(match.bouts[index].game)
        if not match.bouts[index].points:
            self._reopen(match, index)
        bout = match.bouts[index]
        bout.entrants = bout.entrants or tournament.line_up(match, index)
        by_slot = {self._slot(name): its_points for name, its_points in zip(names, points, strict=True)}
        by_seat = tuple(by_slot[self._head.entrants[entrant].slot] for entrant in bout.entrants)
        bout.scores, bout.forfeits = (), {}
        bout.missing = tuple(each for each in bout.missing if not by_seat[bout.entrants.index(each)])
        tournament.decide(match, index, by_seat, SET_BY_ORGANISER)
        if bout.game:
            places, message = places_by(by_seat), f"the organiser set the result to {describe_result(self._head, bout)}"
            tournament.rulings.append(
                Ruling(game=bout.game, counts=any(by_seat), winners=winners_by(places), places=places, message=message)
            )
        self.follow_bracket(match)

    def follow_bracket(self, match: Match) -> None:
        """If a cup tie now sends on another slot, that one takes over the next tie, which starts afresh."""
        while displaced := self._tournament.format.displaced_by(match):
            self._pair_anew(*displaced)
            self.follow_bracket(displaced[0])

    def shorten(self) -> None:
        """Make this round the last."""
        head = self._head
        self._changes.append(Change(what="rounds", before=str(head.rounds), after=str(head.round)))
        head.rounds = head.round

    def close(self, at: datetime, note: str = "", nonce: str = "") -> Intervention:
        tournament = self._tournament
        for place, before in sorted(self._pairings_before.items()):
            after = describe_pairing(self._head, tournament.matches[place])
            changed = [what for what in after if after[what] != before[what] or not self._head.spec.has_tables]
            self._changes += [Change(what=what, before=before[what], after=after[what]) for what in changed]
        if self._head.status == "finished":
            if tournament.due():
                # The entrants have been told that it is over, and would forfeit.
                self.set_status("paused")
            else:
                tournament.finish()
        intervention = Intervention(
            at=at.replace(microsecond=0),
            action=self._action,
            changes=self._changes,
            set_aside=self._set_aside,
            note=note,
            nonce=nonce,
        )
        tournament.record(intervention)
        return intervention

    def _check_room(self, name: str) -> None:
        head, tournament = self._head, self._tournament
        fillers = sum(bool(each.house) for each in head.entrants) if head.spec.has_tables else 0
        slots = tournament.slots - fillers
        if slots + head.spec.extra_defaults * (head.status == "open") >= MAX_ENTRANTS:
            raise HallError("too_large", f"a field has at most {MAX_ENTRANTS} players")
        if head.status == "open":
            return
        if head.status == "finished":
            obstacle = "the tournament is finished"
        elif tournament.rules.has_default_players:
            obstacle = f"under the {head.spec.rules} rules the field is fixed at the start"
        else:
            obstacle = tournament.format.why_closed()
        if obstacle:
            raise HallError("conflict", f"{name} cannot be admitted: {obstacle}")
        if tournament.format.filler_to_replace() is None:
            plan(head.spec, slots + 1)

    def _replace_filler(self, filler: int, name: str) -> None:
        """The house player's tables are played again, so that the newcomer has as many games as the others."""
        slot = self._head.entrants[filler].slot
        for match in self._tournament.matches.values():
            if slot in match.slots:
                self._pair_anew(match, match.slots)
        self._head.entrants[filler] = Entrant(name=name, slot=slot)

    def _pair_anew(self, match: Match, pair: Slots) -> None:
        self._note(match)
        for index in reversed(range(len(match.bouts))):
            self._reopen(match, index)
        match.slots, match.bouts = pair, self._tournament.bouts_for(pair)
        disclose_finished(match)

    def _reopen(self, match: Match, index: int) -> None:
        if index < len(match.bouts):
            self._note(match)
            bout, match.bouts[index] = match.bouts[index], Bout()
            self._drop_play_offs(match, index)
            self._annul(bout.game)

    def _drop_play_offs(self, match: Match, index: int) -> None:
        """Those after a game that changes may not be needed any more."""
        while len(match.bouts) > max(index + 1, self._head.spec.games_per_pairing):
            self._annul(match.bouts.pop().game)

    def _annul(self, game: int) -> None:
        if game:
            self._set_aside.append(game)
            self._tournament.rulings.append(Ruling(game=game, message="the organiser set this game aside"))
            self._clear_cheaters_of(game)

    def _clear_cheaters_of(self, game: int) -> None:
        for index, entrant in enumerate(self._head.entrants):
            if game and entrant.cheated_in == game:
                self._clear(index)

    def _clear(self, cheater: int) -> None:
        entrants = self._head.entrants
        entrant = entrants[cheater]
        self._changes.append(Change(what=entrant.name, before=f"cheated: {entrant.cheated}", after="cleared"))
        entrant.cheated, entrant.cheated_in = "", 0
        stand_ins = {index for index, each in enumerate(entrants) if index > cheater and each.slot == entrant.slot}
        for match in self._tournament.matches.values():
            for index, bout in enumerate(match.bouts):
                if stand_ins.intersection(bout.entrants or ()):
                    self._reopen(match, index)

    def _note(self, match: Match) -> None:
        """Call it before a pairing changes."""
        self._pairings_before.setdefault((match.round, match.board), describe_pairing(self._head, match))
        self._tournament.reopen(match)

    def _entrant(self, name: str) -> int:
        if (index := self._tournament.named(name)) is None:
            raise HallError("not_found", f"{name!a} is not in tournament {self._head.id}")
        return index

    def _slot(self, name: str) -> int:
        return self._head.entrants[self._entrant(name)].slot

    def _pairing(self, names: list[str], round_: int | None) -> Match:
        """The one that has all of these, who need not be all at its table."""
        slots, matches = set(map(self._slot, names)), self._tournament.matches.values()
        found = [match for match in matches if slots.issubset(match.slots) and round_ in (None, match.round)]
        if len(slots) < len(names):
            raise HallError("bad_request", "name each entrant once")
        if not found:
            when = f"in round {round_}" if round_ else "so far"
            raise HallError("not_found", f"{' and '.join(names)} have not been paired {when}")
        if len(found) > 1:
            rounds = ", ".join(str(match.round) for match in found)
            raise HallError("bad_request", f"{' and '.join(names)} were paired in rounds {rounds}; say which round")
        return found[0]

    @staticmethod
    def _index(match: Match, leg: int) -> int:
        if leg > len(match.bouts):
            raise HallError("not_found", f"that pairing has no leg {leg}: its last is {len(match.bouts)}")
        return leg - 1
