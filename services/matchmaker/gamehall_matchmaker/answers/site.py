"""What the hall shows to anyone on the web: its kinds of game, its live games and who is here."""

import time

from gamehall_games.game import Json
from gamehall_matchmaker.answers.lobby import show_game
from gamehall_matchmaker.games.catalog import Rulebook
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.games.live_game import Listing
from gamehall_matchmaker.pairing.offers import Wishes
from gamehall_matchmaker.players.presence import Player, Players
from gamehall_matchmaker.queries.dispatcher import Asker, Desk
from gamehall_matchmaker.queries.paging import LISTING_WORK, page_of
from gamehall_matchmaker.record import rated
from gamehall_matchmaker.tournaments.manager import Office
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of


class Noticeboard:
    def __init__(
        self,
        desk: Desk,
        rulebook: Rulebook,
        players: Players,
        wishes: Wishes,
        directory: Directory,
        office: Office,
        at_limit: rated.PairsAtLimit,
    ) -> None:
        self._at_limit = at_limit
        self._rulebook = rulebook
        self._players = players
        self._wishes = wishes
        self._directory = directory
        self._office = office
        desk.serve("kinds", self._kinds, LISTING_WORK)
        desk.serve("renderer", self._renderer, LISTING_WORK)
        desk.serve("live", self._live, LISTING_WORK)
        desk.serve("live.game", self._live_game)
        desk.serve("players", self._present, LISTING_WORK)

    def _kinds(self, _asker: Asker) -> Json:
        house = {
            name: kinds for name, kinds in self._wishes.house_kinds.items() if key_of(name) in self._players.present
        }
        return {
            kind: {**description, "house": sorted(name for name in house if kind in house[name])}
            for kind, description in self._rulebook.descriptions.items()
        }

    def _renderer(self, _asker: Asker, kind: str) -> Json:
        if kind not in self._rulebook.renderers:
            raise HallError("not_found", f"no game called {kind} has a renderer of its own")
        return self._rulebook.renderers[kind]

    def _live(self, _asker: Asker, page: int, kind: str | None) -> Json:
        games = self._directory.games if kind is None else self._directory.by_kind.get(kind, {})
        return page_of("games", games.values(), page, self._game, order=reversed)

    def _live_game(self, _asker: Asker, game: int) -> Json:
        if (listing := self._directory.games.get(game)) is None:
            raise HallError("not_found", f"there is no live game {game}")
        shown, today = self._game(listing), rated.day_of(time.time())
        why = rated.why_live_unrated(listing, self._at_limit, today, in_tournament=bool(shown["tournament"]))
        tournaments = (director.tournament for director in self._office.directors.values())
        if any(game in each.set_aside for tournament in tournaments for each in tournament.interventions):
            why = rated.SET_ASIDE
        return {**shown, "rated": why is None, "why_unrated": why}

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

    def _game(self, listing: Listing) -> Json:
        hosts = (number for number, director in self._office.directors.items() if listing.game in director.playing)
        return {**show_game(listing), "tournament": next(hosts, None)}
