"""Shows a view that keeps changing."""

from collections.abc import Iterable

from rich.console import Console, RenderableType
from rich.live import Live


def show_each(console: Console, views: Iterable[RenderableType]) -> None:
    """On a terminal each takes the place of the one before. A pipe or a file gets each that differs from the last."""
    if console.is_terminal and not console.is_dumb_terminal:
        view: RenderableType = ""
        with Live(console=console, auto_refresh=False, transient=True) as live:
            for view in views:
                live.update(view, refresh=True)
        console.print(view)
        return
    printed = ""
    for view in views:
        with console.capture() as capture:
            console.print(view)
        if (text := capture.get()) != printed:
            print("\n" * bool(printed) + text, end="", file=console.file, flush=True)
            printed = text
