"""What an operator does to one player: kicking and muting."""

import logging
from typing import Final

from gamehall_bus.node import Node
from gamehall_games.game import Json
from gamehall_matchmaker.cluster.durable_state import DurableState
from gamehall_matchmaker.players.presence import Presence
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_proto.bus_pb2 import Role
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import Muted
from gamehall_proto.names import check_name, is_plain, key_of
from gamehall_proto.queries.players import KickPlayer, MutePlayer

log = logging.getLogger(__name__)

MAX_MUTED: Final = 1000


class Moderation:
    def __init__(self, node: Node, players: Presence, durable_state: DurableState) -> None:
        self._node = node
        self._players = players
        self._durable_state = durable_state

    def announcement(self) -> Muted:
        return Muted(keys=self._durable_state.muted)

    def kick(self, _asker: Asker, request: KickPlayer) -> Json:
        if not is_plain(request.reason):
            raise HallError("bad_request", "a reason has no control characters")
        player = self._players.present.get(key_of(check_name(request.name)))
        if player is None:
            raise HallError("not_found", f"nobody called {request.name} is logged in")
        if player.house:
            raise HallError("forbidden", f"{player.name} is a house player, and would come straight back")
        text = f"kicked by the operator: {request.reason}" if request.reason else "kicked by the operator"
        log.info("%s is %s", player.name, text)
        self._players.kick(player, text, by_operator=True)
        return {"name": player.name}

    def mute(self, _asker: Asker, request: MutePlayer) -> Json:
        name, muted = request.name, request.muted
        key, durable_state = key_of(check_name(name)), self._durable_state
        changed = muted != (key in durable_state.muted)
        if changed:
            if muted and len(durable_state.muted) >= MAX_MUTED:
                raise HallError("too_large", f"at most {MAX_MUTED} names are muted")
            durable_state.set_muted(set(durable_state.muted) ^ {key})
            if durable_state.trouble:
                raise HallError("conflict", durable_state.trouble)
            log.info("%s is %s", name, "muted" if muted else "no longer muted")
            announcement = self.announcement()
            for link in self._node.peers.values():
                if link.role == Role.GATEWAY:
                    link.send(announcement)
        return {"name": name, "muted": muted, "changed": changed, "present": key in self._players.present}
