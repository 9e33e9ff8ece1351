"""Gives dropped players their seats back.

Each resume is a hand-over, for which a referee replays the game. So a seat that is resumed again and again has to wait,
but never so long that its grace could run out.
"""

from collections import OrderedDict
from typing import Final

from gamehall_bus.node import Node
from gamehall_bus.rate_limit import RateLimit
from gamehall_games.game import Json
from gamehall_matchmaker.answers.lobby import show_finished
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.players.presence import Player, Presence
from gamehall_matchmaker.queries.dispatcher import LATER, Asker
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of
from gamehall_proto.queries.games import FindOwnSeat, HoldsJournal, ResumeSeat
from gamehall_proto.tokens import mark_in

RESUME_BURST: Final = 5
MAX_INTERVAL_S: Final = 3.0
MIN_INTERVAL_S: Final = 0.5

_Place = tuple[int, int]
"""A game and a seat."""


class Resumes:
    def __init__(self, node: Node, players: Presence, directory: Directory) -> None:
        self._node = node
        self._players = players
        self._directory = directory
        self._interval_s = max(MIN_INTERVAL_S, min(node.settings.lobby.resume_grace_s / 2, MAX_INTERVAL_S))
        self._paces: OrderedDict[_Place, RateLimit] = OrderedDict()
        """Of the seats that were lately resumed, the latest last."""
        self._waiting: dict[_Place, tuple[Asker, ResumeSeat]] = {}

    def tick(self) -> None:
        now = self._node.now
        for place in [place for place in self._waiting if self._paces[place].ready_at <= now]:
            asker, request = self._waiting.pop(place)
            if asker.is_waiting(self._node):
                asker.respond(self.resume, request)
        while self._paces:
            place, pace = next(iter(self._paces.items()))
            if now < pace.ready_at + RESUME_BURST * self._interval_s:
                break
            del self._paces[place]

    def resume(self, asker: Asker, request: ResumeSeat) -> Json:
        game, seat, key, login = request.game, request.seat, request.key, request.login
        live_game = self._directory.games.get(game)
        if live_game is None:
            return show_finished(self._directory, game)
        if seat >= len(live_game.occupants) or live_game.occupants[seat].key != key:
            raise HallError("bad_token", "that is not the token of a seat in this hall")
        occupant, granted = live_game.occupants[seat], None
        if not occupant.resumable:
            raise HallError("bad_token", "that seat cannot be resumed")
        if occupant.registered and not self._players.has_token(occupant.name, mark_in(key)):
            raise HallError("bad_token", f"{occupant.name} has had a new token since this game began")
        if earlier := self._waiting.pop((game, seat), None):
            earlier[0].refuse(HallError("replaced", "another connection has asked for this seat"))
        # To lose its gateway is no doing of the player's.
        if occupant.gateway and not self._may_resume((game, seat)):
            self._waiting[game, seat] = asker, request
            return LATER
        if not login:
            holder = self._players.with_login(occupant.name, occupant.login)
            name = (
                occupant.name
                if holder or occupant.registered or occupant.house
                else self._players.free_name(occupant.name)
            )
            granted = self._players.admit(
                asker.gateway, Player(name, occupant.registered, occupant.house, mark_in(key))
            )
            login = granted["login"]
        resumed = occupant._replace(gateway=asker.gateway, ticket=request.ticket, login=login, omitted=request.omitted)
        self._directory.reseat(live_game, seat, resumed)
        return {"granted": granted}

    def own_seat(self, _asker: Asker, request: FindOwnSeat) -> Json:
        if not self._node.settings.lobby.resume_grace_s:
            return None
        for game, seat in reversed(self._directory.by_account.get(key_of(request.name), {}).items()):
            live_game = self._directory.games[game]
            if live_game.kind in request.kinds and mark_in(key := live_game.occupants[seat].key) == request.mark:
                return {"game": game, "seat": seat, "key": key}
        return None

    def holds(self, asker: Asker, request: HoldsJournal) -> Json:
        live_game = self._directory.games.get(request.game)
        return live_game is not None and asker.gateway in live_game.holders

    def _may_resume(self, place: _Place) -> bool:
        pace = self._paces.setdefault(place, RateLimit(1 / self._interval_s, RESUME_BURST))
        self._paces.move_to_end(place)
        return pace.spend(self._node.now)
