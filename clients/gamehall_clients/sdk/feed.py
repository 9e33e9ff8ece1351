"""What a seat in a real-time game has been told, kept for a bot that may be too busy to hear of every tick."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, Final

from gamehall_clients.sdk.dial import ClientError

MAX_UNREAD_TICKS: Final = 10_000
INPUTS_PER_S: Final = 50
"""The hall drops what a seat sends beyond this."""


def _fold_cells(view: Any, changes: list[Any]) -> Any:
    """A changed cell replaces the one with its index. Cells become tuples, so that views can share them."""
    cells = {cell[0]: tuple(cell) for part in (view, *changes) for cell in part["cells"]}
    return {**view, **changes[-1], "cells": sorted(cells.values())}


FOLDS: Final[Mapping[str, Callable[[Any, list[Any]], Any]]] = {"battle": _fold_cells}
"""By game: from a view and the changes of one or more ticks, a new view."""


class Feed:
    def __init__(self, kind: str) -> None:
        self._fold = FOLDS.get(kind)
        self._view: Any = None
        self._changes: list[Any] = []

    def add(self, state: Mapping[str, Any]) -> None:
        """Take a `state` event. A whole view makes all that came before it obsolete."""
        if "view" in state:
            self._view, self._changes = state["view"], []
        elif len(self._changes) <= MAX_UNREAD_TICKS:
            self._changes.append(state["changes"])

    def read(self) -> dict[str, Any]:
        """The `view` and `changes` of the bot's next turn."""
        if len(self._changes) > MAX_UNREAD_TICKS:
            raise ClientError(f"it fell more than {MAX_UNREAD_TICKS} ticks behind")
        changes, self._changes = self._changes, []
        if self._fold is None:
            view, self._view = self._view, None
            return {"view": view, "changes": changes}
        if changes:
            self._view = self._fold(self._view, changes)
        # Copying a whole board deeply, ten times a second, would cost more than most bots do.
        return {"view": {key: copy(value) for key, value in self._view.items()}, "changes": changes}
