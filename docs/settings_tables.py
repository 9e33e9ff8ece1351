"""Rewrites the tables at the end of reference/settings.md from the settings model."""

import json
from itertools import groupby
from pathlib import Path

from pydantic.fields import FieldInfo

from gamehall.options.settings import installed_games
from gamehall_bus.config.loading import setting_fields

MANUAL = Path(__file__).parent / "reference/settings.md"
MARK = "-->\n"
BOUNDS = {
    "ge": "at least {:,}",
    "gt": "over {:,}",
    "le": "at most {:,}",
    "lt": "below {:,}",
    "max_length": "length at most {:,}",
}


def render() -> str:
    """The page as it should be: its introduction, and then a table for each section."""
    lines = []
    fields = sorted(setting_fields(installed_games()).items(), key=lambda item: _section(item[0]))
    for section, members in groupby(fields, key=lambda item: _section(item[0])):
        lines += [
            "",
            f"## `[{section}]`" if section else "## The hall",
            "",
            "| Key | Default | Range | Meaning |",
            "|---|---|---|---|",
        ]
        for key, field in members:
            lines.append(f"| `{key}` | {_default(field.default)} | {_range(field)} | {field.description} |")
    introduction, _, _ = MANUAL.read_text(encoding="utf-8").partition(MARK)
    return introduction + MARK + "\n".join(lines) + "\n"


def _range(field: FieldInfo) -> str:
    bounds = {name: getattr(each, name) for each in field.metadata for name in BOUNDS if hasattr(each, name)}
    if bounds.keys() == {"ge", "le"}:
        return "{ge:,} to {le:,}".format(**bounds)
    return ", ".join(words.format(bounds[name]) for name, words in BOUNDS.items() if name in bounds)


def _default(value: object) -> str:
    """As a user writes it in the TOML file or after `--set`."""
    if value in (None, ""):
        return ""
    return f"`{json.dumps(value) if type(value) in (bool, list, tuple) else value}`"


def _section(key: str) -> str:
    return key.rpartition(".")[0]


if __name__ == "__main__":
    MANUAL.write_text(render(), encoding="utf-8")
