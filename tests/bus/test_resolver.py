import asyncio
from queue import SimpleQueue

import pytest

from gamehall_bus import addresses, resolver
from gamehall_bus.resolver import Resolver
from tests.support.halls import PATIENCE_S
from tests.support.turning import turn_until

OLD, NEW = "10.0.0.1", "10.0.0.2"


class NameServer:
    """It answers only when the test does."""

    def __init__(self):
        self.questions = 0
        self.answers = SimpleQueue()

    def resolve(self, _host):
        self.questions += 1
        if isinstance(answer := self.answers.get(timeout=PATIENCE_S), OSError):
            raise answer
        return answer


@pytest.fixture
def server(monkeypatch):
    server = NameServer()
    monkeypatch.setattr(addresses, "resolve", server.resolve)
    return server


@pytest.fixture
def resolve(loop):
    names = Resolver()
    return lambda host="hall.example": loop.create_task(names.resolve(host))


def test_a_look_up_that_outlasts_its_dial_serves_the_next(loop, server, resolve):
    given_up = resolve()
    turn_until(loop, lambda: server.questions)
    given_up.cancel()
    turn_until(loop, given_up.done)

    dial = resolve()
    loop.run_until_complete(asyncio.sleep(0))
    server.answers.put(OLD)

    assert loop.run_until_complete(dial) == OLD
    assert server.questions == 1


def test_a_name_server_that_is_slow_or_fails_holds_up_no_host_that_is_known(loop, server, resolve):
    server.answers.put(OLD)
    assert loop.run_until_complete(resolve()) == OLD
    assert loop.run_until_complete(resolve()) == OLD

    dial = resolve()
    loop.run_until_complete(asyncio.sleep(0))
    server.answers.put(OSError("no name server"))
    assert loop.run_until_complete(dial) == OLD


def test_a_host_that_has_moved_is_found(loop, server, resolve, monkeypatch):
    monkeypatch.setattr(resolver, "FRESH_WAIT_S", PATIENCE_S)
    for ip in (OLD, NEW):
        server.answers.put(ip)
        assert loop.run_until_complete(resolve()) == ip


def test_an_unknown_name_is_an_error(loop, server, resolve):
    server.answers.put(OSError("not known"))
    with pytest.raises(OSError, match="not known"):
        loop.run_until_complete(resolve())


def test_an_address_is_not_looked_up(loop, server, resolve):
    assert loop.run_until_complete(resolve("::1")) == "::1"
    assert not server.questions
