"""Walks an answer that comes in pages. A page's `more` says where the next one starts."""

from collections.abc import Callable, Iterator
from typing import Any

from gamehall_clients.sdk.dial import ClientError


def pages(ask: Callable[..., Any], key: str, cursor: str = "page") -> Iterator[Any]:
    """Each page in turn, with its list under `key`. `cursor` names the argument of `ask` that takes a page's `more`."""
    page, seen = ask(), set()
    while True:
        more = page.get("more", "missing")
        if not (isinstance(page.get(key), list) and isinstance(more, int | None)) or more in seen:
            raise ClientError(f"the answer is not a page of a hall's {key}")
        yield page
        if not more:
            return
        seen.add(more)
        page = ask(**{cursor: more})


def items(ask: Callable[..., Any], key: str, cursor: str = "page") -> Iterator[Any]:
    """What all the pages list. A page is asked for only when its items are wanted."""
    for page in pages(ask, key, cursor):
        yield from page[key]
