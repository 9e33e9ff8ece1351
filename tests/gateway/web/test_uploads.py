"""The web port's part in a submission, before a matchmaker that the test plays."""

import asyncio
import signal
from base64 import b64decode
from contextlib import asynccontextmanager
from functools import partial
from random import Random
from unittest.mock import AsyncMock, Mock
from urllib.parse import quote

import pytest
from aiohttp.test_utils import TestClient, TestServer

from gamehall_bus.config.settings import Settings
from gamehall_clients.sdk.api import Api, TokenRefused
from gamehall_clients.sdk.dial import ClientError
from gamehall_gateway.web import upload_buffers, uploads
from gamehall_gateway.web.app import make_app
from gamehall_gateway.web.child_call import call_in_child
from gamehall_gateway.web.host_names import HostNames
from gamehall_gateway.web.paced_queries import SHORT_AT_ONCE
from gamehall_gateway.web.receiving import Receiver
from gamehall_gateway.web.upload_buffers import ALLOWANCE_BYTES, UploadBuffers
from gamehall_gateway.web.visitors import Visitors
from gamehall_proto.arena.archive import repack
from gamehall_proto.arena.files import MAX_SENT_BYTES
from gamehall_proto.errors import HallError
from gamehall_proto.queries.arenas import PART_BYTES, CheckSubmission, SendSubmissionPart, Submit
from tests.gateway.web.visitors import fetch, run_async
from tests.support.zips import zip_of

PATH = "/api/arenas/1/versions"
TOKEN = "sésame, open yourself"
AS_ANN = {"Authorization": f"Bearer {quote(TOKEN)}"}
STORED = 200, {"version": 1, "left_out": ""}


class Matchmaker:
    def __init__(self):
        self.parts, self.stored, self.restarts = {}, [], 0
        self.stalled = asyncio.Semaphore(0)

    async def query(self, request, token):
        if token == "stall":
            self.stalled.release()
            await asyncio.Event().wait()
        if token != TOKEN:
            raise HallError("bad_token", "that is not the token")
        if isinstance(request, SendSubmissionPart):
            if request.part and self.restarts:
                self.parts, self.restarts = {}, self.restarts - 1
            self.parts[request.part] = b64decode(request.data)
        if isinstance(request, Submit):
            if len(self.parts) != request.parts:
                raise HallError("unavailable", "a part is lost")
            self.stored.append((b"".join(part for _, part in sorted(self.parts.items())), request.digest))
        return b'{"version": 1}'


@asynccontextmanager
async def web_port():
    settings, matchmaker = Settings(), Matchmaker()
    app = make_app(
        settings,
        matchmaker,
        Mock(serve=AsyncMock()),
        Receiver(),
        HostNames(settings, None),
        Visitors(settings),
        None,
        Mock(),
    )
    async with TestClient(TestServer(app, shutdown_timeout=0.01)) as http:
        yield http, matchmaker


@run_async
async def test_an_upload_is_repacked_and_passed_on_whole_although_the_matchmaker_restarts():
    data = zip_of({"bot/bot.py": "pass", "bot/weights": Random(1).randbytes(2 * PART_BYTES)})
    async with web_port() as (http, matchmaker):
        matchmaker.restarts = 1
        assert await fetch(http, f"{PATH}?name=ann", "POST", data=data, headers=AS_ANN) == STORED
        status, refusal = await fetch(http, f"{PATH}?name=ann", "POST", data=data[:-30], headers=AS_ANN)
    assert (status, refusal["message"]) == (400, "the zip is damaged or cut short; make it again")
    assert matchmaker.stored == [repack(data)]


@run_async
async def test_a_file_with_the_token_is_not_passed_on_and_its_sender_is_told():
    data = zip_of({"bot.py": "pass", "notes.txt": f"mine: {TOKEN}"})
    async with web_port() as (http, matchmaker):
        _, answer = await fetch(http, f"{PATH}?name=ann", "POST", data=data, headers=AS_ANN)
    assert answer["left_out"] == "Left out: notes.txt (it holds your token)."
    assert matchmaker.stored == [repack(b"pass", "bot.py")]


