"""Shows a tournament on standard error while it is played: the live table on a terminal, and else a line a round."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live

from gamehall.console import output_console
from gamehall_clients.organiser.overview import overview
from gamehall_proto.escapes import escaped
from gamehall_proto.tournament import Report


class _AboveTheTable(logging.Handler):
    def __init__(self, console: Console) -> None:
        super().__init__()
        self._console = console

    def emit(self, record: logging.LogRecord) -> None:
        self._console.out(self.format(record), highlight=False)


@contextmanager
def showing_progress(full_names: Mapping[str, str]) -> Iterator[Callable[[Report], None]]:
    """Gives the function that takes each report. However the block ends, the last one goes to standard output."""
    console = Console(stderr=True)
    logging.basicConfig(format="%(message)s", handlers=[_AboveTheTable(console)])
    logging.getLogger("gamehall").setLevel(logging.INFO)
    last: Report | None = None

    def show(report: Report) -> None:
        nonlocal last
        head = report.head
        if console.is_interactive:
            live.update(overview(report, console.width, full_names), refresh=True)
        elif head.waiting_for and (last is None or last.head.waiting_for != head.waiting_for):
            console.out(escaped(head.waiting_for), highlight=False)
        elif head.status == "running" and (last is None or last.head.round != head.round):
            console.out(f"Round {head.round} of {head.rounds}", highlight=False)
        last = report

    try:
        with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
            yield show
    finally:
        if last:
            table = output_console()
            table.print(overview(last, table.width, full_names))
