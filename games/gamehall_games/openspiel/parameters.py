"""A game's parameters as options.

OpenSpiel trusts its parameters: a wrong one can read a file, fill the memory or end the process. So a player may choose
only the switches, and the values that `games.toml` lists. They are checked without running any of OpenSpiel's code.
"""

import re
from collections.abc import Mapping
from typing import Any, Final, Literal

from pydantic import Field, create_model

from gamehall_games.game import Json, Options, TableOptions

SEATS: Final = "players"
"""The parameter that the number of seats sets."""


class Parameters:
    def __init__(self, game: str, defaults: Mapping[str, Json], listed: Mapping[str, Any]) -> None:
        """`defaults` are OpenSpiel's, and `listed` is the game's part of `games.toml`."""
        self.game = game
        self._takes_seats = SEATS in defaults
        self._fixed: dict[str, Json] = listed.get("fixed", {})
        self._allowed: dict[str, list[Json]] = listed.get("options", {})
        self._usual = {
            name: listed.get("defaults", {}).get(name, default)
            for name, default in defaults.items()
            if name not in self._fixed and (name in self._allowed or isinstance(default, bool))
        }
        """The parameters that are options, with their defaults."""

    def options_type(self, *, has_tables: bool) -> type[Options]:
        fields: dict[str, Any] = {_option_name(name): self._field(name) for name in self._usual}
        return create_model("Options", __base__=TableOptions if has_tables else Options, **fields)

    def values(self, seats: int, options: Options) -> dict[str, Json]:
        """What OpenSpiel is given."""
        return self._fixed | self._chosen(options) | ({SEATS: seats} if self._takes_seats else {})

    def are_usual(self, options: Options) -> bool:
        return self._chosen(options) == self._usual

    def _chosen(self, options: Options) -> dict[str, Json]:
        return {name: getattr(options, _option_name(name)) for name in self._usual}

    def _field(self, name: str) -> tuple[Any, Any]:
        default, description = self._usual[name], f"OpenSpiel's parameter {name}"
        if isinstance(default, bool):
            return bool, Field(default, description=description)
        if isinstance(default, str):
            return Literal[*self._allowed[name]], Field(default, description=description)
        bounds = dict(zip(("ge", "le", "multiple_of"), self._allowed[name], strict=False))
        return type(default), Field(default, description=description, **bounds)


def _option_name(parameter: str) -> str:
    """Settings have no capitals."""
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", parameter)
