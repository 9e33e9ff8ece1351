"""The parts of a view in the terminal. Users' text goes in as `Text`, so it is never markup."""

from collections.abc import Mapping

from rich.table import Column, Table
from rich.text import Text

from gamehall_proto.escapes import escaped


def table_of(*headers: str) -> Table:
    return Table(*(Column(header, overflow="fold") for header in headers), box=None, pad_edge=False)


def as_text(value: object) -> Text:
    return Text(escaped(str(value)))


def as_number(value: float) -> str:
    return f"{value:.12g}"


def in_full(name: str, full_names: Mapping[str, str]) -> str:
    """The login comes first, since it is what the other commands take."""
    return f"{name} ({full_names[name]})" if full_names.get(name) else name
