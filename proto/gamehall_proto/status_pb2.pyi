from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Vitals(_message.Message):
    __slots__ = ("sessions", "games", "moves", "moves_per_s", "lag_ms", "relays_s", "web", "public", "stopping")
    class SessionsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    SESSIONS_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    MOVES_PER_S_FIELD_NUMBER: _ClassVar[int]
    LAG_MS_FIELD_NUMBER: _ClassVar[int]
    RELAYS_S_FIELD_NUMBER: _ClassVar[int]
    WEB_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_FIELD_NUMBER: _ClassVar[int]
    STOPPING_FIELD_NUMBER: _ClassVar[int]
    sessions: _containers.ScalarMap[str, int]
    games: int
    moves: int
    moves_per_s: float
    lag_ms: int
    relays_s: _containers.RepeatedScalarFieldContainer[float]
    web: bool
    public: bool
    stopping: bool
    def __init__(self, sessions: _Optional[_Mapping[str, int]] = ..., games: _Optional[int] = ..., moves: _Optional[int] = ..., moves_per_s: _Optional[float] = ..., lag_ms: _Optional[int] = ..., relays_s: _Optional[_Iterable[float]] = ..., web: _Optional[bool] = ..., public: _Optional[bool] = ..., stopping: _Optional[bool] = ...) -> None: ...

class Probe(_message.Message):
    __slots__ = ("sent_at",)
    SENT_AT_FIELD_NUMBER: _ClassVar[int]
    sent_at: float
    def __init__(self, sent_at: _Optional[float] = ...) -> None: ...

class StatusQuery(_message.Message):
    __slots__ = ("request",)
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    request: int
    def __init__(self, request: _Optional[int] = ...) -> None: ...

class Status(_message.Message):
    __slots__ = ("request", "trouble", "uptime_s", "nodes", "players", "waiting", "games", "stranded", "moves_per_s", "games_per_s", "moves", "hand_overs", "evictions", "games_started", "games_ended", "games_void", "relay", "record_trouble", "record_backlog", "record_dropped", "draining", "disk_trouble", "runners", "runner_slots", "jobs", "jobs_done", "jobs_undone", "arenas")
    class GamesStartedEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class GamesEndedEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class GamesVoidEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class JobsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class JobsDoneEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class JobsUndoneEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    TROUBLE_FIELD_NUMBER: _ClassVar[int]
    UPTIME_S_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    WAITING_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    STRANDED_FIELD_NUMBER: _ClassVar[int]
    MOVES_PER_S_FIELD_NUMBER: _ClassVar[int]
    GAMES_PER_S_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    HAND_OVERS_FIELD_NUMBER: _ClassVar[int]
    EVICTIONS_FIELD_NUMBER: _ClassVar[int]
    GAMES_STARTED_FIELD_NUMBER: _ClassVar[int]
    GAMES_ENDED_FIELD_NUMBER: _ClassVar[int]
    GAMES_VOID_FIELD_NUMBER: _ClassVar[int]
    RELAY_FIELD_NUMBER: _ClassVar[int]
    RECORD_TROUBLE_FIELD_NUMBER: _ClassVar[int]
    RECORD_BACKLOG_FIELD_NUMBER: _ClassVar[int]
    RECORD_DROPPED_FIELD_NUMBER: _ClassVar[int]
    DRAINING_FIELD_NUMBER: _ClassVar[int]
    DISK_TROUBLE_FIELD_NUMBER: _ClassVar[int]
    RUNNERS_FIELD_NUMBER: _ClassVar[int]
    RUNNER_SLOTS_FIELD_NUMBER: _ClassVar[int]
    JOBS_FIELD_NUMBER: _ClassVar[int]
    JOBS_DONE_FIELD_NUMBER: _ClassVar[int]
    JOBS_UNDONE_FIELD_NUMBER: _ClassVar[int]
    ARENAS_FIELD_NUMBER: _ClassVar[int]
    request: int
    trouble: str
    uptime_s: float
    nodes: _containers.RepeatedCompositeFieldContainer[NodeStatus]
    players: int
    waiting: int
    games: int
    stranded: int
    moves_per_s: float
    games_per_s: float
    moves: int
    hand_overs: int
    evictions: int
    games_started: _containers.ScalarMap[str, int]
    games_ended: _containers.ScalarMap[str, int]
    games_void: _containers.ScalarMap[str, int]
    relay: Histogram
    record_trouble: str
    record_backlog: int
    record_dropped: int
    draining: bool
    disk_trouble: str
    runners: int
    runner_slots: int
    jobs: _containers.ScalarMap[str, int]
    jobs_done: _containers.ScalarMap[str, int]
    jobs_undone: _containers.ScalarMap[str, int]
    arenas: _containers.RepeatedCompositeFieldContainer[ArenaStatus]
    def __init__(self, request: _Optional[int] = ..., trouble: _Optional[str] = ..., uptime_s: _Optional[float] = ..., nodes: _Optional[_Iterable[_Union[NodeStatus, _Mapping]]] = ..., players: _Optional[int] = ..., waiting: _Optional[int] = ..., games: _Optional[int] = ..., stranded: _Optional[int] = ..., moves_per_s: _Optional[float] = ..., games_per_s: _Optional[float] = ..., moves: _Optional[int] = ..., hand_overs: _Optional[int] = ..., evictions: _Optional[int] = ..., games_started: _Optional[_Mapping[str, int]] = ..., games_ended: _Optional[_Mapping[str, int]] = ..., games_void: _Optional[_Mapping[str, int]] = ..., relay: _Optional[_Union[Histogram, _Mapping]] = ..., record_trouble: _Optional[str] = ..., record_backlog: _Optional[int] = ..., record_dropped: _Optional[int] = ..., draining: _Optional[bool] = ..., disk_trouble: _Optional[str] = ..., runners: _Optional[int] = ..., runner_slots: _Optional[int] = ..., jobs: _Optional[_Mapping[str, int]] = ..., jobs_done: _Optional[_Mapping[str, int]] = ..., jobs_undone: _Optional[_Mapping[str, int]] = ..., arenas: _Optional[_Iterable[_Union[ArenaStatus, _Mapping]]] = ...) -> None: ...

