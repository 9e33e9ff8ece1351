"""A match in a hall, through the HTTP API. Each call blocks, and waits for a hall that is restarting."""

import secrets
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Final, Self, TypeVar

from pydantic import BaseModel, ValidationError

from gamehall_clients.organiser.retries import RETRY_FOLLOW_S, retried
from gamehall_clients.sdk.api import Api
from gamehall_proto.arena.archive import Archive
from gamehall_proto.match.progress import MatchProgress
from gamehall_proto.queries.arenas import PART_BYTES
from gamehall_proto.tournament import Spec

_TOURNAMENTS: Final = "/api/tournaments"

_Answer = TypeVar("_Answer", bound=BaseModel)


class _Created(BaseModel):
    id: int


class _Exported(BaseModel):
    text: str
    next: int


@dataclass(frozen=True)
class HallMatch:
    api: Api
    number: int
    games: int
    concurrency: int

    @classmethod
    def find_or_create(cls, api: Api, spec: Spec, nonce: str, concurrency: int) -> Self:
        assert spec.match
        body = {"spec": spec.model_dump(mode="json"), "nonce": nonce}
        return cls(api, _ask(api, lambda: api.post(_TOURNAMENTS, body), _Created).id, spec.match.games, concurrency)

    def feed(self, first: int = 0, openings: Sequence[dict[str, Any]] = (), revision: int = 0) -> MatchProgress:
        """If the progress is still that `revision`, the hall waits a moment for it to change."""
        terms = {"games": self.games, "concurrency": self.concurrency}
        return self._post("feed", {**terms, "first": first, "openings": openings, "revision": revision}, MatchProgress)

    def start(self) -> None:
        self._post("start", {}, _Created)

    def pause(self) -> None:
        self._post("pause", {"nonce": secrets.token_hex()}, _Created)

    def resume(self) -> None:
        self._post("resume", {"nonce": secrets.token_hex()}, _Created)

    def cancel(self) -> None:
        self._post("cancel", {"nonce": secrets.token_hex()}, _Created)

    def send(self, archive: Archive) -> None:
        starts = range(0, len(archive.data), PART_BYTES)
        for part, start in enumerate(starts):
            data = b64encode(archive.data[start : start + PART_BYTES]).decode()
            self.api.post(
                self._path("programs"), {"digest": archive.digest, "part": part, "parts": len(starts), "data": data}
            )

    def export(self, first: int) -> tuple[str, int]:
        """The games of some pairs from that one on, and the first pair that is not among them."""
        exported = _ask(self.api, lambda: self.api.get(self._path("pairs"), first=first), _Exported)
        return exported.text, exported.next

    def _post(self, action: str, body: dict[str, Any], answer: type[_Answer]) -> _Answer:
        return _ask(self.api, lambda: self.api.post(self._path(action), body), answer)

    def _path(self, action: str) -> str:
        return f"{_TOURNAMENTS}/{self.number}/{action}"


def _ask(api: Api, request: Callable[[], Any], answer: type[_Answer]) -> _Answer:
    try:
        return answer.model_validate(retried(request, RETRY_FOLLOW_S))
    except ValidationError:
        raise api.not_a_hall() from None
