"""Enters whoever has an arena's invitation, and registers the name if it is new."""

import re
from collections import defaultdict
from typing import Final

from pydantic import ValidationError

from gamehall_bus.rate_limit import RateLimit
from gamehall_games.game import Json
from gamehall_matchmaker.arenas.allowances import check_present, in_words, try_again_in
from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.arenas.entries import check_room, house_keys
from gamehall_matchmaker.arenas.manager import ArenaManager
from gamehall_matchmaker.arenas.pages import Entrant
from gamehall_matchmaker.arenas.queries.answering import when_stored
from gamehall_matchmaker.players.accounts import Accounts
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, key_of
from gamehall_proto.queries.arenas import JoinArena
from gamehall_proto.record_pb2 import ProfileChange
from gamehall_proto.roster.profile import Profile
from gamehall_proto.tokens import hash_token, same_token
from gamehall_proto.validation import explain

JOINS_AT_ONCE: Final = 500
JOINS_PER_MINUTE: Final = 10
"""In one arena. A whole lecture hall can join at once, but a link that has leaked does not fill the arena at once."""
_TOKEN: Final = re.compile("[0-9A-Za-z_-]+")


class Joining:
    def __init__(self, manager: ArenaManager, accounts: Accounts) -> None:
        self._manager = manager
        self._hall = manager.hall
        self._accounts = accounts
        self._paces: dict[int, RateLimit] = defaultdict(lambda: RateLimit(JOINS_PER_MINUTE / 60, JOINS_AT_ONCE))

    def join(self, _asker: Asker, request: JoinArena) -> Json:
        """Repeating a request changes nothing."""
        arena = self._manager.arena(request.arena)
        self._hall.write_queue.check()
        if not (arena.head.invitation and same_token(request.invitation, arena.head.invitation)):
            raise HallError(
                "forbidden", f"that is not the invitation of arena {arena.id}: ask the organiser for the link"
            )
        name = self._own_name(arena, check_name(request.name), request.token)
        if entrant := arena.find(name):
            check_present(arena, entrant)
        else:
            entrant = self._enter(arena, name, request)
        return when_stored(self._hall.write_queue, {"name": entrant.name})

    def _own_name(self, arena: Arena, name: str, token: str) -> str:
        """As it is registered, if it is."""
        players, key = self._hall.players, key_of(name)
        if key in house_keys(self._hall, arena.terms.kind):
            raise HallError("name_taken", f"{name} is a house player: choose another name")
        if (entrant := arena.find(name)) and entrant.kind != "person":
            raise HallError("name_taken", f"{name} is a fixed mark of this arena: choose another name")
        if account := (players.accounts or {}).get(key):
            if not same_token(hash_token(token), account.token_hash):
                raise HallError("name_taken", f"{name} is registered: give its token, or choose another name")
            return account.name
        if key in players.present:
            raise HallError("name_taken", f"a guest is playing as {name} just now: choose another name, or wait")
        if not _TOKEN.fullmatch(token):
            raise HallError("bad_request", "a token has only letters, digits, - and _")
        return name

    def _enter(self, arena: Arena, name: str, request: JoinArena) -> Entrant:
        if (deadline := arena.head.spec.deadline) and arena.is_closed:
            raise HallError("forbidden", f"the deadline of arena {arena.id} passed at {in_words(deadline)}")
        try:
            profile = Profile(full_name=request.full_name.strip())
        except ValidationError as error:
            raise HallError("bad_request", explain(error)) from None
        check_room(arena, [(name, "person")])
        pace, now = self._paces[arena.id], self._hall.node.now
        if not pace.spend(now):
            raise HallError("too_many_requests", f"too many people are joining; {try_again_in(pace.ready_at - now)}")
        self._accounts.issue({name: hash_token(request.token)})
        if profile.full_name:
            self._hall.write_queue.add_profile(ProfileChange(arena=arena.id, name=name, json=profile.model_dump_json()))
        return arena.enter(name, "person")
