"""Gives a connection its name."""

from gamehall_games.game import Json
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.players.presence import Player, Presence
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_matchmaker.runners.seat_logins import SeatLogins
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of
from gamehall_proto.queries.players import LogIn


class Logins:
    def __init__(self, players: Presence, directory: Directory, seat_logins: SeatLogins) -> None:
        self._players = players
        self._directory = directory
        self._seat_logins = seat_logins

    def log_in(self, asker: Asker, request: LogIn) -> Json:
        players, name, key = self._players, request.name, key_of(request.name)
        account = (players.accounts or {}).get(key)
        if request.house:
            return players.admit(asker.gateway, Player(name, house=True))
        if request.token:
            if granted := self._seat_logins.log_in(asker.gateway, request.token):
                return granted
            account = players.account_with(name, request.token)
            if not request.force and (holder := players.present.get(key)) and (game := self._game_of(holder)):
                raise HallError("name_taken", f"{account.name} is playing game {game} on another connection")
            return players.admit(asker.gateway, Player(account.name, registered=True, token_mark=account.token_mark))
        if players.is_taken(key) and not request.fit:
            raise HallError("name_taken", f"{name} is {'registered: give its token' if account else 'already here'}")
        return players.admit(asker.gateway, Player(players.free_name(name)))

    def _game_of(self, player: Player) -> int:
        """The game in which a registered player's connection has a seat that can be resumed, or 0.

        A player who has offered to play since it took a seat has left that seat.
        """
        for game, seat in self._directory.by_account.get(key_of(player.name), {}).items():
            occupant = self._directory.games[game].occupants[seat]
            if occupant.login in player.logins and occupant.ticket >= player.ticket:
                return game
        return 0
