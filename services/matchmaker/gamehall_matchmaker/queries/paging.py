"""Answers that are lists, given a page at a time. `more` in an answer is the number of the next page, or null."""

from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Any, Final, NamedTuple, TypeVar

from gamehall_games.game import Json

PAGE_SIZE: Final = 100

Item = TypeVar("Item")


class Paging(NamedTuple):
    """Where one page lies in its list."""

    page: int
    """From 1."""
    size: int = PAGE_SIZE

    @property
    def start(self) -> int:
        return (self.page - 1) * self.size

    @property
    def end(self) -> int:
        return self.page * self.size

    def more(self, total: int) -> int | None:
        return self.page + 1 if total > self.end else None

    def answer(
        self,
        name: str,
        items: Collection[Item],
        show: Callable[[Item], Json],
        order: Callable[[Any], Iterator[Item]] = iter,
    ) -> Json:
        """This page of a list that is in memory."""
        shown = [show(item) for item in islice(order(items), self.start, self.end)]
        return {name: shown, "total": len(items), "more": self.more(len(items))}
