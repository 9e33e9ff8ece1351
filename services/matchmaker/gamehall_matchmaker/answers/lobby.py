"""Answers questions about the players and the live games."""

from typing import Final

from gamehall_games.game import Json
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.games.live_game import LiveGame
from gamehall_matchmaker.pairing.offers import Offers, OpenOffer
from gamehall_matchmaker.queries.dispatcher import Asker, Dispatcher
from gamehall_matchmaker.queries.paging import LISTING_WORK, page_of
from gamehall_proto.errors import HallError

_LOCATING_WORK: Final = 5
"""The game is then watched, which is work for its referee."""


class LobbyAnswers:
    def __init__(self, dispatcher: Dispatcher, catalog: Catalog, offers: Offers, directory: Directory) -> None:
        self._catalog = catalog
        self._offers = offers
        self._directory = directory
        dispatcher.serve("who", self._who, LISTING_WORK)
        dispatcher.serve("games", self._games, LISTING_WORK)
        dispatcher.serve("terms", self._terms)
        dispatcher.serve("locate", self._locate, _LOCATING_WORK)

    def _who(self, _asker: Asker, page: int) -> Json:
        return page_of("players", self._offers.available.values(), page, lambda store: _player(next(iter(store))))

    def _games(self, _asker: Asker, page: int) -> Json:
        return page_of("games", self._directory.games.values(), page, show_game)

    def _terms(self, _asker: Asker, kind: str, options: dict[str, Json], name: str, limits: str) -> Json:
        terms = self._catalog.terms(kind, options)
        if objection := self._catalog.objection(name, limits, terms):
            raise HallError("bad_options", objection)
        return {"options": terms.options}

    def _locate(self, _asker: Asker, game: int) -> Json:
        if live_game := self._directory.games.get(game):
            return {**show_game(live_game), "referee": live_game.referee}
        return show_finished(self._directory, game)


def show_finished(directory: Directory, game: int) -> Json:
    if (finished := directory.recent.get(game)) is None:
        raise HallError("not_found", f"there is no live game {game}")
    return {"ending": finished.ending.hex(), "players": finished.players, "referee": finished.referee}


def _player(offer: OpenOffer) -> Json:
    return {"name": offer.occupant.name, "house": offer.house, "games": offer.accepts}


def show_game(live_game: LiveGame) -> Json:
    return {
        "game": live_game.game,
        "kind": live_game.kind,
        "players": [occupant.name for occupant in live_game.occupants],
    }
