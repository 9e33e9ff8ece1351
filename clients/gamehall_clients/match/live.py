"""Shows a match on standard error while it is played: a view that is redrawn on a terminal, and else a line at times.

The engines' bridges share this process, so nothing is computed for progress that will not be shown.
"""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Final

from gamehall_clients.match import lines
from gamehall_competitions.match.figures import figures_of
from gamehall_competitions.match.ranking import ranking_of
from gamehall_proto.escapes import escaped
from gamehall_proto.match.progress import MatchProgress
from gamehall_proto.match.tally import Tally
from gamehall_proto.match.terms import MatchTerms

REDRAW_S: Final = 0.25
"""For each player, since more of them take longer to rank and to draw."""
LINE_S: Final = 10


@contextmanager
def showing_match(
    names: Sequence[str], terms: MatchTerms, game: str, clock: Callable[[], float] = time.monotonic
) -> Iterator[Callable[[MatchProgress], None]]:
    """Gives the function that takes each progress. A terminal's view is wiped at the end, for the summary."""
    if not sys.stderr.isatty() or os.environ.get("TERM") in ("dumb", "unknown"):
        yield _Log(names, terms, clock).show
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    with Live(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False) as live:
        yield _View(names, terms, game, clock, lambda text: live.update(Text(text), refresh=True)).show


class _View:
    def __init__(
        self,
        names: Sequence[str],
        terms: MatchTerms,
        game: str,
        clock: Callable[[], float],
        draw: Callable[[str], None],
    ) -> None:
        self._names, self._terms, self._game, self._clock, self._draw = names, terms, game, clock, draw
        self._due = -math.inf
        self._start: tuple[float, int] | None = None
        """The time and the pairs of the first progress. A match that is resumed has some already."""

    def show(self, progress: MatchProgress) -> None:
        if (now := self._clock()) < self._due:
            return
        self._due = now + REDRAW_S * len(self._names)
        names, sprt, tally = self._names, self._terms.sprt, progress.tally
        if len(names) == 2:
            (meeting,) = tally.meetings
            title, body = lines.versus(names, meeting), lines.meeting_lines(meeting, figures_of(meeting, sprt), sprt)
        else:
            title, body = f"{len(names)} players", lines.ranking_lines(names, ranking_of(tally, len(names)))
        notes = [*lines.forfeit_lines(names, tally), lines.repeat_notice(tally), escaped(progress.waiting_for)]
        head = [f"{title} at {escaped(self._game)}", self._pace(progress, now), ""]
        self._draw("\n".join([*head, *body, *filter(None, notes)]))

    def _pace(self, progress: MatchProgress, now: float) -> str:
        tally = progress.tally
        self._start = self._start or (now, tally.pairs)
        elapsed_s, games = now - self._start[0], 2 * (tally.pairs - self._start[1])
        parts = [_games_text(self._terms, tally), f"{len(progress.playing)} playing"]
        if games > 0:
            parts.append(f"{60 * games / elapsed_s:,.1f} a minute")
        if games > 0 and not self._terms.sprt:
            left = max(0, self._terms.games * len(tally.meetings) - 2 * tally.pairs)
            parts.append(f"{timedelta(seconds=round(left * elapsed_s / games))} left")
        return ", ".join(parts)


class _Log:
    def __init__(self, names: Sequence[str], terms: MatchTerms, clock: Callable[[], float]) -> None:
        self._names, self._terms, self._clock = names, terms, clock
        self._due = clock() + LINE_S
        self._pairs = 0
        self._waiting_for = ""
        self._has_told_of_repeats = False

    def show(self, progress: MatchProgress) -> None:
        if (now := self._clock()) < self._due:
            return
        tally, told = progress.tally, []
        if tally.pairs != self._pairs:
            told.append(self._line_of(tally))
        if not self._has_told_of_repeats and (notice := lines.repeat_notice(tally)):
            self._has_told_of_repeats = True
            told.append(notice)
        if progress.waiting_for not in ("", self._waiting_for):
            told.append(escaped(progress.waiting_for))
        self._pairs, self._waiting_for = tally.pairs, progress.waiting_for
        if told:
            self._due = now + LINE_S
            print(*told, sep="\n", file=sys.stderr, flush=True)

    def _line_of(self, tally: Tally) -> str:
        names, sprt = self._names, self._terms.sprt
        if len(names) == 2:
            (meeting,) = tally.meetings
            figures = figures_of(meeting, sprt)
            parts = [lines.results_text(meeting), f"Elo {lines.elo_text(figures.elo, figures.elo_error)}"]
            parts.append(f"LLR {lines.llr_text(figures)}" if sprt else f"LOS {lines.los_text(figures)}")
        else:
            ranking = ranking_of(tally, len(names))
            parts = [f"{escaped(names[rank.player])} {lines.elo_text(rank.elo, None)}" for rank in ranking]
        if forfeits := sum(sum(causes.values()) for each in tally.meetings for causes in each.forfeits):
            parts.append(lines.counted(forfeits, "forfeit"))
        return f"{_games_text(self._terms, tally)}: {', '.join(parts)}"


def _games_text(terms: MatchTerms, tally: Tally) -> str:
    if terms.sprt:
        return lines.counted(2 * tally.pairs, "game")
    return f"{2 * tally.pairs:,} of {terms.games * len(tally.meetings):,} games"
