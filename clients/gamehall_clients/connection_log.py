"""Spells the entries of the hall's connection log for a terminal."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from gamehall_proto.escapes import fully_escaped


def describe(entry: Mapping[str, Any]) -> str:
    """One connection on a few lines, in local time."""
    opened_at = datetime.fromisoformat(entry["opened_at"])
    if entry["closed_at"]:
        lasted_s = (datetime.fromisoformat(entry["closed_at"]) - opened_at).total_seconds()
        state = f"closed after {lasted_s:.1f} s"
    else:
        state = "still open"
    who = f"as {entry['name']}" if entry.get("name") else "not logged in"
    rows = [
        ("games", ", ".join(map(str, entry["games"]))),
        ("withheld", "what it sent, until its game is over" if entry.get("withheld") else ""),
        *(("problem", problem) for problem in entry["problems"]),
        ("expected", entry["expected"]),
        ("arrived", entry["arrived"] or ("nothing" if entry["expected"] else "")),
        ("closed", entry["reason"] and f"{entry['message']} ({entry['reason']})".strip()),
    ]
    head = f"{opened_at.astimezone():%Y-%m-%d %H:%M:%S}  {entry['protocol']}, {who}, {state}"
    lines = [head, *(f"  {label:<9} {text}" for label, text in rows if text)]
    return "\n".join(map(fully_escaped, lines))
