"""Starts a match's game once its programs have come, with house players in the other seats."""

from collections.abc import Mapping
from dataclasses import replace

from gamehall_bus.config.settings import Settings
from gamehall_competitions.match.schedule import seed_of_pair, terms_and_tally
from gamehall_competitions.tournament import Tournament
from gamehall_games.catalog import is_built_in, load_game
from gamehall_matchmaker.matches.pair import PairGame
from gamehall_matchmaker.matches.rules import rules_for
from gamehall_matchmaker.pairing.offers import OpenOffer
from gamehall_matchmaker.runners.work import CannotStart
from gamehall_matchmaker.tournaments.attendance import Attendance
from gamehall_matchmaker.tournaments.busy_players import BusyPlayers
from gamehall_matchmaker.tournaments.calls import place_of
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.names import key_of
from gamehall_proto.tournament import Entrant, Head


class Seating:
    def __init__(self, hall: Hall, tournament: Tournament, busy_players: BusyPlayers) -> None:
        self._hall = hall
        self._head = tournament.head
        self._attendance = Attendance(hall, tournament, busy_players)
        self._short_of_house: dict[PairGame, None] = {}
        """The games that wait only for a house player to be free."""

    def start(self, game: PairGame, offers: Mapping[int, OpenOffer]) -> int:
        """As `GameWork.start`."""
        hall, head, opening = self._hall, self._head, game.pair.opening
        for seat, offer in offers.items():
            if objection := hall.offers.objection(offer, opening):
                raise CannotStart(objection, seat)
        found = dict(offers)
        for seat, house in game.houses.items():
            if not (free := [each for each in self._house_offers(game, house) if each not in found.values()]):
                self._short_of_house[game] = None
                return 0
            found[seat] = free[0]
        self.forget(game)
        named = [
            replace(found[index], occupant=found[index].occupant._replace(name=seat.name))
            for index, seat in enumerate(game.job.seats)
        ]
        rules = rules_for(head.spec, terms_and_tally(head)[0], game.seated, opening)
        fixture = Opening(tournament=head.id, round=game.pair.page.round, board=game.pair.page.board, match=rules)
        if hall.node.settings.seed is None:
            fixture.seed = seed_of_pair(head, game.pair.number)
            fixture.deal = fixture.round if _has_secrets(head, hall.node.settings) else 0
        return hall.offers.start(opening, named, fixture=fixture)

    def forget(self, game: PairGame) -> None:
        self._short_of_house.pop(game, None)
        self._attendance.restart_wait(place_of(game.pair.page, game.index))

    def demand_house(self) -> None:
        """House players start no other game meanwhile, and their casual ones are soon called off."""
        for game in self._short_of_house:
            for seat, house in game.houses.items():
                self._hall.offers.house_in_demand.add(key_of(house))
                self._attendance.free(place_of(game.pair.page, game.index), _entrant(house), game.seated[seat])

    def _house_offers(self, game: PairGame, house: str) -> list[OpenOffer]:
        hall, opening = self._hall, game.pair.opening
        if not hall.has_house(house, opening.kind):
            raise CannotStart(f"the house player {house} has gone")
        if not (suitable := hall.offers_of(_entrant(house), opening)):
            for offer in hall.offers.available.get(key_of(house), ()):
                if objection := hall.offers.objection(offer, opening):
                    raise HouseObjects(objection)
        return suitable


class HouseObjects(Exception):
    """A house player cannot play with the game's options. The text says why."""


def _has_secrets(head: Head, settings: Settings) -> bool:
    """A plug-in that hides nothing may still roll dice. A local match's record is private unless it has visitors."""
    kind = head.spec.game
    is_private = terms_and_tally(head)[0].is_local and not settings.web.watch_only
    return not (is_private or (is_built_in(kind) and load_game(kind).hides_nothing))


def _entrant(house: str) -> Entrant:
    return Entrant(name=house, slot=0, house=house)
