"""What the hall shows to anyone on the web: its kinds of game, its live games and who is here."""

import time
from collections.abc import Collection

from gamehall_games.game import Json
from gamehall_matchmaker.answers.lobby import show_game, show_terms
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.games.live_game import LiveGame
from gamehall_matchmaker.pairing.offers import Offers
from gamehall_matchmaker.players.presence import Player, Presence
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_matchmaker.queries.paging import Paging
from gamehall_matchmaker.record import rated
from gamehall_matchmaker.runners.jobs import Jobs
from gamehall_matchmaker.tournaments.manager import TournamentManager
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Unrated
from gamehall_proto.names import key_of
from gamehall_proto.queries.games import GetEmblem, GetLiveGame, GetRenderer, ListKinds, ListLiveGames
from gamehall_proto.queries.players import ListPlayers


class SiteAnswers:
    def __init__(
        self,
        catalog: Catalog,
        players: Presence,
        offers: Offers,
        directory: Directory,
        tournament_manager: TournamentManager,
        jobs: Jobs,
        at_limit: rated.PairsAtLimit,
    ) -> None:
        self._jobs = jobs
        self._at_limit = at_limit
        self._catalog = catalog
        self._players = players
        self._offers = offers
        self._directory = directory
        self._tournament_manager = tournament_manager

    def kinds(self, _asker: Asker, _request: ListKinds) -> Json:
        house = {
            name: kinds for name, kinds in self._offers.house_kinds.items() if key_of(name) in self._players.present
        }
        return {
            kind: {**description, "house": sorted(name for name in house if kind in house[name])}
            for kind, description in self._catalog.descriptions.items()
        }

    def renderer(self, _asker: Asker, request: GetRenderer) -> Json:
        if request.kind not in self._catalog.renderers:
            raise HallError("not_found", f"no game called {request.kind} has a renderer of its own")
        return self._catalog.renderers[request.kind]

    def emblem(self, _asker: Asker, request: GetEmblem) -> Json:
        if request.kind not in self._catalog.emblems:
            raise HallError("not_found", f"no game called {request.kind} has an emblem")
        return self._catalog.emblems[request.kind]

    def live_games(self, _asker: Asker, request: ListLiveGames) -> Json:
        return Paging(request.page).answer("games", self._matching(request), self._game, order=reversed)

    def live_game(self, _asker: Asker, request: GetLiveGame) -> Json:
        if (live_game := self._directory.games.get(request.game)) is None:
            raise HallError("not_found", f"there is no live game {request.game}")
        shown, today = self._game(live_game), rated.day_of(time.time())
        why = rated.why_live_unrated(
            live_game.kind,
            shown["players"],
            live_game.unrated,
            self._at_limit,
            today,
            in_tournament=bool(shown["tournament"]),
        )
        tournaments = (scheduler.tournament for scheduler in self._tournament_manager.schedulers.values())
        if any(request.game in each.set_aside for tournament in tournaments for each in tournament.interventions):
            why = rated.SET_ASIDE
        return {**shown, **show_terms(live_game), "rated": why is None, "why_unrated": why}

    def players(self, _asker: Asker, request: ListPlayers) -> Json:
        return Paging(request.page).answer("players", self._players.present.values(), self._player)

    def _matching(self, request: ListLiveGames) -> Collection[LiveGame]:
        """The oldest first."""
        directory, kind, key = self._directory, request.kind, key_of(request.player or "")
        games: Collection[LiveGame]
        if request.game:
            return [directory.games[request.game]] if request.game in directory.games else []
        if request.tournament:
            scheduler = self._tournament_manager.schedulers.get(request.tournament)
            numbers = sorted(scheduler.playing if scheduler else ())
            games = [directory.games[number] for number in numbers if number in directory.games]
            if request.player:
                games = [game for game in games if any(key_of(each.name) == key for each in game.occupants)]
        elif request.player:
            games = directory.by_player.get(key, ())
        else:
            return (directory.by_kind.get(kind, {}) if kind else directory.games).values()
        return [game for game in games if game.kind == kind] if kind else games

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
        numbers = (
            number
            for number, scheduler in self._tournament_manager.schedulers.items()
            if live_game.game in scheduler.playing
        )
        event = {"tournament": next(numbers, None), "arena": self._jobs.arena_of(live_game.game)}
        return {**show_game(live_game), **event, **({"match": True} if live_game.unrated == Unrated.MATCH else {})}
