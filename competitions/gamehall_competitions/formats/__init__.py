"""The formats. A new one is a subclass of `Format` in a file of its own, and a line in `FORMATS`."""

from typing import Final

from gamehall_competitions.formats import cup, gauntlet, league, swiss
from gamehall_competitions.formats.format import Format
from gamehall_competitions.formats.tables.cup import TableCup
from gamehall_competitions.formats.tables.league import TableLeague
from gamehall_competitions.formats.tables.swiss import TableSwiss

FORMATS: Final[dict[str, type[Format]]] = {
    "league": league.League,
    "cup": cup.Cup,
    "swiss": swiss.Swiss,
    "gauntlet": gauntlet.Gauntlet,
}
TABLE_FORMATS: Final[dict[str, type[Format]]] = {
    "league": TableLeague,
    "cup": TableCup,
    "swiss": TableSwiss,
}
"""What those names mean in a game of three seats or more."""
