"""The games that are over but not yet stored. The nodes that have a copy of one keep it until they hear from here."""

import time
from collections import defaultdict
from dataclasses import dataclass

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_proto.bus_pb2 import Recorded, Release, Result


@dataclass(slots=True)
class _Unstored:
    ending: bytes
    holders: tuple[str, ...]
    """The gateways that have its journal."""
    senders: tuple[str, ...]
    """The nodes that have its `Result`."""


class UnstoredGames:
    def __init__(self, node: Node, write_queue: WriteQueue) -> None:
        self._node = node
        self._write_queue = write_queue
        self.games: dict[int, _Unstored] = {}

    def add(self, result: Result, sender: str, holders: tuple[str, ...] = ()) -> None:
        game = result.game
        if unstored := self.games.get(game):
            unstored.holders = _merged(unstored.holders, *holders)
            unstored.senders = _merged(unstored.senders, sender)
        else:
            self.games[game] = _Unstored(result.ending, holders, (sender,))
            result.ended_at = result.ended_at or time.time()
            self._write_queue.add_result(game, result.SerializeToString())

    def add_holder(self, game: int, gateway: Link) -> None:
        """It may have missed the announcement, so its players are told now."""
        unstored = self.games[game]
        unstored.holders = _merged(unstored.holders, gateway.peer)
        gateway.send(Release(game=game, ending=unstored.ending, keep=True))

    def release(self, games: list[int]) -> None:
        """A node that has no link now reports what it holds when it has one again."""
        peers, by_sender = self._node.peers, defaultdict(list)
        for game in games:
            unstored = self.games.pop(game)
            for holder in unstored.holders:
                if link := peers.get(holder):
                    link.send(Release(game=game, ending=unstored.ending))
            for sender in unstored.senders:
                by_sender[sender].append(game)
        for sender in sorted(by_sender):
            if link := peers.get(sender):
                link.send(Recorded(games=by_sender[sender]))


def _merged(names: tuple[str, ...], *more: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*names, *more)))
