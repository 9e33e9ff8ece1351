"""Frees the players that a tournament is waiting for, by calling off the other games that they are in."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Final

from gamehall_bus.node import Node
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.games.live_game import LiveGame
from gamehall_matchmaker.players.presence import Player

LOOK_EVERY_S: Final = 1
"""Finding a player's games means going through all of them."""


class BusyPlayers:
    def __init__(self, node: Node, directory: Directory, is_tournament_game: Callable[[int], bool]) -> None:
        self._node = node
        self._directory = directory
        self._is_tournament_game = is_tournament_game
        self._games_by_login: dict[int, list[LiveGame]] = {}
        self._looked_at = -math.inf
        self._called_off: set[int] = set()
        """Since the last look."""
        self._callers: set[object] = set()

    def free(self, player: Player, tournament: int, caller: object) -> bool:
        """Call off the player's oldest casual game, once a look for each caller. False if it is in no game at all."""
        games = self._games_of(player)
        casual = [game for game in games if not (self._is_tournament_game(game.game) or game.game in self._called_off)]
        if casual and caller not in self._callers:
            oldest = min(casual, key=lambda live_game: live_game.game)
            self._called_off.add(oldest.game)
            self._callers.add(caller)
            self._directory.call_off(oldest, f"called off, because tournament {tournament} needs {player.name}")
        return bool(games)

    def _games_of(self, player: Player) -> list[LiveGame]:
        if self._node.now - self._looked_at >= LOOK_EVERY_S:
            self._looked_at, self._games_by_login = self._node.now, defaultdict(list)
            self._called_off.clear()
            self._callers.clear()
            for live_game in self._directory.games.values():
                for occupant in live_game.occupants:
                    if occupant.login:
                        self._games_by_login[occupant.login].append(live_game)
        return [live_game for login in player.logins for live_game in self._games_by_login.get(login, ())]
