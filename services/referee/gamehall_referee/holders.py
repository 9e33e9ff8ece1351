"""The gateways that keep a game's journal, as a referee sees them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from gamehall_bus.link import Link


@dataclass(frozen=True, slots=True)
class Holder:
    link: Link
    seats: tuple[int, ...]


Holders: TypeAlias = tuple[Holder, ...]


def holders_of(peers: Mapping[str, Link], names: Iterable[str], gateways: Iterable[str]) -> Holders | None:
    """Takes the holders' names, and each seat's gateway. `None` if there is no link to one of them."""
    try:
        return _shared(tuple([peers[name] for name in names]), tuple(gateways))
    except KeyError:
        return None


@lru_cache(maxsize=256)
def _shared(links: tuple[Link, ...], gateways: tuple[str, ...]) -> Holders:
    """One copy for all the games that are seated alike, which therefore stays in the processor's cache."""
    return tuple(
        Holder(link, tuple(seat for seat, gateway in enumerate(gateways) if gateway == link.peer))
        for link in dict.fromkeys(links)
    )
