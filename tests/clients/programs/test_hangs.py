"""What counts as a hang of a program that is still running."""

import asyncio
from types import SimpleNamespace

import pytest

from gamehall_clients.programs import hangs
from gamehall_proto.tournament import Spec


@pytest.fixture
def story(monkeypatch):
    """Plays steps to a watch on a fake clock: each is a time and what happens then. Gives its verdict and the time."""
    clock = SimpleNamespace(now=0)
    relay = SimpleNamespace(newest_connection="", games={})

    async def games_of(connection):
        return relay.games[connection]

    def connect(*games):
        relay.newest_connection = f"connection {len(relay.games)}"
        relay.games[relay.newest_connection] = games
        relay.on_clients(1)

    def tell(*steps):
        async def pass_a_second(_):
            clock.now += 1
            if clock.now > 2000:
                raise TimeoutError
            for _, method, *arguments in (step for step in steps if step[0] == clock.now):
                actions[method](*arguments)

        monkeypatch.setattr(hangs, "asyncio", SimpleNamespace(sleep=pass_a_second))
        try:
            return asyncio.run(watch.until_hung()), clock.now
        except TimeoutError:
            return None

    relay.games_of = games_of
    monkeypatch.setattr(hangs, "time", SimpleNamespace(monotonic=lambda: clock.now))
    watch = hangs.HangWatch(relay, Spec(game="chess", size=2))
    actions = {"connect": connect, "leave": lambda: relay.on_clients(0)}
    actions |= {"time out": watch.note_time_out, "miss": watch.note_missed}
    return tell


@pytest.mark.parametrize(
    ("steps", "verdict"),
    [
        ([], None),
        ([(1, "connect", 7), (5, "time out", 7)], ("ran out of time in game 7", 5)),
        ([(1, "connect", 7), (4, "leave"), (4, "connect", 8), (5, "time out", 7)], None),
        ([(1, "connect"), (10, "leave")], ("has not been connected for 30 s", 41)),
        ([(40, "connect"), (50, "leave")], ("has not been connected for 120 s", 171)),
        ([(1, "connect"), (602, "miss", 1)], ("was connected, but never ready for its game", 602)),
        ([(700, "connect"), (701, "miss", 1), (1400, "miss", 1)], None),
    ],
    ids=["never connects", "times out", "connects anew", "lingers", "is slow to start", "is stuck", "comes late"],
)
def test_what_counts_as_a_hang(story, steps, verdict):
    assert story(*steps) == verdict


def test_a_new_run_is_not_blamed_for_the_last_ones_time_out_but_must_connect(story):
    assert story((1, "connect", 7), (2, "leave"))[1] == 33
    assert story((34, "time out", 7)) == ("has not been connected for 30 s", 64)
