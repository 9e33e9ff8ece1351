"""Answers questions about the players and the live games."""

from typing import Final

from gamehall_games.game import Json
from gamehall_matchmaker.games.catalog import Rulebook
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.games.live_game import Listing
from gamehall_matchmaker.pairing.offers import Wish, Wishes
from gamehall_matchmaker.queries.dispatcher import Asker, Desk
from gamehall_matchmaker.queries.paging import LISTING_WORK, page_of
from gamehall_proto.errors import HallError

_LOCATING_WORK: Final = 5
"""The game is then watched, which is work for its referee."""


class Enquiries:
    def __init__(self, desk: Desk, rulebook: Rulebook, wishes: Wishes, directory: Directory) -> None:
        self._rulebook = rulebook
        self._wishes = wishes
        self._directory = directory
        desk.serve("who", self._who, LISTING_WORK)
        desk.serve("games", self._games, LISTING_WORK)
        desk.serve("terms", self._terms)
        desk.serve("locate", self._locate, _LOCATING_WORK)

    def _who(self, _asker: Asker, page: int) -> Json:
        return page_of("players", self._wishes.available.values(), page, lambda shelf: _player(next(iter(shelf))))

    def _games(self, _asker: Asker, page: int) -> Json:
        return page_of("games", self._directory.games.values(), page, show_game)

    def _terms(self, _asker: Asker, kind: str, options: dict[str, Json], name: str, limits: str) -> Json:
        terms = self._rulebook.terms(kind, options)
        if objection := self._rulebook.objection(name, limits, terms):
            raise HallError("bad_options", objection)
        return {"options": terms.options}

    def _locate(self, _asker: Asker, game: int) -> Json:
        if listing := self._directory.games.get(game):
            return {**show_game(listing), "referee": listing.referee}
        return show_finished(self._directory, game)


def show_finished(directory: Directory, game: int) -> Json:
    if (finished := directory.recent.get(game)) is None:
        raise HallError("not_found", f"there is no live game {game}")
    return {"ending": finished.ending.hex(), "players": finished.players, "referee": finished.referee}


def _player(wish: Wish) -> Json:
    return {"name": wish.sitter.name, "house": wish.house, "games": wish.accepts}


def show_game(listing: Listing) -> Json:
    return {"game": listing.game, "kind": listing.kind, "players": [sitter.name for sitter in listing.sitters]}
