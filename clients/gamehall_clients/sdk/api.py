"""A client of the hall's HTTP API. It follows no redirect and uses no proxy, so the token goes only to the hall."""

import json
import ssl
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, IncompleteRead, responses
from typing import Any, Final
from urllib.parse import urlencode

from gamehall_clients.sdk import paging
from gamehall_clients.sdk.dial import ClientError, cause_of, dial

_MAX_ANSWER_BYTES: Final = 64 << 20
_PIECE_BYTES: Final = 1 << 16
_PASSING: Final = (HTTPStatus.TOO_MANY_REQUESTS, *range(HTTPStatus.BAD_GATEWAY, 600))
"""A proxy whose hall is down answers 502, 503, 504 or a higher status of its own, with any body."""


class Unavailable(ClientError):
    """The hall gave no verdict: the request may or may not have taken effect, and may succeed later."""


class Unreachable(Unavailable):
    """Nothing was sent."""


class TokenRefused(ClientError):
    """The request needs a token, or another one."""


@dataclass(frozen=True)
class Api:
    """Each call returns the hall's JSON object, or raises `ClientError` with the hall's message."""

    host: str
    port: int
    token: str = field(default="", repr=False)
    """The admin token, a runner's, the metrics token or, percent-encoded, an entrant's."""
    tls: ssl.SSLContext | None = None
    timeout_s: float = 60

    def get(self, path: str, **query: Any) -> Any:
        """Empty values are left out of the query."""
        return self._request("GET", _with_query(path, query), None)

    def get_text(self, path: str) -> str:
        """A file that is no JSON."""
        text: str = self._request("GET", path, None, is_text=True)
        return text

    def get_all(self, path: str, key: str) -> list[Any]:
        """The items under `key`, from every page of a list."""
        return list(paging.items(partial(self.get, path), key))

    def post(self, path: str, body: Any = None) -> Any:
        # Escaped, a full roster of names in another script would not fit in a body.
        encoded = json.dumps(body or {}, ensure_ascii=False)
        return self._request("POST", path, encoded.encode(errors="backslashreplace"))

    def upload(self, path: str, file: bytes, **query: Any) -> Any:
        return self._request("POST", _with_query(path, query), file, "application/octet-stream")

    def check_reachable(self) -> None:
        """For a command that would wait out a restart, so that it does not wait at a wrong address."""
        dial(self.host, self.port, self.tls).close()

    def _request(
        self, method: str, path: str, body: bytes | None, content_type: str = "application/json", is_text: bool = False
    ) -> Any:
        where = f"{self.host} port {self.port}"
        try:
            status, content = self._exchange(method, path, body, content_type)
        except ClientError as error:
            raise Unreachable(str(error)) from None
        except OSError as error:
            # A proxy that speaks TLS may hang up on plain text.
            advice = (
                "; if that port speaks TLS, give https:// or --tls"
                if isinstance(error, ConnectionError) and not self.tls
                else ""
            )
            raise Unavailable(f"no answer from {where}: {cause_of(error)}{advice}") from None
        except IncompleteRead:
            raise Unavailable(f"the answer from {where} was cut short") from None
        except (HTTPException, ValueError):
            raise self.not_a_hall() from None
        if is_text and status == HTTPStatus.OK:
            return content.decode(errors="replace")
        match answer := _parsed(content):
            case dict() if status == HTTPStatus.OK:
                return answer
            case {"error": "bad_token", "message": str(cause)}:
                raise TokenRefused(cause)
            case {"message": str(cause)} | {"error": str(cause)}:
                raise (Unavailable if status in _PASSING else ClientError)(cause)
        if status in _PASSING:
            raise Unavailable(f"{where} answers {status} {responses.get(status, '')}".rstrip())
        if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            raise ClientError(f"a proxy at {where} takes nothing as large as this; ask the hall's operator to allow it")
        if HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
            raise ClientError(f"{where} redirects; give the address that a browser ends up at, such as an https:// one")
        raise self.not_a_hall()

    def not_a_hall(self) -> ClientError:
        return ClientError(f"{self.host} port {self.port} is not the web port of a hall")

    def _exchange(self, method: str, path: str, body: bytes | None, content_type: str) -> tuple[int, bytes]:
        headers = {"Content-Type": content_type, **({"Content-Length": str(len(body))} if body else {})}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        with closing(HTTPConnection(self.host, self.port)) as connection:
            connection.sock = dial(self.host, self.port, self.tls)
            connection.sock.settimeout(self.timeout_s)
            # In pieces, since the time limit is for each. One who refuses a body may hang up before its end.
            with suppress(BrokenPipeError, ConnectionResetError):
                connection.request(method, path, _pieces(body) if body else None, headers)
            response = connection.getresponse()
            content = response.read(_MAX_ANSWER_BYTES)
            if response.length and len(content) < _MAX_ANSWER_BYTES:
                raise IncompleteRead(content)
            return response.status, content


def _with_query(path: str, query: dict[str, Any]) -> str:
    encoded = urlencode({name: value for name, value in query.items() if value}, errors="replace")
    return f"{path}?{encoded}" if encoded else path


def _pieces(body: bytes) -> Iterator[bytes]:
    return (body[start : start + _PIECE_BYTES] for start in range(0, len(body), _PIECE_BYTES))


def _parsed(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return None
