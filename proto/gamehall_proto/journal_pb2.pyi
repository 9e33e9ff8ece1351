from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Unrated(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    UNRATED_UNSPECIFIED: _ClassVar[Unrated]
    ONE_PLAYER: _ClassVar[Unrated]
    HOUSE_PLAYER: _ClassVar[Unrated]
    GUEST: _ClassVar[Unrated]
    OWN_OPTIONS: _ClassVar[Unrated]
    CHALLENGE: _ClassVar[Unrated]
    REMATCH: _ClassVar[Unrated]
    EARLY_START: _ClassVar[Unrated]
    ARENA: _ClassVar[Unrated]
    MATCH: _ClassVar[Unrated]
UNRATED_UNSPECIFIED: Unrated
ONE_PLAYER: Unrated
HOUSE_PLAYER: Unrated
GUEST: Unrated
OWN_OPTIONS: Unrated
CHALLENGE: Unrated
REMATCH: Unrated
EARLY_START: Unrated
ARENA: Unrated
MATCH: Unrated

class Seat(_message.Message):
    __slots__ = ("gateway", "ticket", "name", "packed", "resumable", "login", "registered", "house", "key", "omitted")
    GATEWAY_FIELD_NUMBER: _ClassVar[int]
    TICKET_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    RESUMABLE_FIELD_NUMBER: _ClassVar[int]
    LOGIN_FIELD_NUMBER: _ClassVar[int]
    REGISTERED_FIELD_NUMBER: _ClassVar[int]
    HOUSE_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    OMITTED_FIELD_NUMBER: _ClassVar[int]
    gateway: str
    ticket: int
    name: str
    packed: bool
    resumable: bool
    login: int
    registered: bool
    house: bool
    key: str
    omitted: int
    def __init__(self, gateway: _Optional[str] = ..., ticket: _Optional[int] = ..., name: _Optional[str] = ..., packed: _Optional[bool] = ..., resumable: _Optional[bool] = ..., login: _Optional[int] = ..., registered: _Optional[bool] = ..., house: _Optional[bool] = ..., key: _Optional[str] = ..., omitted: _Optional[int] = ...) -> None: ...

class SeatClock(_message.Message):
    __slots__ = ("base_ms", "increment_ms", "moves", "move_ms")
    BASE_MS_FIELD_NUMBER: _ClassVar[int]
    INCREMENT_MS_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    MOVE_MS_FIELD_NUMBER: _ClassVar[int]
    base_ms: int
    increment_ms: int
    moves: int
    move_ms: int
    def __init__(self, base_ms: _Optional[int] = ..., increment_ms: _Optional[int] = ..., moves: _Optional[int] = ..., move_ms: _Optional[int] = ...) -> None: ...

class MatchRules(_message.Message):
    __slots__ = ("clocks", "loss_cp", "loss_moves", "draw_after_move", "draw_cp", "draw_moves", "max_moves")
    CLOCKS_FIELD_NUMBER: _ClassVar[int]
    LOSS_CP_FIELD_NUMBER: _ClassVar[int]
    LOSS_MOVES_FIELD_NUMBER: _ClassVar[int]
    DRAW_AFTER_MOVE_FIELD_NUMBER: _ClassVar[int]
    DRAW_CP_FIELD_NUMBER: _ClassVar[int]
    DRAW_MOVES_FIELD_NUMBER: _ClassVar[int]
    MAX_MOVES_FIELD_NUMBER: _ClassVar[int]
    clocks: _containers.RepeatedCompositeFieldContainer[SeatClock]
    loss_cp: int
    loss_moves: int
    draw_after_move: int
    draw_cp: int
    draw_moves: int
    max_moves: int
    def __init__(self, clocks: _Optional[_Iterable[_Union[SeatClock, _Mapping]]] = ..., loss_cp: _Optional[int] = ..., loss_moves: _Optional[int] = ..., draw_after_move: _Optional[int] = ..., draw_cp: _Optional[int] = ..., draw_moves: _Optional[int] = ..., max_moves: _Optional[int] = ...) -> None: ...

class Opening(_message.Message):
    __slots__ = ("game", "kind", "rules_version", "options", "seed", "seats", "tournament", "rated", "pace_ms", "unrated", "daily_limit", "round", "leg", "untimed", "stand_ins", "board", "deal", "arena", "match")
    GAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    RATED_FIELD_NUMBER: _ClassVar[int]
    PACE_MS_FIELD_NUMBER: _ClassVar[int]
    UNRATED_FIELD_NUMBER: _ClassVar[int]
    DAILY_LIMIT_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    LEG_FIELD_NUMBER: _ClassVar[int]
    UNTIMED_FIELD_NUMBER: _ClassVar[int]
    STAND_INS_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    DEAL_FIELD_NUMBER: _ClassVar[int]
    ARENA_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    game: int
    kind: str
    rules_version: int
    options: str
    seed: int
    seats: _containers.RepeatedCompositeFieldContainer[Seat]
    tournament: int
    rated: bool
    pace_ms: int
    unrated: Unrated
    daily_limit: int
    round: int
    leg: int
    untimed: bool
    stand_ins: bool
    board: int
    deal: int
    arena: int
    match: MatchRules
    def __init__(self, game: _Optional[int] = ..., kind: _Optional[str] = ..., rules_version: _Optional[int] = ..., options: _Optional[str] = ..., seed: _Optional[int] = ..., seats: _Optional[_Iterable[_Union[Seat, _Mapping]]] = ..., tournament: _Optional[int] = ..., rated: _Optional[bool] = ..., pace_ms: _Optional[int] = ..., unrated: _Optional[_Union[Unrated, str]] = ..., daily_limit: _Optional[int] = ..., round: _Optional[int] = ..., leg: _Optional[int] = ..., untimed: _Optional[bool] = ..., stand_ins: _Optional[bool] = ..., board: _Optional[int] = ..., deal: _Optional[int] = ..., arena: _Optional[int] = ..., match: _Optional[_Union[MatchRules, _Mapping]] = ...) -> None: ...

class Forfeit(_message.Message):
    __slots__ = ("seat", "reason", "detail")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    seat: int
    reason: str
    detail: str
    def __init__(self, seat: _Optional[int] = ..., reason: _Optional[str] = ..., detail: _Optional[str] = ...) -> None: ...

class Ending(_message.Message):
    __slots__ = ("winners", "reason", "detail", "forfeited", "void", "scores", "places", "earlier_forfeits", "digest")
    WINNERS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    FORFEITED_FIELD_NUMBER: _ClassVar[int]
    VOID_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    EARLIER_FORFEITS_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    winners: _containers.RepeatedScalarFieldContainer[int]
    reason: str
    detail: str
    forfeited: int
    void: bool
    scores: _containers.RepeatedScalarFieldContainer[float]
    places: _containers.RepeatedScalarFieldContainer[int]
    earlier_forfeits: _containers.RepeatedCompositeFieldContainer[Forfeit]
    digest: int
    def __init__(self, winners: _Optional[_Iterable[int]] = ..., reason: _Optional[str] = ..., detail: _Optional[str] = ..., forfeited: _Optional[int] = ..., void: _Optional[bool] = ..., scores: _Optional[_Iterable[float]] = ..., places: _Optional[_Iterable[int]] = ..., earlier_forfeits: _Optional[_Iterable[_Union[Forfeit, _Mapping]]] = ..., digest: _Optional[int] = ...) -> None: ...

class Snapshot(_message.Message):
    __slots__ = ("numbers", "gone", "game", "earlier_forfeits")
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    GONE_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    EARLIER_FORFEITS_FIELD_NUMBER: _ClassVar[int]
    numbers: _containers.RepeatedScalarFieldContainer[int]
    gone: _containers.RepeatedScalarFieldContainer[int]
    game: bytes
    earlier_forfeits: _containers.RepeatedCompositeFieldContainer[Forfeit]
    def __init__(self, numbers: _Optional[_Iterable[int]] = ..., gone: _Optional[_Iterable[int]] = ..., game: _Optional[bytes] = ..., earlier_forfeits: _Optional[_Iterable[_Union[Forfeit, _Mapping]]] = ...) -> None: ...
