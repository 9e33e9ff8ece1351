"""Starts a tournament's game that is due, or decides it without play when its players do not come."""

from gamehall_competitions.tournament import Tournament
from gamehall_competitions.verdicts import enter_walkover
from gamehall_matchmaker.games.catalog import Terms
from gamehall_matchmaker.pairing.offers import OpenOffer
from gamehall_matchmaker.tournaments.attendance import Attendance
from gamehall_matchmaker.tournaments.calls import Calls, place_of
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_matchmaker.tournaments.starter import Starter
from gamehall_proto.names import key_of
from gamehall_proto.tournament import MAX_FAULTS, NO_SHOW, Entrant, Match


class Arranger:
    def __init__(
        self, hall: Hall, tournament: Tournament, terms: Terms, attendance: Attendance, calls: Calls, starter: Starter
    ) -> None:
        self._hall = hall
        self._tournament = tournament
        self._terms = terms
        self._attendance = attendance
        self._calls = calls
        self._starter = starter
        self.absent_house = ""
        """A house player that a table needs, and that is not logged in for this game."""

    def arrange(self, match: Match, index: int, at_play: set[str]) -> bool:
        """Take the game a step further, and return whether it has begun. `at_play` are in other games of ours."""
        arrange = self._arrange_table if self._tournament.head.spec.has_tables else self._arrange_pair
        return arrange(match, index, at_play)

    def _arrange_pair(self, match: Match, index: int, at_play: set[str]) -> bool:
        seated = self._tournament.line_up(match, index)
        entrants = [self._tournament.head.entrants[entrant] for entrant in seated]
        offers = self._ask_for(entrants)
        if any(entrant.withdrawn for entrant in entrants):
            self._forfeit_withdrawn(match, index, seated)
        elif any(key_of(entrant.name) in at_play for entrant in entrants):
            # The tournament itself is keeping a player busy, so nobody's wait has begun.
            self._attendance.restart_wait(place_of(match, index))
        elif not (late := [each for each, offer in zip(seated, offers, strict=True) if not offer]):
            return self._start(match, index, offers)
        elif self._gives_up(match, index, late):
            self._walk_over(match, index, late, NO_SHOW)
        return False

    def _arrange_table(self, match: Match, index: int, at_play: set[str]) -> bool:
        """House players sit in for those who are missing. Nobody loses for want of one: the game waits."""
        head, place = self._tournament.head, place_of(match, index)
        seated = {each: head.entrants[each] for each in self._tournament.line_up(match, index)}
        awaited = [each for each, its in seated.items() if not (its.house or its.withdrawn)]
        if any(key_of(seated[each].name) in at_play for each in awaited):
            self._attendance.restart_wait(place)
            return False
        late = [each for each in awaited if not self._hall.offers_of(seated[each], self._terms)]
        if late and not self._gives_up(match, index, late):
            return False
        missing = [each for each, its in seated.items() if its.withdrawn or each in late]
        if late == awaited or len(seated) - len(missing) < 2:
            self._walk_over(match, index, missing)
            return False
        entrants = self._starter.players(match, index, missing)
        if all(offers := self._ask_for(entrants)):
            return self._start(match, index, offers, tuple(missing))
        for each, entrant, offer in zip(seated, entrants, offers, strict=True):
            if not offer:
                self._attendance.free(place, entrant, each)
                if not self._hall.has_house(entrant.house, self._terms.kind):
                    self.absent_house = entrant.house
        return False

    def _ask_for(self, entrants: list[Entrant]) -> list[OpenOffer | None]:
        """Their offers. If only house players are lacking, those start no other game."""
        offers = self._hall.offers_for(entrants, self._terms)
        if all(offer or entrant.house for offer, entrant in zip(offers, entrants, strict=True)):
            self._hall.offers.house_in_demand.update(key_of(entrant.house) for entrant in entrants if entrant.house)
        return offers

    def _start(self, match: Match, index: int, offers: list[OpenOffer | None], missing: tuple[int, ...] = ()) -> bool:
        call = self._calls.open.get(place := place_of(match, index))
        afresh = bool(call and call.starts_afresh)
        if has_begun := self._starter.start(match, index, list(filter(None, offers)), missing, starts_afresh=afresh):
            self._calls.open.pop(place, None)
        return has_begun

    def _gives_up(self, match: Match, index: int, late: list[int]) -> bool:
        """Whether the entrants who are late now forfeit."""
        place, bout = place_of(match, index), match.bouts[index]
        if not self._attendance.wait_for(place, late, call.absent if (call := self._calls.open.get(place)) else ()):
            return False
        if bout.faults and not set(late).issubset(bout.missing):
            # A game that fails turns its players away, so their absence is not their own doing.
            bout.faults = MAX_FAULTS
            self._tournament.touch(match)
            return False
        return True

    def _forfeit_withdrawn(self, match: Match, index: int, seated: tuple[int, ...]) -> None:
        """An opponent that has played no game must be here to collect its point."""
        entrants = {each: self._tournament.head.entrants[each] for each in seated}
        away = [
            each for each, its in entrants.items() if not (its.withdrawn or its.house or self._hall.is_present(its))
        ]
        awaited = [each for each in away if not self._tournament.has_played(each)]
        missing = [each for each, its in entrants.items() if its.withdrawn or each in awaited]
        if all(map(self._attendance.is_long_absent, awaited)):
            self._walk_over(match, index, missing, NO_SHOW if awaited else "withdrew")

    def _walk_over(self, match: Match, index: int, missing: list[int], why: str = "") -> None:
        self._starter.forget(match.bouts[index].game)
        enter_walkover(self._tournament, match, index, missing, why)
