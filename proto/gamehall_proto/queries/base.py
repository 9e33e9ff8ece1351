"""The base of every request, and the kinds of field that requests share."""

from typing import Annotated, Any, ClassVar, Final, Literal, TypeAlias, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field

Access: TypeAlias = Literal["public", "personal", "owner", "admin", "runner", "internal"]
"""Who may make a request.

- `public`: anyone. The answer is the same for all, so several askers may share one.
- `personal`: anyone. The answer depends on the asker, or the request changes something.
- `owner`: whoever has the token of the request's `name`, or the admin token.
- `admin`: whoever has the admin token.
- `runner`: whoever has a runner's token.
- `internal`: only a gateway, for its own sessions. No HTTP route leads to it.
"""
NEEDS_TOKEN: Final = ("owner", "admin", "runner")
"""The matchmaker checks it."""

Number: TypeAlias = Annotated[int, Field(ge=1, lt=2**53)]
Word: TypeAlias = Annotated[str, Field(min_length=1, max_length=100)]

_Value = TypeVar("_Value")
_SET_BY_GATEWAY: Final = object()
SetByGateway: TypeAlias = Annotated[_Value, _SET_BY_GATEWAY]
"""A field that a gateway fills in for its own session, and that no client may give."""


class MatchmakerRequest(BaseModel):
    """One query. Its fields are the arguments, and its one-line docstring is its summary in the HTTP API.

        class Kick(MatchmakerRequest, topic="players.kick", access="admin"): ...

    `topic` names it on the bus. A class that only holds fields for others says `abstract=True` instead.
    """

    # Most processes use few of the requests, so each one's validator is built when it is first needed.
    model_config = ConfigDict(extra="forbid", frozen=True, ser_json_inf_nan="constants", defer_build=True)

    topic: ClassVar[str]
    access: ClassVar[Access]

    def __init_subclass__(
        cls, *, topic: str = "", access: Access | None = None, abstract: bool = False, **others: Any
    ) -> None:
        super().__init_subclass__(**others)
        if abstract and not (topic or access or hasattr(cls, "topic")):
            return
        if not topic or access is None or access not in get_args(Access):
            raise TypeError(f"{cls.__name__} needs a topic and an access level: {', '.join(get_args(Access))}")
        cls.topic, cls.access = topic, access

    @classmethod
    def summary(cls) -> str:
        return cls.__doc__ or ""

    @classmethod
    def gateway_fields(cls) -> set[str]:
        """The fields that are marked `SetByGateway`."""
        return {name for name, field in cls.model_fields.items() if _SET_BY_GATEWAY in field.metadata}


class OwnerRequest(MatchmakerRequest, abstract=True):
    """The base of every request whose access is `owner`."""

    name: Word


class Paged(MatchmakerRequest, abstract=True):
    """A request for one page of a list. The answer's `more` is the next page, if there is one."""

    page: Number = 1
