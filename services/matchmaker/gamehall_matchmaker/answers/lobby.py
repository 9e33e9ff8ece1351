"""Answers questions about the players and the live games."""

from pydantic_core import from_json

from gamehall_games.game import Json
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.games.live_game import LiveGame
from gamehall_matchmaker.pairing.offers import Offers, OpenOffer
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_matchmaker.queries.paging import Paging
from gamehall_proto.errors import HallError
from gamehall_proto.queries.games import CheckOptions, ListLobbyGames, LocateGame
from gamehall_proto.queries.players import ListAvailablePlayers
from gamehall_proto.time_controls import list_time_controls


class LobbyAnswers:
    def __init__(self, catalog: Catalog, offers: Offers, directory: Directory) -> None:
        self._catalog = catalog
        self._offers = offers
        self._directory = directory

    def who(self, _asker: Asker, request: ListAvailablePlayers) -> Json:
        return Paging(request.page).answer(
            "players", self._offers.available.values(), lambda offers: _player(next(iter(offers)))
        )

    def games(self, _asker: Asker, request: ListLobbyGames) -> Json:
        return Paging(request.page).answer("games", self._directory.games.values(), show_game)

    def terms(self, _asker: Asker, request: CheckOptions) -> Json:
        terms = self._catalog.terms(request.kind, request.options)
        if objection := self._catalog.objection(request.name, request.limits, terms):
            raise HallError("bad_options", objection)
        return {"options": terms.options}

    def locate(self, _asker: Asker, request: LocateGame) -> Json:
        if live_game := self._directory.games.get(request.game):
            return {**show_game(live_game), "terms": show_terms(live_game), "referee": live_game.referee}
        return show_finished(self._directory, request.game)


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


def show_terms(live_game: LiveGame) -> Json:
    """None of it is secret: every seat is told it, and so is anyone who reads the replay, even of a sealed game."""
    controls = {"time_controls": list_time_controls(live_game.clocks)} if live_game.clocks else {}
    return {"options": from_json(live_game.options or "{}"), **controls}