@run_async
async def test_an_upload_that_came_in_time_outlasts_an_outage_and_its_repetition_is_not_called_late(monkeypatch):
    monkeypatch.setattr(uploads, "RETRY_S", 0.001)
    path = f"{PATH}?name=ann&file=bot.py&upload={'n' * 32}"
    async with web_port() as (http, matchmaker):
        send = partial(fetch, http, path, "POST", data=b"pass", headers=AS_ANN)
        query, refusals, repeated = matchmaker.query, [], []

        async def past_the_deadline(request, token):
            if isinstance(request, CheckSubmission) and refusals and not matchmaker.stored:
                raise HallError("forbidden", "the deadline has passed")
            if isinstance(request, Submit) and len(refusals) < 50:
                if not refusals:
                    repeated.append(asyncio.create_task(send()))
                refusals.append(request)
                raise HallError("unavailable", "the database is out of order")
            return await query(request, token)

        matchmaker.query = past_the_deadline
        assert [await send(), await repeated[0]] == [STORED, STORED]


@run_async
async def test_a_wrong_token_is_refused_before_the_body_is_sent():
    async with web_port() as (http, _):
        reader, writer = await asyncio.open_connection(http.host, http.port)
        writer.write(f"POST {PATH}?name=ann HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n".encode())
        assert b" 401 " in await reader.readline()
        writer.close()


@pytest.mark.parametrize(
    ("token", "error", "cause"), [("wrong", TokenRefused, "not the token"), (quote(TOKEN), ClientError, "16 MB")]
)
@run_async
async def test_a_client_that_sends_everything_first_gets_its_refusal(token, error, cause):
    async with web_port() as (http, _):
        with pytest.raises(error, match=cause):
            await asyncio.to_thread(Api(http.host, http.port, token).upload, PATH, bytes(MAX_SENT_BYTES + 1), name="a")


@pytest.mark.parametrize("path", ["/api/arenas/1/own?name=ann", "/api/jobs/1/source?runner=a&version=1"])
@run_async
async def test_strangers_at_the_same_address_cannot_fill_the_queue_of_a_token_that_was_taken(path):
    own = {"Authorization": f"Bearer {quote(TOKEN) if 'own' in path else 'runner'}"}
    async with web_port() as (http, matchmaker):
        query = matchmaker.query
        matchmaker.query = lambda request, token: query(request, TOKEN if token == "runner" else token)
        assert (await fetch(http, path, headers=own))[0] == 200
        stalling = {"Authorization": "Bearer stall"}
        flood = [asyncio.create_task(fetch(http, path, headers=stalling)) for _ in range(SHORT_AT_ONCE)]
        for _ in flood:
            await matchmaker.stalled.acquire()
        assert (await fetch(http, path, headers=own))[0] == 200
        for each in flood:
            each.cancel()


async def begin(room, entrant, size):
    """An upload that has sent so much, and the event that ends it."""
    sent, end = asyncio.Event(), asyncio.Event()

    async def chunks():
        yield bytes(size)
        sent.set()
        await end.wait()

    async def upload():
        try:
            async with room.hold(entrant, chunks()) as whole:
                return sum(map(len, whole.pieces))
        except HallError as error:
            return error.code
        finally:
            sent.set()

    task = asyncio.create_task(upload())
    await sent.wait()
    return task, end


async def outcomes(*begun):
    for _, end in begun:
        end.set()
    return [await task for task, _ in begun]


@run_async
async def test_when_room_runs_out_the_slowest_large_upload_gives_way_and_never_a_small_one(monkeypatch):
    monkeypatch.setattr(upload_buffers, "MAX_EXCESS_BYTES", 2 * ALLOWANCE_BYTES)
    room, sizes = UploadBuffers(), {"small": 1, "slow": 2 * ALLOWANCE_BYTES, "fast": 3 * ALLOWANCE_BYTES, "late": 2}
    begun = [await begin(room, name, size) for name, size in sizes.items()]
    assert await outcomes(*begun) == [1, "too_many_requests", sizes["fast"], 2]
    assert await outcomes(await begin(room, "slow", sizes["fast"])) == [sizes["fast"]]


@run_async
async def test_an_entrant_has_one_place_which_its_latest_upload_takes():
    room = UploadBuffers()
    assert await outcomes(await begin(room, "ann", 1), await begin(room, "ann", 2)) == ["replaced", 2]


@run_async
async def test_an_upload_has_limits_on_its_time_and_on_the_bytes_that_really_come(monkeypatch):
    assert await outcomes(await begin(UploadBuffers(), "ann", MAX_SENT_BYTES + 1)) == ["too_large"]
    monkeypatch.setattr(upload_buffers, "MAX_ARRIVAL_S", 0)
    task, _ = await begin(UploadBuffers(), "ann", 1)
    assert await task == "timeout"


def test_a_call_that_does_not_end_is_stopped():
    with pytest.raises(TimeoutError):
        call_in_child(0.05, signal.pause)
