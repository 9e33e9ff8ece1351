"""Who is logged in. A name is unique in the hall, and only a house player has several connections."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_games.game import Json
from gamehall_matchmaker.cluster.durable_state import DurableState
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import Kick, LoggedIn, Logout
from gamehall_proto.names import key_of, numbered
from gamehall_proto.tokens import hash_token, same_token, token_mark

_MAX_REMEMBERED_STEMS = 10_000


class Account(NamedTuple):
    """A registered name."""

    name: str
    token_hash: str
    """Empty once the player is removed. No token has that hash."""

    @property
    def is_removed(self) -> bool:
        return not self.token_hash

    @property
    def token_mark(self) -> str:
        return token_mark(self.token_hash)


@dataclass(slots=True)
class Player:
    name: str
    registered: bool = False
    house: bool = False
    token_mark: str = ""
    """Of the token with which a registered name logged in."""
    logins: dict[int, str] = field(default_factory=dict)
    """The gateway of each."""
    limits: str = ""
    """Those of its latest offer."""
    ticket: int = 0
    """That of its latest offer. A gateway's tickets rise."""


class Presence:
    def __init__(self, node: Node, durable_state: DurableState, *, on_departure: Callable[[str], None]) -> None:
        """`on_departure` is called with the key of a name whose last connection has gone."""
        self._node = node
        self._durable_state = durable_state
        self._on_departure = on_departure
        self.present: dict[str, Player] = {}
        """By `key_of` the name."""
        self.accounts: dict[str, Account] | None = None
        """`None` until the database has been read."""
        self._last_suffix: Counter[str] = Counter()

    def with_login(self, name: str, login: int) -> Player | None:
        player = self.present.get(key_of(name))
        return player if player and login in player.logins else None

    def account_with(self, name: str, token: str) -> Account:
        """Raises `HallError` unless that is the name's token."""
        account = self._account(name)
        if account is None or not same_token(hash_token(token), account.token_hash):
            raise HallError("bad_token", f"that is not the token of {name}")
        return account

    def has_token(self, name: str, mark: str) -> bool:
        """Whether the mark is that of the name's present token. Raises `HallError` if that cannot be known."""
        account = self._account(name)
        return account is not None and account.token_mark == mark

    def kick_unless_entitled(self, player: Player) -> None:
        """For a player who got its name before the accounts were read, or before its own was made or changed."""
        if self.accounts is None or player.house:
            return
        account = self.accounts.get(key_of(player.name))
        if account and not player.registered:
            self.kick(player, f"{player.name} is registered: give its token")
        elif player.registered and not self.has_token(player.name, player.token_mark):
            self.kick(player, "this name has a new token")

    def admit(self, gateway: str, player: Player) -> Json:
        """Log a player in, in place of whoever has the name. Returns what its gateway must know."""
        key = key_of(player.name)
        if (holder := self.present.get(key)) and not (holder.house and player.house):
            self.kick(holder, "another connection has taken this name with its token")
        login = self._durable_state.next_number()
        self.present.setdefault(key, player).logins[login] = gateway
        standing = {"registered": player.registered, "house": player.house, "token_mark": player.token_mark}
        return {"login": login, "name": player.name, **standing}

    def is_taken(self, key: str) -> bool:
        return key in self.present or key in (self.accounts or {})

    def free_name(self, name: str) -> str:
        """The name, or if it is taken, the name with a number."""
        stem, candidate = key_of(name), name
        if not self.is_taken(stem):
            self._last_suffix.pop(stem, None)
            return name
        if len(self._last_suffix) >= _MAX_REMEMBERED_STEMS:
            self._last_suffix.clear()
        while self.is_taken(key_of(candidate)):
            self._last_suffix[stem] += 1
            candidate = numbered(name, self._last_suffix[stem] + 1)
        return candidate

    def kick(self, player: Player, text: str, *, by_operator: bool = False) -> None:
        for login, gateway in list(player.logins.items()):
            if link := self._node.peers.get(gateway):
                link.send(Kick(login=login, text=text, by_operator=by_operator))
            self._remove(key_of(player.name), login)

    def remove_gateway(self, gateway: str) -> None:
        for key, player in list(self.present.items()):
            for login in [login for login, at in player.logins.items() if at == gateway]:
                self._remove(key, login)

    def on_logged_in(self, link: Link, logged_in: LoggedIn) -> None:
        self._durable_state.note_number(logged_in.login)
        key = key_of(logged_in.name)
        if (holder := self.present.get(key)) and not (holder.house and logged_in.house):
            text = "this name went to another connection while the hall was out of touch"
            if logged_in.login < max(holder.logins):
                link.send(Kick(login=logged_in.login, text=text))
                return
            self.kick(holder, text)
        reported = Player(logged_in.name, logged_in.registered, logged_in.house, logged_in.token_mark)
        player = self.present.setdefault(key, reported)
        player.logins[logged_in.login] = link.peer
        self.kick_unless_entitled(player)

    def on_logout(self, _link: Link, logout: Logout) -> None:
        if self.with_login(logout.name, logout.login):
            self._remove(key_of(logout.name), logout.login)

    def _remove(self, key: str, login: int) -> None:
        player = self.present[key]
        del player.logins[login]
        if not player.logins:
            del self.present[key]
            self._on_departure(key)

    def _account(self, name: str) -> Account | None:
        if self.accounts is None:
            raise HallError("unavailable", "tokens cannot be checked while the hall's database is out of order")
        return self.accounts.get(key_of(name))
