"""Takes a submission: has its token checked, receives it, checks and packs it, and passes it on in parts."""

import asyncio
import secrets
import time
from base64 import b64encode
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Final

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import from_json

from gamehall_gateway.web.arguments import read_url_arguments
from gamehall_gateway.web.child_call import call_in_child
from gamehall_gateway.web.endpoint import Endpoint
from gamehall_gateway.web.matchmaker_client import MatchmakerClient
from gamehall_gateway.web.paced_queries import QUERIES, token_for
from gamehall_gateway.web.receiving import Receiver
from gamehall_gateway.web.upload_buffers import ALLOWANCE_BYTES, MAX_ARRIVAL_S, UploadBuffers
from gamehall_proto.arena.archive import Archive, Packed, pack_upload
from gamehall_proto.arena.files import MAX_SENT_BYTES, too_large
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of
from gamehall_proto.queries.arenas import PART_BYTES, CheckSubmission, SendSubmissionPart, Submit
from gamehall_proto.queries.base import Number, Word
from gamehall_proto.queries.tournaments import Nonce

PATH: Final = "/api/arenas/{arena}/versions"
MAX_UNPACKING_S: Final = 30
MAX_DISCARDED_BYTES: Final = 4 * MAX_SENT_BYTES
ATTEMPTS: Final = 3
"""To pass an upload on. A matchmaker that restarts has lost the parts that it had."""
PATIENCE_S: Final = 240
"""After those it is tried again for so long from its last byte, since one that is sent anew may be too late."""
RETRY_S: Final = 1


class NewVersion(BaseModel):
    model_config = ConfigDict(extra="forbid")

    arena: Number
    name: Word
    file: Annotated[str, Field(max_length=255, description="The file's name, if the body is not a zip")] = ""
    upload: Nonce = Field(default_factory=secrets.token_hex)


class Uploads:
    def __init__(self, matchmaker: MatchmakerClient, receiver: Receiver) -> None:
        self._matchmaker = matchmaker
        self._receiver = receiver
        self._buffers = UploadBuffers()
        self._being_stored: dict[tuple[int, str, str], asyncio.Event] = {}
        """By arena, name and nonce. Each is set once its upload has been stored or refused."""
        # So a small program never waits behind a large one.
        self._small_turns, self._large_turns = asyncio.Semaphore(2), asyncio.Semaphore(1)

    def endpoint(self) -> Endpoint:
        summary = "Submit a program, as a zip or as one source file."
        return Endpoint("POST", PATH, self._submit, summary, NewVersion, token="owner", takes_bytes=True)

    @web.middleware
    async def middleware(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Reads on after a refusal has been sent. Most clients read nothing until they have sent everything."""
        response = await handler(request)
        if request.match_info.handler == self._submit:
            with suppress(HallError, TimeoutError):
                async with asyncio.timeout(MAX_ARRIVAL_S):
                    async for _ in self._chunks(request):
                        if request.content.total_bytes > MAX_DISCARDED_BYTES:
                            break
        return response

    async def _submit(self, request: web.Request) -> web.Response:
        new = read_url_arguments(request, NewVersion)
        check = CheckSubmission(arena=new.arena, name=new.name, upload=new.upload)
        key, token = (new.arena, key_of(new.name), new.upload), token_for(request, check)
        if earlier := self._being_stored.get(key):
            # Its sender has given up waiting for the answer. Asked now, the matchmaker might call this one late.
            await earlier.wait()
        await request.app[QUERIES].ask(request, check)
        if (request.content_length or 0) > MAX_SENT_BYTES:
            raise too_large()
        async with self._buffers.hold((new.arena, key_of(new.name)), self._chunks(request)) as upload:
            received_at = time.monotonic()
            with self._storing(key):
                async with self._small_turns if upload.size <= ALLOWANCE_BYTES else self._large_turns:
                    packed = await _packed(b"".join(upload.pieces), new.file, token or "")
                    answer = await self._store(new, packed.archive, token, received_at)
        return web.json_response(from_json(answer) | {"left_out": packed.left_out})

    @contextmanager
    def _storing(self, key: tuple[int, str, str]) -> Iterator[None]:
        self._being_stored[key] = asyncio.Event()
        try:
            yield
        finally:
            self._being_stored.pop(key).set()

    async def _chunks(self, request: web.Request) -> AsyncIterator[bytes]:
        try:
            async for chunk in request.content.iter_any():
                if request.transport:
                    self._receiver.hand_over(request.transport, len(chunk))
                yield chunk
        except (web.RequestPayloadError, ConnectionError) as error:
            error.__traceback__ = None  # The request keeps the error, which would keep the upload.
            raise HallError("bad_request", "the upload is cut short or wrongly encoded") from None

    async def _store(self, new: NewVersion, archive: Archive, token: str | None, received_at: float) -> bytes:
        attempts = 0
        while True:
            try:
                return await self._pass_on(new, archive, token, received_at)
            except HallError as error:
                attempts += 1
                is_given_up = attempts >= ATTEMPTS and time.monotonic() >= received_at + PATIENCE_S
                if is_given_up or error.code not in ("unavailable", "too_many_requests"):
                    raise
            await asyncio.sleep(RETRY_S * (attempts > 1))

    async def _pass_on(self, new: NewVersion, archive: Archive, token: str | None, received_at: float) -> bytes:
        whose = new.model_dump(exclude={"file"})
        starts = range(0, len(archive.data), PART_BYTES)
        for part, start in enumerate(starts):
            data = b64encode(archive.data[start : start + PART_BYTES]).decode()
            await self._matchmaker.query(SendSubmissionPart(**whose, part=part, data=data), token)
        held_s = time.monotonic() - received_at
        submit = Submit(**whose, digest=archive.digest, parts=len(starts), held_s=held_s)
        return await self._matchmaker.query(submit, token)


async def _packed(data: bytes, file_name: str, token: str) -> Packed:
    try:
        return await asyncio.to_thread(call_in_child, MAX_UNPACKING_S, pack_upload, data, file_name, token)
    except TimeoutError:
        raise HallError("too_large", f"the zip took more than {MAX_UNPACKING_S} s to unpack") from None
