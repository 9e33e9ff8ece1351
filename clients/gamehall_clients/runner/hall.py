"""What a runner asks of the hall's HTTP API."""

import asyncio
import base64
import ssl
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Final, NamedTuple

from gamehall_clients.sdk.api import Api, Unavailable
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.sdk.threads import in_thread
from gamehall_proto.arena.files import MATCH_SIZES
from gamehall_proto.arena.jobs import Assignment, JobProgram, Outcome

_RETRY_DELAYS_S: Final = (0.1, 0.3, 1, 2, 4)


class JsonPort(NamedTuple):
    host: str
    port: int
    tls: ssl.SSLContext | None


@dataclass
class Hall:
    """Each call raises `ClientError`."""

    public: Api
    find_json_port: Callable[[], tuple[str, int, ssl.SSLContext | None]]
    """It may block."""
    runner: str
    token: str = ""
    match: int = 0
    """The only one that the runner works for, if it has that match's programs at hand."""

    async def json_port(self) -> JsonPort:
        return JsonPort(*await in_thread(self.find_json_port))

    async def ask_for_work(self, slots: int, held: list[int], revision: int) -> Assignment:
        body = {"runner": self.runner, "slots": slots, "held": held, "revision": revision}
        if self.match:
            body["match"] = self.match
        answer = await in_thread(partial(self._api.post, "/api/jobs", body))
        try:
            return Assignment.model_validate(answer)
        except ValueError:
            raise ClientError(
                "the hall's jobs cannot be read; give the runner the hall's version of Gamehall"
            ) from None

    async def report(self, job: int, outcome: Outcome) -> None:
        body = {"runner": self.runner, "outcome": outcome.model_dump()}
        await _with_retries(lambda: self._api.post(f"/api/jobs/{job}/report", body))

    async def source(self, job: int, program: JobProgram) -> bytes:
        """The version's files, as a zip."""
        get = partial(self._api.get, f"/api/jobs/{job}/source", runner=self.runner, version=program.version)
        content, part = bytearray(), 0
        while part is not None and len(content) <= MATCH_SIZES.sent_bytes:
            answer = await _with_retries(partial(get, part=part))
            content += base64.b64decode(answer["data"])
            part = answer["more"]
        return bytes(content)

    def replay(self, game: int, *, seat: int, start: int) -> Any:
        """This blocks."""
        return self.public.get(f"/api/games/{game}", seat=str(seat), start=start)

    @property
    def _api(self) -> Api:
        return replace(self.public, token=self.token)

    def __repr__(self) -> str:
        return f"{self.public.host} port {self.public.port}"


async def _with_retries(ask: Callable[[], Any]) -> Any:
    for delay_s in _RETRY_DELAYS_S:
        try:
            return await in_thread(ask)
        except Unavailable:
            await asyncio.sleep(delay_s)
    return await in_thread(ask)
