"""The options that a chess engine declares, and the user's values for them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from gamehall_clients.programs.engines.fault import EngineFault

MAX_OPTIONS: Final = 1000
MAX_DECLARATION_CHARACTERS: Final = 4096
_SWITCHES: Final = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
_INTEGER: Final = re.compile(r"[-+]?[0-9]{1,20}")


@dataclass(frozen=True)
class Option:
    """Kept as the engine wrote it, so that a slip matters only if the user sets that option."""

    name: str
    kind: str
    """`check`, `spin`, `combo` or `button`. Any other takes any text."""
    default: str = ""
    least: str = ""
    most: str = ""
    choices: Sequence[str] = ()

    def value(self, text: str, *, false: str, true: str) -> str:
        """The user's text as the engine takes it. Raises `EngineFault` if it does not."""
        if self.kind == "check":
            if text.lower() not in _SWITCHES:
                raise self._refusal("true or false", text)
            return true if _SWITCHES[text.lower()] else false
        if self.kind == "spin":
            if not _INTEGER.fullmatch(text):
                raise self._refusal("an integer", text)
            if not self._is_in_range(text) and self._is_in_range(self.default):  # Or else the range is wrong.
                raise self._refusal(f"{self.least} to {self.most}", text)
        if self.kind == "combo" and self.choices:
            if (choice := {each.lower(): each for each in self.choices}.get(text.lower())) is None:
                raise self._refusal(" or ".join(self.choices), text)
            return choice
        return text

    def _is_in_range(self, text: str) -> bool:
        numbers = (self.least, text, self.most)
        return all(map(_INTEGER.fullmatch, numbers)) and int(self.least) <= int(text) <= int(self.most)

    def _refusal(self, wanted: str, text: str) -> EngineFault:
        return EngineFault(f"takes {wanted} for {self.name}, not {text!r}")


class DeclaredOptions:
    """Names match whatever their case and spacing."""

    def __init__(self) -> None:
        self._by_key: dict[str, Option] = {}

    def add(self, option: Option) -> None:
        if len(self._by_key) < MAX_OPTIONS:
            self._by_key[_key(option.name)] = option

    def get(self, name: str) -> Option | None:
        return self._by_key.get(_key(name))

    def named(self, name: str) -> Option:
        if option := self.get(name):
            return option
        names = ", ".join(option.name for option in self._by_key.values())
        raise EngineFault(f"has no option {name!r}; it has: {names or 'none'}")


def _key(name: str) -> str:
    return " ".join(name.lower().split())
