"""A publication's HTML files.

Each has the site's masthead, and what can be said without a script. Where scripts run, the site's own page takes the
place of that, except in the lists of games.
"""

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Final

from gamehall.publishing import layout
from gamehall.publishing.replays import PublishedGame
from gamehall.publishing.sources import Kind
from gamehall_clients.match.summary import summary_text
from gamehall_clients.organiser.overview import figure_columns
from gamehall_proto.tournament import Report, Standing

_POLICY: Final = (
    "default-src 'self'; script-src 'self' 'sha256-{digest}'; base-uri 'none'; form-action 'none'; object-src 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_PAGE: Final = """\
<!doctype html>
<html lang="en" data-published="{path}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="same-origin">
<title>{title} · {hall}</title>
<script type="importmap">{import_map}</script>
<script src="{root}static/js/published/boot.js"></script>
<link rel="icon" href="{root}static/icon.svg" type="image/svg+xml">
<link rel="stylesheet" href="{root}static/css/tokens.css">
<link rel="stylesheet" href="{root}static/css/base.css">
<link rel="stylesheet" href="{root}static/css/shell.css">
<link rel="stylesheet" href="{root}static/css/published.css">
</head>
<body>
<a class="skip button primary" href="#main">Skip to the content</a>
<header class="masthead">
<a class="brand" href="{root}index.html"><img src="{root}static/icon.svg" alt="" width="30" height="30">\
<span>{hall}</span></a>
<nav aria-label="The tournament">{links}</nav>
<span id="visitor" hidden></span>
<button id="theme" type="button" aria-label="Dark theme" title="Light or dark">\
<svg viewBox="0 0 20 20" width="20" height="20" aria-hidden="true">\
<circle cx="10" cy="10" r="8" fill="none" stroke="currentColor" stroke-width="1.6"/>\
<path d="M10 2a8 8 0 0 1 0 16z" fill="currentColor"/></svg></button>
</header>
<div id="away" role="status"></div>
<main id="main" tabindex="-1"><div class="written stack">
<header>{emblem}<h1>{heading}</h1></header>
{content}
</div></main>
<div id="toasts" aria-live="polite"></div>
</body>
</html>
"""
_CURRENT: Final = ' aria-current="page"'
_ADVICE: Final = (
    '<p class="notice">The boards and replays need JavaScript and a web server. To see them from a disk, run '
    "<code>python3 -m http.server --bind 127.0.0.1</code> in the folder of <code>index.html</code>, and open "
    "<code>http://127.0.0.1:8000/</code>.</p>"
)


class Pages:
    """Each method gives the text of a file."""

    def __init__(self, hall: str, report: Report, full_names: Mapping[str, str], kind: Kind | None) -> None:
        head = report.head
        self.has_stage = head.round > 0 and not head.spec.match
        self._hall = hall
        self._game_title = kind.about["title"] if kind else head.spec.game
        self._has_emblem = bool(kind and kind.emblem)
        self._path = f"/tournaments/{head.id}"
        self._title = head.spec.title or f"{'Match' if head.spec.match else 'Tournament'} {head.id}"
        self._report = report
        shown = [full_names.get(each.name, each.name) for each in head.entrants]
        self._shown = {
            each.name: each.label or (name if shown.count(name) == 1 or name == each.name else f"{name} ({each.name})")
            for each, name in zip(head.entrants, shown, strict=True)
        }

    def table(self, with_games: Iterable[int]) -> str:
        """`with_games` are the entrants who have a list."""
        head = self._report.head
        if head.spec.match and head.tally:
            results = f"<pre>{escape(summary_text(head.spec.roster, head.spec.match, head.tally))}</pre>"
        else:
            results = self._standings(set(with_games))
        facts = f"{self._game_title} · {'match' if head.spec.match else head.spec.format} · {head.status}"
        content = f'<p class="muted">{escape(facts)}</p>\n{_card(results)}\n{_ADVICE}'
        return self._page(layout.TABLE, self._path, self._title, content)

    def stage(self) -> str:
        return self._page(layout.STAGE, f"{self._path}/stage", self._title, _ADVICE)

    def game(self, game: PublishedGame) -> str:
        downloads = " ".join(
            f'<a class="button small" href="../{layout.download(game.number, each)}" '
            f'download="game-{game.number}.{each}">Download {each.upper()}</a>'
            for each in game.formats
        )
        facts = f'<p>{self._summary(game)}</p><p class="row">{downloads}</p>'
        content = f"{_card(facts)}\n{_ADVICE}"
        return self._page(layout.game_page(game.number), f"/games/{game.number}", f"Game {game.number}", content)

    def game_list(self, entrant: int | None, page: int, games: Sequence[PublishedGame], *, has_more: bool) -> str:
        rows = "".join(
            f'<li><a href="../{layout.game_page(game.number)}"><span class="game-number">Game {game.number}</span> '
            f"{self._summary(game)}</a></li>\n"
            for game in games
        )
        listing = f'<ol class="card game-list">\n{rows}</ol>' if games else '<p class="empty">No game was played.</p>'
        content = f'<p class="muted">{escape(self._title)} · the latest game first</p>\n{listing}'
        steps = [("Newer", page - 1)] * (page > 1) + [("Older", page + 1)] * has_more
        if links := [f'<a class="button" href="../{layout.game_list(entrant, to)}">{text}</a>' for text, to in steps]:
            content += f'\n<nav class="row" aria-label="Pages">{"".join(links)}</nav>'
        file = layout.game_list(entrant, page)
        if entrant is None:
            return self._page(file, "", "Games", content)
        name = self._report.head.entrants[entrant].name
        return self._page(file, "", f"Games of {self._shown[name]}", content, heading=self._name(name))

    def _standings(self, with_games: set[int]) -> str:
        columns, head = figure_columns(self._report), self._report.head
        headings = ['<th class="number" scope="col">Rank</th><th scope="col">Name</th>']
        headings += [f'<th class="number" scope="col">{escape(heading)}</th>' for heading, _ in columns]
        rows = []
        for index, row in enumerate(self._report.standings):
            link = layout.game_list(row.entrant) if row.entrant in with_games else ""
            name = self._name(head.entrants[row.entrant].name, link)
            figures = "".join(f'<td class="number">{cells[index]}</td>' for _, cells in columns)
            rows.append(f'<td class="number">{row.rank}</td><th scope="row">{name}{_badge(row)}</th>{figures}')
        return _table(headings, rows)

    def _summary(self, game: PublishedGame) -> str:
        names = ' <span class="muted">v</span> '.join(map(self._name, game.players))
        ending = escape("; ".join(filter(None, (game.ending, game.ruling))))
        return (
            f'<span class="opponents">{names}</span> <strong>{_result(game)}</strong> '
            f'<span class="how muted" title="{ending}">{ending}</span>'
        )

    def _name(self, name: str, link: str = "") -> str:
        shown = escape(self._shown.get(name, name))
        if link:
            return f'<a class="short-name" href="{link}" title="{shown}"><bdi>{shown}</bdi></a>'
        return f'<bdi class="short-name" title="{shown}">{shown}</bdi>'

    def _page(self, file: str, path: str, title: str, content: str, heading: str = "") -> str:
        """`path` is where a hall has the page that takes the content's place, if any. `heading` is markup."""
        root = "../" * file.count("/") or "./"
        # A game's renderer may import the site's modules by the absolute paths that they have in a hall.
        import_map = json.dumps({"scopes": {root + layout.RENDERER: {"/static/": f"{root}{layout.STATIC}/"}}})
        digest = base64.b64encode(hashlib.sha256(import_map.encode()).digest()).decode()
        sections = [("Results", layout.TABLE), *[("Stage", layout.STAGE)] * self.has_stage]
        links = "".join(
            f'<a href="{root}{to}"{_CURRENT * (to == file)}>{text}</a>'
            for text, to in (*sections, ("Games", layout.game_list(None)))
        )
        return _PAGE.format(
            path=path,
            policy=_POLICY.format(digest=digest),
            hall=escape(self._hall),
            title=escape(title),
            heading=heading or escape(title),
            emblem=f'<img class="emblem" src="{root}{layout.EMBLEM}" alt="">' * self._has_emblem,
            import_map=import_map,
            root=root,
            links=links,
            content=content,
        )


def _card(content: str) -> str:
    return f'<section class="card"><div class="scroll-x">{content}</div></section>'


def _table(headings: Iterable[str], rows: Iterable[str]) -> str:
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f"<table><thead><tr>{''.join(headings)}</tr></thead><tbody>\n{body}</tbody></table>"


def _badge(row: Standing) -> str:
    word = "cheated" if row.cheated else "withdrawn" if row.withdrawn else "no show" if row.no_show else ""
    return word and f' <span class="badge">{word}</span>'


def _result(game: PublishedGame) -> str:
    match game.places:
        case None:
            return "Does not count"
        case [first, second]:
            return "½&ndash;½" if first == second else "1&ndash;0" if first < second else "0&ndash;1"
    return escape(f"Places {', '.join(map(str, game.places or ()))}")
