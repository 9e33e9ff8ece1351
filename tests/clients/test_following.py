"""A view that keeps changing, where there is no terminal."""

import io

from rich.console import Console

from gamehall_clients.organiser.following import show_each


def test_a_pipe_gets_the_first_view_at_once_and_then_each_change():
    pipe = io.StringIO()

    def views():
        yield "open"
        assert pipe.getvalue() == "open\n"
        yield from ("open", "closed")

    show_each(Console(file=pipe, force_terminal=False), views())
    assert pipe.getvalue() == "open\n\nclosed\n"
