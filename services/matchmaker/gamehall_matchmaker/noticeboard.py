"""What the hall shows to anyone on the web: its kinds of game, its live games and who is here."""

from gamehall_games.game import Json
from gamehall_matchmaker.desk import Asker, Desk
from gamehall_matchmaker.directory import Directory
from gamehall_matchmaker.enquiries import LISTING_WORK, page_of, show_game
from gamehall_matchmaker.listing import Listing
from gamehall_matchmaker.players import Player, Players
from gamehall_matchmaker.rulebook import Rulebook
from gamehall_matchmaker.wishes import Wishes
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of


class Noticeboard:
    def __init__(self, desk: Desk, rulebook: Rulebook, players: Players, wishes: Wishes, directory: Directory) -> None:
        self._rulebook = rulebook
        self._players = players
        self._wishes = wishes
        self._directory = directory
        desk.serve("kinds", self._kinds, LISTING_WORK)
        desk.serve("live", self._live, LISTING_WORK)
        desk.serve("live.game", self._live_game)
        desk.serve("players", self._present, LISTING_WORK)

    def _kinds(self, _asker: Asker) -> Json:
        return {
            kind: {**description, "house": sorted({wish.sitter.name for wish in self._wishes.house.get(kind, ())})}
            for kind, description in self._rulebook.descriptions.items()
        }

    def _live(self, _asker: Asker, page: int, kind: str | None) -> Json:
        games = self._directory.games if kind is None else self._directory.by_kind.get(kind, {})
        return page_of("games", games.values(), page, _game, order=reversed)

    def _live_game(self, _asker: Asker, game: int) -> Json:
        if (listing := self._directory.games.get(game)) is None:
            raise HallError("not_found", f"there is no live game {game}")
        return _game(listing)

    def _present(self, _asker: Asker, page: int) -> Json:
        return page_of("players", self._players.present.values(), page, self._player)

    def _player(self, player: Player) -> Json:
        wish = next(iter(self._wishes.available.get(key_of(player.name), ())), None)
        return {
            "name": player.name,
            "registered": player.registered,
            "house": player.house,
            "available": wish is not None,
            "games": wish.accepts if wish else (),
        }


def _game(listing: Listing) -> Json:
    return {**show_game(listing), "tournament": listing.tournament or None}
