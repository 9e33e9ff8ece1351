"""Requests are paced apart by what they cost, so that a cheap one never waits behind a costly one."""

from typing import Final

from aiohttp import web

from gamehall_gateway.web.reads import SharedReads

SHORT_AT_ONCE: Final = 16
"""A visitor's requests under way, where answers are short. A busy matchmaker looks up only ten times a second."""


class Lanes:
    def __init__(self) -> None:
        self.status = SharedReads(SHORT_AT_ONCE)
        self.personal = SharedReads(SHORT_AT_ONCE)
        self._lists = SharedReads(SHORT_AT_ONCE)
        record, games = SharedReads(4), SharedReads(1)
        self._by_topic = {
            "tournament": SharedReads(1),
            "record.games": record,
            "record.ratings": record,
            "record.public_names": record,
            "record.replay": games,
            "record.export": games,
        }

    def of(self, topic: str) -> SharedReads:
        """The lane of a public read."""
        return self._by_topic.get(topic, self._lists)


LANES: Final = web.AppKey("lanes", Lanes)
