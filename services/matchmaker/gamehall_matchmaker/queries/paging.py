"""Answers that are lists, given a page at a time."""

from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Any, Final, TypeVar

from gamehall_games.game import Json

PAGE_SIZE: Final = 100
LISTING_WORK: Final = 40
"""What one page costs the desk."""

Item = TypeVar("Item")


def page_of(
    name: str,
    items: Collection[Item],
    page: int,
    show: Callable[[Item], Json],
    order: Callable[[Any], Iterator[Item]] = iter,
) -> Json:
    start = (page - 1) * PAGE_SIZE
    shown = [show(item) for item in islice(order(items), start, start + PAGE_SIZE)]
    return {name: shown, "total": len(items), "more": page + 1 if start + PAGE_SIZE < len(items) else None}
