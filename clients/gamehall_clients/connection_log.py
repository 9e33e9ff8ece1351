"""Describes a connection from the hall's connection log, for a terminal."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from gamehall_proto.escapes import fully_escaped


def describe(connection: Mapping[str, Any]) -> str:
    """One connection on a few lines, in local time."""
    opened_at = datetime.fromisoformat(connection["opened_at"])
    if connection["closed_at"]:
        lasted_s = (datetime.fromisoformat(connection["closed_at"]) - opened_at).total_seconds()
        state = f"closed after {lasted_s:.1f} s"
    else:
        state = "still open"
    who = f"as {connection['name']}" if connection.get("name") else "not logged in"
    rows = [
        ("games", ", ".join(map(str, connection["games"]))),
        ("withheld", "what it sent, until its game is over" if connection.get("withheld") else ""),
        *(("problem", problem) for problem in connection["problems"]),
        ("expected", connection["expected"]),
        ("arrived", connection["arrived"] or ("nothing" if connection["expected"] else "")),
        ("closed", connection["reason"] and f"{connection['message']} ({connection['reason']})".strip()),
    ]
    head = f"{opened_at.astimezone():%Y-%m-%d %H:%M:%S}  {connection['protocol']}, {who}, {state}"
    lines = [head, *(f"  {label:<9} {text}" for label, text in rows if text)]
    return "\n".join(map(fully_escaped, lines))
