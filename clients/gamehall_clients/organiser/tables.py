"""An organiser's lists in the terminal."""

import json
from collections.abc import Mapping
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from gamehall_clients.organiser.cells import as_text, in_full, table_of
from gamehall_proto.tournament import Intervention


def listing(summaries: list[dict[str, Any]]) -> Table:
    table = table_of("Id", "Title", "Game", "Format", "Status", "Entrants", "Round", "Seats")
    for each in summaries:
        entrants = f"{each['entrants']}/{each['size']}" if each["status"] == "open" and each["size"] else None
        cells = [
            each["id"],
            each["title"],
            each["game"],
            "match" if each.get("match") else each["format"],
            each["status"],
        ]
        cells += entrants or each["entrants"], f"{each['round']}/{each['rounds']}", each["seats"]
        table.add_row(*map(as_text, cells))
    return table


def filling(descriptions: list[dict[str, Any]]) -> Table:
    """The hall's tables at which players are gathering."""
    table = table_of("Table", "Game", "Players by slot", "Starts in", "Options")
    for each in descriptions:
        players = Text("\n").join(as_text(f"{player['slot']} {player['name']}") for player in each["players"])
        wait = "-" if each["starts_in_s"] is None else f"{each['starts_in_s']:.0f} s"
        options = " ".join(f"{key}={json.dumps(value)}" for key, value in each["options"].items())
        table.add_row(as_text(each["table"]), as_text(each["kind"]), players, as_text(wait), as_text(options))
    return table


def accounts(listed: list[dict[str, Any]]) -> Table:
    table = table_of("Name", "Full name", "Status")
    for each in listed:
        status = "removed" if each["removed"] else "registered"
        is_public = each["public"] and each["full_name"] and not each["removed"]
        table.add_row(
            as_text(each["name"]), as_text(each["full_name"]), status + (", full name public" if is_public else "")
        )
    return table


def intervention(made: Intervention) -> RenderableType:
    heading = f"{made.at.astimezone():%Y-%m-%d %H:%M:%S} {made.action}{f' ({made.note})' if made.note else ''}"
    changes = [f"  {change.what}: {change.before} -> {change.after}" for change in made.changes]
    return Group(*map(as_text, [heading, *changes]))


def check_in(groups: dict[str, list[str]], full_names: Mapping[str, str]) -> RenderableType:
    names = {key: [in_full(name, full_names) for name in group] for key, group in groups.items()}
    headings = {"present": "Here now", "seen_earlier": "Seen earlier", "never_seen": "Never seen"}
    return Group(
        *(as_text(f"{title} ({len(names[key])}): {', '.join(names[key]) or '-'}") for key, title in headings.items())
    )
