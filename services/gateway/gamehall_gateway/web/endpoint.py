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
    token: Literal["admin", "metrics"] | None = None
    """The one that it asks for. This only describes it: the matchmaker or the handler checks the token."""
    content_type: str = "application/json"
