from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Query(_message.Message):
    __slots__ = ("request", "topic", "arguments")
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    TOPIC_FIELD_NUMBER: _ClassVar[int]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    request: int
    topic: str
    arguments: bytes
    def __init__(self, request: _Optional[int] = ..., topic: _Optional[str] = ..., arguments: _Optional[bytes] = ...) -> None: ...

class LoggedIn(_message.Message):
    __slots__ = ("login", "name", "registered", "house", "token_mark", "job")
    LOGIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REGISTERED_FIELD_NUMBER: _ClassVar[int]
    HOUSE_FIELD_NUMBER: _ClassVar[int]
    TOKEN_MARK_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    login: int
    name: str
    registered: bool
    house: bool
    token_mark: str
    job: int
    def __init__(self, login: _Optional[int] = ..., name: _Optional[str] = ..., registered: _Optional[bool] = ..., house: _Optional[bool] = ..., token_mark: _Optional[str] = ..., job: _Optional[int] = ...) -> None: ...

class Logout(_message.Message):
    __slots__ = ("login", "name", "job")
    LOGIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    login: int
    name: str
    job: int
    def __init__(self, login: _Optional[int] = ..., name: _Optional[str] = ..., job: _Optional[int] = ...) -> None: ...

class Fault(_message.Message):
    __slots__ = ("login", "name", "kind", "cause")
    LOGIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    login: int
    name: str
    kind: str
    cause: str
    def __init__(self, login: _Optional[int] = ..., name: _Optional[str] = ..., kind: _Optional[str] = ..., cause: _Optional[str] = ...) -> None: ...

class LogRow(_message.Message):
    __slots__ = ("name", "registered", "wanted_name", "opened_ago_s", "closed_ago_s", "details", "games")
    NAME_FIELD_NUMBER: _ClassVar[int]
    REGISTERED_FIELD_NUMBER: _ClassVar[int]
    WANTED_NAME_FIELD_NUMBER: _ClassVar[int]
    OPENED_AGO_S_FIELD_NUMBER: _ClassVar[int]
    CLOSED_AGO_S_FIELD_NUMBER: _ClassVar[int]
    DETAILS_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    name: str
    registered: bool
    wanted_name: str
    opened_ago_s: float
    closed_ago_s: float
    details: bytes
    games: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, name: _Optional[str] = ..., registered: _Optional[bool] = ..., wanted_name: _Optional[str] = ..., opened_ago_s: _Optional[float] = ..., closed_ago_s: _Optional[float] = ..., details: _Optional[bytes] = ..., games: _Optional[_Iterable[int]] = ...) -> None: ...

class LogAnswer(_message.Message):
    __slots__ = ("request", "open")
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    request: int
    open: _containers.RepeatedCompositeFieldContainer[LogRow]
    def __init__(self, request: _Optional[int] = ..., open: _Optional[_Iterable[_Union[LogRow, _Mapping]]] = ...) -> None: ...

class LogQuery(_message.Message):
    __slots__ = ("request", "logins")
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    LOGINS_FIELD_NUMBER: _ClassVar[int]
    request: int
    logins: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, request: _Optional[int] = ..., logins: _Optional[_Iterable[int]] = ...) -> None: ...

class Muted(_message.Message):
    __slots__ = ("keys",)
    KEYS_FIELD_NUMBER: _ClassVar[int]
    keys: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, keys: _Optional[_Iterable[str]] = ...) -> None: ...

