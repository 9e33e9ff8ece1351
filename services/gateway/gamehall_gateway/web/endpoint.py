"""One method on one path. The router and the OpenAPI description are both built from the same list of these."""

from typing import Literal, NamedTuple, TypeAlias

from aiohttp.typedefs import Handler
from pydantic import BaseModel

Method: TypeAlias = Literal["GET", "POST"]


class Endpoint(NamedTuple):
    method: Method
    path: str
    handler: Handler
    summary: str
    arguments: type[BaseModel] | None = None
    token: str | None = None
    """The one that it asks for: an access level, or `metrics`. The matchmaker or the handler checks it."""
    content_type: str = "application/json"
    takes_bytes: bool = False
    """Its body is a file, so its arguments are in the URL."""
