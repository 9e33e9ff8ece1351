"""Starts a tournament's game in two steps: it gets a number, and begins once that is stored."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gamehall_competitions.deals import deal_of, reserve_deal, seed_of
from gamehall_competitions.tournament import Tournament
from gamehall_matchmaker.games.catalog import Terms
from gamehall_matchmaker.pairing.offers import OpenOffer
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.tournament import Entrant, Match


class Starter:
    def __init__(self, hall: Hall, tournament: Tournament, terms: Terms, on_stored: Callable[[], None]) -> None:
        self._hall = hall
        self._tournament = tournament
        self._terms = terms
        self._on_stored = on_stored
        self._numbered: dict[int, bool] = {}
        """Games that have a number but have not started, and whether that number is stored."""

    @property
    def games_to_begin(self) -> frozenset[int]:
        return frozenset(self._numbered)

    def players(self, match: Match, index: int, missing: Sequence[int] = ()) -> list[Entrant]:
        """By seat. House players sit in for the entrants who are missing."""
        head = self._tournament.head
        house = head.spec.stand_in
        return [
            Entrant(name=house, slot=head.entrants[each].slot, house=house) if each in missing else head.entrants[each]
            for each in self._tournament.line_up(match, index)
        ]

    def start(
        self, match: Match, index: int, offers: Sequence[OpenOffer], missing: tuple[int, ...], *, starts_afresh: bool
    ) -> bool:
        """Take the game a step further, and return whether it has begun. `starts_afresh` is as in a `Call`."""
        tournament, hall, bout = self._tournament, self._hall, match.bouts[index]
        seated, shares_seed = tournament.line_up(match, index), starts_afresh and self._can_share_seed(match, index)
        if bout.game not in self._numbered or (bout.entrants, bout.missing) != (seated, missing):
            self.forget(bout.game)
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
                for offer, entrant in zip(offers, self.players(match, index, missing), strict=True)
            ]
            head = tournament.head
            fixture = Opening(game=bout.game, tournament=head.id, round=match.round, board=match.board)
            fixture.arena, fixture.leg = head.arena, index + 1 if len(match.bouts) > 1 else 0
            if shares_seed and (deal := deal_of(match, index)):
                fixture.deal, fixture.seed = deal, seed_of(head, deal)
            if hall.offers.start(self._terms, players, fixture=fixture):
                self.forget(bout.game)
                return True
        return False

    def forget(self, game: int) -> None:
        self._numbered.pop(game, None)

    def _can_share_seed(self, match: Match, index: int) -> bool:
        """A seed that the operator has fixed stays.

        A game whose own code or house player has failed gets a new seed, since with the same one it might fail again.
        """
        is_fixed = self._hall.node.settings.seed is not None
        return bool(self._tournament.head.secret) and not (is_fixed or match.bouts[index].faults)

    def _number_stored(self, game: int) -> None:
        if game in self._numbered:
            self._numbered[game] = True
            self._on_stored()
