"""Answers questions about the players and the live games, and gives dropped players their seats back."""

from gamehall_games.game import Json
from gamehall_matchmaker.desk import Asker, Desk
from gamehall_matchmaker.directory import Directory
from gamehall_matchmaker.listing import Listing
from gamehall_matchmaker.paging import LISTING_WORK, page_of
from gamehall_matchmaker.players import Player, Players
from gamehall_matchmaker.rulebook import Rulebook
from gamehall_matchmaker.wishes import Wish, Wishes
from gamehall_proto.errors import HallError
from gamehall_proto.tokens import mark_in


class Enquiries:
    def __init__(self, desk: Desk, rulebook: Rulebook, players: Players, wishes: Wishes, directory: Directory) -> None:
        self._rulebook = rulebook
        self._players = players
        self._wishes = wishes
        self._directory = directory
        desk.serve("who", self._who, LISTING_WORK)
        desk.serve("games", self._games, LISTING_WORK)
        desk.serve("terms", self._terms)
        desk.serve("locate", self._locate)
        desk.serve("resume", self._resume)

    def _who(self, _asker: Asker, page: int) -> Json:
        return page_of("players", self._wishes.available.values(), page, lambda shelf: _player(next(iter(shelf))))

    def _games(self, _asker: Asker, page: int) -> Json:
        return page_of("games", self._directory.games.values(), page, show_game)

    def _terms(self, _asker: Asker, kind: str, options: dict[str, Json]) -> Json:
        return {"options": self._rulebook.terms(kind, options).options}

    def _locate(self, _asker: Asker, game: int) -> Json:
        if listing := self._directory.games.get(game):
            return {**show_game(listing), "referee": listing.referee}
        return self._finished(game)

    def _resume(self, asker: Asker, game: int, seat: int, key: str, ticket: int, login: int) -> Json:
        """Move a seat to this ticket. A connection with no `login` also gets the seat's name, if it is to be had."""
        listing = self._directory.games.get(game)
        if listing is None:
            return self._finished(game)
        if seat >= len(listing.sitters) or listing.sitters[seat].key != key:
            raise HallError("bad_token", "that is not the token of a seat in this hall")
        sitter, granted = listing.sitters[seat], None
        if sitter.registered and not self._players.has_token(sitter.name, mark_in(key)):
            raise HallError("bad_token", f"{sitter.name} has had a new token since this game began")
        if not login:
            holder = self._players.with_login(sitter.name, sitter.login)
            name = sitter.name if holder or sitter.registered or sitter.house else self._players.free_name(sitter.name)
            granted = self._players.admit(asker.gateway, Player(name, sitter.registered, sitter.house, mark_in(key)))
            login = granted["login"]
        self._directory.reseat(listing, seat, sitter._replace(gateway=asker.gateway, ticket=ticket, login=login))
        return {"granted": granted}

    def _finished(self, game: int) -> Json:
        if (finished := self._directory.recent.get(game)) is None:
            raise HallError("not_found", f"there is no live game {game}")
        return {"ending": finished.ending.hex(), "players": finished.players, "referee": finished.referee}


def _player(wish: Wish) -> Json:
    return {"name": wish.sitter.name, "house": wish.house, "games": wish.accepts}


def show_game(listing: Listing) -> Json:
    return {"game": listing.game, "kind": listing.kind, "players": [sitter.name for sitter in listing.sitters]}