class ArenaStatus(_message.Message):
    __slots__ = ("id", "closed", "paused", "entrants", "versions_waiting", "games_to_play")
    ID_FIELD_NUMBER: _ClassVar[int]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    ENTRANTS_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_WAITING_FIELD_NUMBER: _ClassVar[int]
    GAMES_TO_PLAY_FIELD_NUMBER: _ClassVar[int]
    id: int
    closed: bool
    paused: bool
    entrants: int
    versions_waiting: int
    games_to_play: int
    def __init__(self, id: _Optional[int] = ..., closed: _Optional[bool] = ..., paused: _Optional[bool] = ..., entrants: _Optional[int] = ..., versions_waiting: _Optional[int] = ..., games_to_play: _Optional[int] = ...) -> None: ...

class NodeStatus(_message.Message):
    __slots__ = ("name", "role", "games", "sessions", "moves_per_s", "lag_ms", "unlinked", "stopping")
    class SessionsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    SESSIONS_FIELD_NUMBER: _ClassVar[int]
    MOVES_PER_S_FIELD_NUMBER: _ClassVar[int]
    LAG_MS_FIELD_NUMBER: _ClassVar[int]
    UNLINKED_FIELD_NUMBER: _ClassVar[int]
    STOPPING_FIELD_NUMBER: _ClassVar[int]
    name: str
    role: str
    games: int
    sessions: _containers.ScalarMap[str, int]
    moves_per_s: float
    lag_ms: int
    unlinked: _containers.RepeatedScalarFieldContainer[str]
    stopping: bool
    def __init__(self, name: _Optional[str] = ..., role: _Optional[str] = ..., games: _Optional[int] = ..., sessions: _Optional[_Mapping[str, int]] = ..., moves_per_s: _Optional[float] = ..., lag_ms: _Optional[int] = ..., unlinked: _Optional[_Iterable[str]] = ..., stopping: _Optional[bool] = ...) -> None: ...

class Histogram(_message.Message):
    __slots__ = ("bounds_s", "counts", "sum_s")
    BOUNDS_S_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    SUM_S_FIELD_NUMBER: _ClassVar[int]
    bounds_s: _containers.RepeatedScalarFieldContainer[float]
    counts: _containers.RepeatedScalarFieldContainer[int]
    sum_s: float
    def __init__(self, bounds_s: _Optional[_Iterable[float]] = ..., counts: _Optional[_Iterable[int]] = ..., sum_s: _Optional[float] = ...) -> None: ...
