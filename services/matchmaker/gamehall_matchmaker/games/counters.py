"""The whole hall's counters: what the matchmaker sees happen, and the vitals that the other nodes send it."""

import logging
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection
from typing import Final

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_matchmaker.games.event_log import EventLog
from gamehall_matchmaker.games.live_game import LiveGame
from gamehall_proto.endings import forfeits_of
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.status_pb2 import Histogram, Vitals

RELAY_BOUNDS_S: Final = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5)
RATE_OVER_S: Final = 2.0

log = logging.getLogger(__name__)


class Counters:
    def __init__(self, node: Node) -> None:
        self._node = node
        self.event_log = EventLog()
        self.vitals: dict[str, Vitals] = {}
        """The latest from each node that has a link."""
        self.started: Counter[str] = Counter()
        self.ended: Counter[str] = Counter()
        self.void: Counter[str] = Counter()
        self.moves = self.hand_overs = self.evictions = 0
        self.games_per_s = 0.0
        self.relay = Histogram(bounds_s=RELAY_BOUNDS_S, counts=[0] * (len(RELAY_BOUNDS_S) + 1))
        self.began_at = self._rated_at = 0.0
        self._ended_by_then = 0
        self._verbose = log.isEnabledFor(logging.DEBUG)

    def start(self, kinds: Collection[str]) -> None:
        """A counter that appeared with its first event would hide that event from Prometheus."""
        for counter in (self.started, self.ended, self.void):
            counter.update(dict.fromkeys(kinds, 0))
        self.began_at = self._rated_at = self._node.now

    def tick(self) -> None:
        self.event_log.write()
        if (span_s := self._node.now - self._rated_at) >= RATE_OVER_S:
            ended = self.ended.total()
            self.games_per_s = (ended - self._ended_by_then) / span_s
            self._rated_at, self._ended_by_then = self._node.now, ended

    def game_started(self, live_game: LiveGame) -> None:
        self.started[live_game.kind] += 1
        if self._verbose:
            game = live_game.game
            log.debug("%s started at %s: game %d", live_game.kind, live_game.referee, game, extra={"games": [game]})

    def game_moved(self, live_game: LiveGame, old: str, cause: str) -> None:
        self.hand_overs += 1
        event = f"taken up again by {old}" if live_game.referee == old else f"handed from {old} to {live_game.referee}"
        self.event_log.note(live_game.game, f"{event} ({cause})")

    def game_ended(self, live_game: LiveGame, ending: Ending) -> None:
        game = live_game.game
        self.ended[live_game.kind] += 1
        if ending.void:
            self.void[live_game.kind] += 1
            if ending.reason != "not_started" or self._verbose:
                self.event_log.note(game, f"void ({ending.detail})")
        elif lost := [each for each in forfeits_of(ending) if each.reason == "hall_fault"]:
            self.event_log.note(game, f"forfeited through the hall's fault ({lost[0].detail})")
        elif self._verbose:
            log.debug(
                "ended (%s), won by seats %s: game %d", ending.reason, ending.winners, game, extra={"games": [game]}
            )

    def on_vitals(self, link: Link, vitals: Vitals) -> None:
        self.vitals[link.peer] = vitals
        self.moves += vitals.moves
        for relay_s in vitals.relays_s:
            self.relay.counts[bisect_left(RELAY_BOUNDS_S, relay_s)] += 1
            self.relay.sum_s += relay_s
