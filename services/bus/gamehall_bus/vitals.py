"""A member's vitals. They are gathered once a second, so that a move pays nothing for them."""

from collections.abc import Callable
from typing import Final

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_proto.bus_pb2 import Role
from gamehall_proto.status_pb2 import Probe, Vitals

VITALS_EVERY_S: Final = 1.0


class VitalsMeter:
    def __init__(self, node: Node, take_vitals: Callable[[], Vitals]) -> None:
        self._node = node
        self._take_vitals = take_vitals
        self._taken_at = 0.0
        self._actions_by_then = 0
        self._relays_s: list[float] = []
        self._last = Vitals()

    def introduce(self, matchmaker: Link) -> None:
        self._last = self._take_vitals()
        matchmaker.send(self._last)

    def tick(self, matchmaker: Link | None) -> None:
        node = self._node
        span_s = node.now - self._taken_at
        if span_s < VITALS_EVERY_S:
            return
        vitals = self._take_vitals()
        vitals.moves = node.actions_received - self._actions_by_then
        vitals.moves_per_s = vitals.moves / span_s
        vitals.lag_ms = int(node.lag * 1000)
        vitals.relays_s.extend(self._relays_s)
        self._taken_at, self._actions_by_then, self._relays_s = node.now, node.actions_received, []
        if matchmaker and (vitals.games or vitals.moves or vitals != self._last):
            self._last = vitals
            matchmaker.send(vitals)
        if vitals.games:
            for link in node.peers.values():
                if link.role == Role.REFEREE:
                    link.send(Probe(sent_at=node.now))

    def on_probe(self, link: Link, probe: Probe) -> None:
        if link.role == Role.GATEWAY:
            link.send(probe)
        else:
            self._relays_s.append(self._node.now - probe.sent_at)
