"""Starts a tournament's game that is due, or decides it without play when its players do not come."""

from dataclasses import replace

from gamehall_competitions.deals import deal_of, reserve_deal, seed_of
from gamehall_competitions.tournament import Tournament
from gamehall_competitions.verdicts import enter_walkover
from gamehall_matchmaker.games.catalog import Terms
from gamehall_matchmaker.pairing.offers import OpenOffer
from gamehall_matchmaker.tournaments.attendance import Attendance
from gamehall_matchmaker.tournaments.calls import Calls, place_of
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.names import key_of, random_player
from gamehall_proto.tournament import MAX_FAULTS, NO_SHOW, Entrant, Match


class Arranger:
    def __init__(self, hall: Hall, tournament: Tournament, terms: Terms, attendance: Attendance, calls: Calls) -> None:
        self._hall = hall
        self._tournament = tournament
        self._terms = terms
        self._attendance = attendance
        self._calls = calls
        self.is_in_a_hurry = False
        """A called game can now get further, and its programs' cores are idle until it does."""
        self.absent_house = ""
        """A house player that a table needs, and that is not logged in for this game."""
        self._numbered: dict[int, bool] = {}
        """Games that have a number but have not started, and whether that number is stored."""

    def arrange(self, match: Match, index: int, at_play: set[str]) -> bool:
        """Take the game a step further, and return whether it has begun. `at_play` are in other games of ours."""
        arrange = self._arrange_table if self._tournament.head.spec.has_tables else self._arrange_pair
        return arrange(match, index, at_play)

    def forget(self, game: int) -> None:
        self._numbered.pop(game, None)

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
            return self._start(match, index, entrants, offers)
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
        house = head.spec.default_player or random_player(head.spec.game)
        stand_ins = {each: Entrant(name=house, slot=seated[each].slot, house=house) for each in missing}
        entrants = list((seated | stand_ins).values())
        if all(offers := self._ask_for(entrants)):
            return self._start(match, index, entrants, offers, tuple(missing))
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

    def _start(
        self,
        match: Match,
        index: int,
        entrants: list[Entrant],
        offers: list[OpenOffer | None],
        missing: tuple[int, ...] = (),
    ) -> bool:
        """First give the game a number, and start it once that is stored."""
        tournament, hall, bout = self._tournament, self._hall, match.bouts[index]
        seated, shares_seed = tournament.line_up(match, index), self._shares_seed(match, index)
        if bout.game not in self._numbered or (bout.entrants, bout.missing) != (seated, missing):
            self._numbered.pop(bout.game, None)
            game = bout.game = hall.durable_state.next_number()
            bout.entrants, bout.missing, self._numbered[game] = seated, missing, False
            if shares_seed:
                reserve_deal(match, index)
            tournament.touch(match)
            hall.write_queue.then(lambda: self._number_stored(game))
        elif self._numbered[bout.game]:
            # A house player sits under the name of the default player that it plays for.
            players = [
                replace(offer, occupant=offer.occupant._replace(name=entrant.name))
                for offer, entrant in zip(offers, entrants, strict=True)
                if offer
            ]
            fixture = Opening(game=bout.game, tournament=tournament.head.id, round=match.round, board=match.board)
            fixture.leg = index + 1 if len(match.bouts) > 1 else 0
            if shares_seed and (deal := deal_of(match, index)):
                fixture.deal, fixture.seed = deal, seed_of(tournament.head, deal)
            if hall.offers.start(self._terms, players, fixture=fixture):
                del self._numbered[bout.game]
                self._calls.open.pop(place_of(match, index), None)
                return True
        return False

    def _shares_seed(self, match: Match, index: int) -> bool:
        """Only among programs that cannot remember the cards. A seed that the operator has fixed stays.

        A game whose own code has failed gets a new seed, since with the same one it would probably fail again.
        """
        if self._hall.node.settings.seed is not None or match.bouts[index].faults:
            return False
        call = self._calls.open.get(place_of(match, index))
        return bool(call and call.starts_afresh and self._tournament.head.secret)

    def _number_stored(self, game: int) -> None:
        if game in self._numbered:
            self._numbered[game] = True
            self.is_in_a_hurry = self._tournament.head.is_on_call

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
        self.forget(match.bouts[index].game)
        enter_walkover(self._tournament, match, index, missing, why)
