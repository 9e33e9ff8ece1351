"""What may wait at the web port, for the record, and for a battle's tick."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from gamehall_bus.config.settings import Settings
from gamehall_games.catalog import load_game
from gamehall_gateway.web.matchmaker_client import MatchmakerClient, Unanswered
from gamehall_gateway.web.reads import Answer, SharedReads
from gamehall_matchmaker.record import reader_client
from gamehall_matchmaker.record.frames import QUERY
from gamehall_proto.errors import HallError
from gamehall_proto.queries.players import ListPlayers
from gamehall_proto.queries.record import ListStoredGames
from gamehall_proto.status_pb2 import Status
from tests.gateway.web.visitors import run_async
from tests.system.simulation.world import World


def refusals(outcomes):
    return {place: each for place, each in enumerate(outcomes) if isinstance(each, Exception)}


@pytest.mark.parametrize(
    "ask",
    [lambda client: client.query(ListPlayers()), MatchmakerClient.status],
    ids=["query", "status"],
)
@run_async
async def test_1024_requests_wait_for_the_matchmaker_and_their_answers_make_room(ask):
    world = World.hall(bus={"silence_s": 60})
    [gateway] = world.with_role("gateway")
    client = MatchmakerClient(gateway.node, lambda: None)
    gateway.node.handlers[Status] = client.on_status

    async def ask_at_once(count):
        asked = asyncio.gather(*(ask(client) for _ in range(count)), return_exceptions=True)
        await asyncio.sleep(0)
        world.run(30)
        return refusals(await asked)

    [(place, refusal)] = (await ask_at_once(1025)).items()
    assert place == 1024 and "1024 requests are already waiting" in str(refusal)
    assert isinstance(refusal, Unanswered) or refusal.code == "unavailable"
    assert await ask_at_once(1) == {}


@run_async
async def test_256_different_reads_wait_and_one_that_is_like_them_still_joins(monkeypatch):
    monkeypatch.setattr("gamehall_gateway.web.reads.READS_PER_S", float("inf"))
    shared, fetch = SharedReads(1), AsyncMock(return_value=Answer(b"{}"))
    outcomes = await asyncio.gather(*(shared.read(0, key, fetch) for key in [*range(257), 0]), return_exceptions=True)
    assert {place: each.code for place, each in refusals(outcomes).items()} == {256: "too_many_requests"}
    assert (fetch.await_count, await shared.read(0, 256, fetch)) == (256, Answer(b"{}"))


class Readers:
    """A `ReaderClient` on a clock that the test sets, with a reader that answers at once."""

    def __init__(self, monkeypatch):
        @asynccontextmanager
        async def running(_role, _settings):
            yield Mock(receive=AsyncMock(return_value=(QUERY, b"{}")))

        self.now, self._outcomes = 0, asyncio.Queue()
        monkeypatch.setattr(reader_client, "running", running)
        monkeypatch.setattr(reader_client, "time", SimpleNamespace(monotonic=lambda: self.now))
        self._reader_client = reader_client.ReaderClient(Settings())

    def ask(self):
        tell = self._outcomes.put_nowait
        asker = SimpleNamespace(answer_encoded=tell, refuse=lambda error: tell(error.code), is_organiser=False)
        self._reader_client.ask(asker, ListStoredGames())

    async def outcomes(self, count):
        answering = asyncio.create_task(self._reader_client.run(lambda: None))
        try:
            return [await self._outcomes.get() for _ in range(count)]
        finally:
            answering.cancel()


@run_async
async def test_256_queries_wait_for_the_record_and_their_answers_make_room(monkeypatch):
    readers = Readers(monkeypatch)
    for _ in range(256):
        readers.ask()
    with pytest.raises(HallError, match="too many readers") as refusal:
        readers.ask()
    assert refusal.value.code == "too_many_requests"
    assert await readers.outcomes(256) == [b"{}"] * 256
    readers.ask()
    assert await readers.outcomes(1) == [b"{}"]


@run_async
async def test_a_query_waits_for_the_record_for_up_to_30_s(monkeypatch):
    readers = Readers(monkeypatch)
    readers.ask()
    readers.now = 0.002
    readers.ask()
    readers.now = 30.001
    assert await readers.outcomes(2) == ["too_many_requests", b"{}"]


@pytest.mark.parametrize("sent", [512, 513])
def test_512_inputs_of_a_player_wait_for_a_tick(sent):
    rules = load_game("battle")
    game = rules(2, rules.options_type(), 1)
    for seat in [0] * sent + [1]:
        game.apply(seat, ["mouse", 100, 100])
    assert [len(inputs) for inputs in game._inputs] == [512, 1]