class TournamentOver(_message.Message):
    __slots__ = ("login", "tournament", "status", "rank")
    LOGIN_FIELD_NUMBER: _ClassVar[int]
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    login: int
    tournament: int
    status: str
    rank: int
    def __init__(self, login: _Optional[int] = ..., tournament: _Optional[int] = ..., status: _Optional[str] = ..., rank: _Optional[int] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("request", "error", "body")
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    request: int
    error: str
    body: bytes
    def __init__(self, request: _Optional[int] = ..., error: _Optional[str] = ..., body: _Optional[bytes] = ...) -> None: ...

class Kick(_message.Message):
    __slots__ = ("login", "text", "by_operator")
    LOGIN_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    BY_OPERATOR_FIELD_NUMBER: _ClassVar[int]
    login: int
    text: str
    by_operator: bool
    def __init__(self, login: _Optional[int] = ..., text: _Optional[str] = ..., by_operator: _Optional[bool] = ...) -> None: ...

class Waiting(_message.Message):
    __slots__ = ("ticket", "table", "slot")
    TICKET_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    SLOT_FIELD_NUMBER: _ClassVar[int]
    ticket: int
    table: int
    slot: int
    def __init__(self, ticket: _Optional[int] = ..., table: _Optional[int] = ..., slot: _Optional[int] = ...) -> None: ...

class OfferRefused(_message.Message):
    __slots__ = ("ticket", "text")
    TICKET_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ticket: int
    text: str
    def __init__(self, ticket: _Optional[int] = ..., text: _Optional[str] = ...) -> None: ...

class HostedKinds(_message.Message):
    __slots__ = ("games",)
    GAMES_FIELD_NUMBER: _ClassVar[int]
    games: bytes
    def __init__(self, games: _Optional[bytes] = ...) -> None: ...

class Watch(_message.Message):
    __slots__ = ("game", "position", "moves")
    GAME_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    game: int
    position: int
    moves: int
    def __init__(self, game: _Optional[int] = ..., position: _Optional[int] = ..., moves: _Optional[int] = ...) -> None: ...

class WatchMoves(_message.Message):
    __slots__ = ("game",)
    GAME_FIELD_NUMBER: _ClassVar[int]
    game: int
    def __init__(self, game: _Optional[int] = ...) -> None: ...

class Unwatch(_message.Message):
    __slots__ = ("game",)
    GAME_FIELD_NUMBER: _ClassVar[int]
    game: int
    def __init__(self, game: _Optional[int] = ...) -> None: ...

class Comment(_message.Message):
    __slots__ = ("game", "author", "text")
    GAME_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    game: int
    author: str
    text: str
    def __init__(self, game: _Optional[int] = ..., author: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class Scene(_message.Message):
    __slots__ = ("game", "position", "state", "partial", "clocks", "real_time")
    GAME_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_FIELD_NUMBER: _ClassVar[int]
    CLOCKS_FIELD_NUMBER: _ClassVar[int]
    REAL_TIME_FIELD_NUMBER: _ClassVar[int]
    game: int
    position: int
    state: bytes
    partial: bool
    clocks: _containers.RepeatedCompositeFieldContainer[RunningClock]
    real_time: bool
    def __init__(self, game: _Optional[int] = ..., position: _Optional[int] = ..., state: _Optional[bytes] = ..., partial: _Optional[bool] = ..., clocks: _Optional[_Iterable[_Union[RunningClock, _Mapping]]] = ..., real_time: _Optional[bool] = ...) -> None: ...

class RunningClock(_message.Message):
    __slots__ = ("seat", "spent_ms", "allowed_ms")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    SPENT_MS_FIELD_NUMBER: _ClassVar[int]
    ALLOWED_MS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    spent_ms: int
    allowed_ms: int
    def __init__(self, seat: _Optional[int] = ..., spent_ms: _Optional[int] = ..., allowed_ms: _Optional[int] = ...) -> None: ...

class Moves(_message.Message):
    __slots__ = ("game", "first", "moves")
    GAME_FIELD_NUMBER: _ClassVar[int]
    FIRST_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    game: int
    first: int
    moves: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, game: _Optional[int] = ..., first: _Optional[int] = ..., moves: _Optional[_Iterable[bytes]] = ...) -> None: ...

class WatchOver(_message.Message):
    __slots__ = ("game", "ending")
    GAME_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    game: int
    ending: bytes
    def __init__(self, game: _Optional[int] = ..., ending: _Optional[bytes] = ...) -> None: ...
