"""The runners' tokens, by name. An operator makes each token, and sends the hall only its hash."""

from collections import deque
from random import Random
from typing import Final

from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_matchmaker.runners.local_token import LocalToken
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, key_of
from gamehall_proto.record_pb2 import Memory, RunnerToken
from gamehall_proto.tokens import hash_token, same_token

LOCAL: Final = "local"
MAX_TOKENS: Final = 100


class RunnerTokens:
    def __init__(self, write_queue: WriteQueue, local: LocalToken, entropy: Random) -> None:
        self._write_queue = write_queue
        self._local = local
        self._entropy = entropy
        self._names: dict[str, str] = {}
        """By the token's hash."""
        self._revoked: deque[str] = deque(maxlen=MAX_TOKENS)
        """So that a request that is repeated gets the same answer."""

    def load(self, memory: Memory) -> None:
        self._names = {each.token_hash: each.name for each in memory.runner_tokens if each.token_hash}
        if memory.arena_pages:
            self.ensure_local()

    @property
    def has_local(self) -> bool:
        return bool(self._local.token)

    def ensure_local(self) -> None:
        self._local.keep(self._entropy)

    def names(self) -> list[str]:
        return [LOCAL] * self.has_local + sorted(self._names.values())

    def name_of(self, token: str) -> str:
        """Raises `HallError` unless it is a runner's token."""
        if not token:
            raise HallError("bad_token", "give a runner's token")
        if same_token(token, self._local.token):
            return LOCAL
        if not self._write_queue.is_loaded:
            raise HallError("unavailable", "tokens cannot be checked while the hall's database is out of order")
        if name := self._names.get(hash_token(token)):
            return name
        raise HallError("bad_token", "that is not a runner's token in this hall, or it has been revoked")

    def add(self, name: str, token_hash: str) -> None:
        self._write_queue.check()
        if key_of(check_name(name)) == LOCAL:
            raise HallError("name_taken", f"{LOCAL} is the token of the hall's own runners: choose another name")
        if self._names.get(token_hash, name) != name:
            raise HallError("conflict", f"that token already has the name {self._names[token_hash]}")
        if token_hash not in self._names:
            if self._hash_of(name):
                raise HallError("name_taken", f"there is already a token called {name}: revoke it first")
            if len(self._names) >= MAX_TOKENS:
                raise HallError("too_large", f"a hall has at most {MAX_TOKENS} tokens for runners")
        self._names[token_hash] = name
        self._write_queue.add_runner_token(RunnerToken(name=name, token_hash=token_hash))

    def revoke(self, name: str) -> str:
        """Returns the name as it was first written."""
        self._write_queue.check()
        if key_of(name) == LOCAL and self.has_local:
            self._local.replace(self._entropy)
            return LOCAL
        if token_hash := self._hash_of(name):
            name = self._names.pop(token_hash)
            self._revoked.append(key_of(name))
            self._write_queue.add_runner_token(RunnerToken(name=name))
        elif key_of(name) not in self._revoked:
            raise HallError("not_found", f"no runner's token is called {name}")
        return name

    def _hash_of(self, name: str) -> str:
        return next((token_hash for token_hash, each in self._names.items() if key_of(each) == key_of(name)), "")
