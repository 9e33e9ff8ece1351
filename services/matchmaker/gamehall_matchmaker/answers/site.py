"""What the hall shows to anyone on the web: its kinds of game, its live games and who is here."""

import time

from gamehall_games.game import Json
from gamehall_matchmaker.answers.lobby import show_game
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.games.live_game import LiveGame
from gamehall_matchmaker.pairing.offers import Offers
from gamehall_matchmaker.players.presence import Player, Presence
from gamehall_matchmaker.queries.dispatcher import Asker, Dispatcher
from gamehall_matchmaker.queries.paging import LISTING_WORK, page_of
from gamehall_matchmaker.record import rated
from gamehall_matchmaker.tournaments.manager import TournamentManager
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of


class SiteAnswers:
    def __init__(
        self,
        dispatcher: Dispatcher,
        catalog: Catalog,
        players: Presence,
        offers: Offers,
        directory: Directory,
        tournament_manager: TournamentManager,
        at_limit: rated.PairsAtLimit,
    ) -> None:
        self._at_limit = at_limit
        self._catalog = catalog
        self._players = players
        self._offers = offers
        self._directory = directory
        self._tournament_manager = tournament_manager
        dispatcher.serve("kinds", self._kinds, LISTING_WORK)
        dispatcher.serve("renderer", self._renderer, LISTING_WORK)
        dispatcher.serve("live", self._live, LISTING_WORK)
        dispatcher.serve("live.game", self._live_game)
        dispatcher.serve("players", self._present, LISTING_WORK)

    def _kinds(self, _asker: Asker) -> Json:
        house = {
            name: kinds for name, kinds in self._offers.house_kinds.items() if key_of(name) in self._players.present
        }
        return {
            kind: {**description, "house": sorted(name for name in house if kind in house[name])}
            for kind, description in self._catalog.descriptions.items()
        }

    def _renderer(self, _asker: Asker, kind: str) -> Json:
        if kind not in self._catalog.renderers:
            raise HallError("not_found", f"no game called {kind} has a renderer of its own")
        return self._catalog.renderers[kind]

    def _live(self, _asker: Asker, page: int, kind: str | None) -> Json:
        games = self._directory.games if kind is None else self._directory.by_kind.get(kind, {})
        return page_of("games", games.values(), page, self._game, order=reversed)

    def _live_game(self, _asker: Asker, game: int) -> Json:
        if (live_game := self._directory.games.get(game)) is None:
            raise HallError("not_found", f"there is no live game {game}")
        shown, today = self._game(live_game), rated.day_of(time.time())
        why = rated.why_live_unrated(live_game, self._at_limit, today, in_tournament=bool(shown["tournament"]))
        tournaments = (scheduler.tournament for scheduler in self._tournament_manager.schedulers.values())
        if any(game in each.set_aside for tournament in tournaments for each in tournament.interventions):
            why = rated.SET_ASIDE
        return {**shown, "rated": why is None, "why_unrated": why}

    def _present(self, _asker: Asker, page: int) -> Json:
        return page_of("players", self._players.present.values(), page, self._player)

    def _player(self, player: Player) -> Json:
        offer = next(iter(self._offers.available.get(key_of(player.name), ())), None)
        return {
            "name": player.name,
            "registered": player.registered,
            "house": player.house,
            "available": offer is not None,
            "games": offer.accepts if offer else (),
        }

    def _game(self, live_game: LiveGame) -> Json:
        hosts = (
            number
            for number, scheduler in self._tournament_manager.schedulers.items()
            if live_game.game in scheduler.playing
        )
        return {**show_game(live_game), "tournament": next(hosts, None)}
