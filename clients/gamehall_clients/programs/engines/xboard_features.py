"""What an XBoard engine says of itself in its `feature` lines."""

import re
from typing import Final

from gamehall_clients.programs.engines.options import MAX_DECLARATION_CHARACTERS, DeclaredOptions, Option

_FEATURE: Final = re.compile(r'\b(\w+)\s*=\s*(?:"([^"]*)"?|(\S*))')
_OPTION: Final = re.compile(r"(.+?) -(button|save|reset|check|string|spin|slider|combo|file|path)\b(.*)")
_KINDS: Final = {"save": "button", "reset": "button", "slider": "spin"}
_DEFAULTS: Final = {"ping": False, "setboard": False, "san": False, "usermove": False, "time": True, "reuse": True}
_COMMANDS: Final = {"memory": "memory", "smp": "cores"}
"""By feature, the commands that the user can give as options."""
_HARMLESS: Final = (
    *("analyze", "colors", "debug", "draw", "exclude", "ics", "myname", "name", "nps", "pause", "playother"),
    *("setscore", "sigint", "sigterm"),
)
"""They allow or forbid only what the bridge never does."""


class Features:
    def __init__(self, options: DeclaredOptions) -> None:
        self.has = dict(_DEFAULTS)
        self.done: bool | None = None
        """False if the engine has asked for more time to list them."""
        self.are_listed = False
        """Whether it has listed any, which one that speaks version 1 never does."""
        self.variants: list[str] = []
        self._options = options

    def read(self, line: str) -> list[str]:
        """The replies to a `feature` line."""
        self.are_listed = True
        return [
            f"{'accepted' if self._take(name, quoted or bare) else 'rejected'} {name}"
            for name, quoted, bare in _FEATURE.findall(line)
        ]

    def _take(self, name: str, value: str) -> bool:
        value = value[:MAX_DECLARATION_CHARACTERS]
        if name in self.has:
            self.has[name] = value == "1"
        elif name == "done":
            self.done = value == "1"
        elif name == "variants":
            self.variants = [variant.strip() for variant in value.split(",")]
        elif name in _COMMANDS:
            if value == "1":
                self._options.add(Option(_COMMANDS[name], "command"))
        elif name == "egt":
            for kind in filter(None, value.split(",")):
                self._options.add(Option(f"egtpath {kind.strip()}", "command"))
        elif name == "option" and (declared := _OPTION.fullmatch(value)):
            self._options.add(_option(*declared.groups()))
        else:
            return name in _HARMLESS
        return True


def setting(option: Option, text: str) -> str:
    """The command that gives an option the user's value."""
    value = option.value(text, false="0", true="1")
    if option.kind == "command":
        return f"{option.name} {value}"
    return f"option {option.name}" if option.kind == "button" else f"option {option.name}={value}"


def _option(name: str, kind: str, rest: str) -> Option:
    default, least, most, *_ = [*rest.split(), "", "", ""]
    choices = [choice.strip().removeprefix("*") for choice in rest.split("///") if choice.strip()]
    return Option(name, _KINDS.get(kind, kind), default, least, most, choices)
