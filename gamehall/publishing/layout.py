"""The names of a publication's files. The site's `js/published/` gives them the same names.

None begins with a dot or an underscore, which some hosts leave out, and each has a suffix that every server knows.
"""

from typing import Final

TABLE: Final = "index.html"
STAGE: Final = "stage.html"
STATIC: Final = "static"
CONTENTS: Final = "data/contents.json"
HALL: Final = "data/hall.json"
REPORT: Final = "data/tournament.json"
NAMES: Final = "data/names.json"
EMBLEM: Final = "data/emblem.svg"
RENDERER: Final = "data/renderer.js"
TOP_LEVEL: Final = frozenset({TABLE, STAGE, STATIC, "data", "games", "lists"})
"""Every name is one of these, or in one."""


def standings(round_: int) -> str:
    return f"data/standings-{round_}.json"


def game_page(game: int) -> str:
    return f"games/{game}.html"


def steps(game: int, start: int) -> str:
    return f"games/{game}-{start}.json"


def download(game: int, format: str) -> str:
    return f"games/{game}.{format}.txt"


def game_list(entrant: int | None, page: int = 1) -> str:
    """Of one entrant's games, or of all."""
    return f"lists/{'all' if entrant is None else f'entrant-{entrant}'}-{page}.html"
