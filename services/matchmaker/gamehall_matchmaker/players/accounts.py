"""Registered names. An organiser makes each token, and sends the hall only its hash."""

from collections.abc import Mapping
from typing import Final

from gamehall_games.game import Json
from gamehall_matchmaker.players.presence import Account, Presence
from gamehall_matchmaker.queries.dispatcher import LATER, Asker
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_proto import record_pb2
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, key_of
from gamehall_proto.queries.players import RegisterPlayers
from gamehall_proto.record_pb2 import Memory

MAX_ACCOUNTS: Final = 100_000


class Accounts:
    def __init__(self, players: Presence, write_queue: WriteQueue) -> None:
        self._players = players
        self._write_queue = write_queue

    def load(self, memory: Memory) -> None:
        self._players.accounts = {key_of(each.name): Account(each.name, each.token_hash) for each in memory.accounts}
        for player in list(self._players.present.values()):
            self._players.kick_unless_entitled(player)

    def register(self, asker: Asker, request: RegisterPlayers) -> Json:
        """Register the new names, or with `reissue` give known ones new tokens. Repeating a request changes nothing."""
        self._write_queue.check()
        hashes, reissue = request.hashes, request.reissue
        accounts, present = self._players.accounts or {}, self._players.present
        for name in map(check_name, hashes):
            if reissue and key_of(name) not in accounts:
                raise HallError("not_found", f"{name} is not registered; `gamehall players list` shows who is")
            if (player := present.get(key_of(name))) and player.house:
                raise HallError("name_taken", f"{name} is a house player")
        issued = self.issue(hashes, reissue=reissue)
        removed = [name for name in hashes if (self._players.accounts or {})[key_of(name)].is_removed]
        self._write_queue.then(lambda: asker.answer({"issued": issued, "removed": removed}))
        return LATER

    def issue(self, hashes: Mapping[str, str], *, reissue: bool = False) -> list[str]:
        """Give each name the token with that hash, unless it has another. Returns the names that now have theirs."""
        accounts, present = self._players.accounts or {}, self._players.present
        if len(accounts) + sum(key_of(name) not in accounts for name in hashes) > MAX_ACCOUNTS:
            raise HallError("too_large", f"a hall registers at most {MAX_ACCOUNTS} names")
        issued = []
        for name, token_hash in hashes.items():
            known = accounts.get(key := key_of(name))
            if known is None or reissue or known.token_hash == token_hash:
                account = accounts[key] = Account(known.name if known else name, token_hash)
                self._write_queue.add_account(record_pb2.Account(name=account.name, token_hash=token_hash))
                issued.append(name)
                if account != known and key in present:
                    self._players.kick(present[key], "this name has a new token")
        self._players.accounts = accounts
        return issued
