from gamehall_proto import journal_pb2 as _journal_pb2
from gamehall_proto import lobby_pb2 as _lobby_pb2
from gamehall_proto import status_pb2 as _status_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ROLE_UNSPECIFIED: _ClassVar[Role]
    GATEWAY: _ClassVar[Role]
    MATCHMAKER: _ClassVar[Role]
    REFEREE: _ClassVar[Role]
ROLE_UNSPECIFIED: Role
GATEWAY: Role
MATCHMAKER: Role
REFEREE: Role

class Hello(_message.Message):
    __slots__ = ("name", "role", "address", "bus_version", "release")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    BUS_VERSION_FIELD_NUMBER: _ClassVar[int]
    RELEASE_FIELD_NUMBER: _ClassVar[int]
    name: str
    role: Role
    address: str
    bus_version: int
    release: str
    def __init__(self, name: _Optional[str] = ..., role: _Optional[_Union[Role, str]] = ..., address: _Optional[str] = ..., bus_version: _Optional[int] = ..., release: _Optional[str] = ...) -> None: ...

class Batch(_message.Message):
    __slots__ = ("kinds", "bodies", "rows_before", "actions", "steps")
    KINDS_FIELD_NUMBER: _ClassVar[int]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    ROWS_BEFORE_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    kinds: _containers.RepeatedScalarFieldContainer[int]
    bodies: _containers.RepeatedScalarFieldContainer[bytes]
    rows_before: _containers.RepeatedScalarFieldContainer[int]
    actions: Actions
    steps: Steps
    def __init__(self, kinds: _Optional[_Iterable[int]] = ..., bodies: _Optional[_Iterable[bytes]] = ..., rows_before: _Optional[_Iterable[int]] = ..., actions: _Optional[_Union[Actions, _Mapping]] = ..., steps: _Optional[_Union[Steps, _Mapping]] = ...) -> None: ...

class Catalog(_message.Message):
    __slots__ = ("reach", "holding", "leaving", "dismissal", "offer", "withdrawal", "referee_list", "release", "opening", "hand_over", "drop", "result", "begin", "start", "refusal", "clock_query", "end", "announce", "seal", "stored", "decline", "journal_copy", "abandon", "confirm", "reseat", "fault", "tournament_over", "recorded", "admission", "vitals", "probe", "status_query", "status", "query", "logged_in", "logout", "answer", "kick", "waiting", "hosted_kinds", "watch", "unwatch", "comment", "scene", "watch_over", "muted", "log_row", "log_query", "log_answer", "offer_refused", "watch_moves", "moves", "call_off")
    REACH_FIELD_NUMBER: _ClassVar[int]
    HOLDING_FIELD_NUMBER: _ClassVar[int]
    LEAVING_FIELD_NUMBER: _ClassVar[int]
    DISMISSAL_FIELD_NUMBER: _ClassVar[int]
    OFFER_FIELD_NUMBER: _ClassVar[int]
    WITHDRAWAL_FIELD_NUMBER: _ClassVar[int]
    REFEREE_LIST_FIELD_NUMBER: _ClassVar[int]
    RELEASE_FIELD_NUMBER: _ClassVar[int]
    OPENING_FIELD_NUMBER: _ClassVar[int]
    HAND_OVER_FIELD_NUMBER: _ClassVar[int]
    DROP_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    BEGIN_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    REFUSAL_FIELD_NUMBER: _ClassVar[int]
    CLOCK_QUERY_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    ANNOUNCE_FIELD_NUMBER: _ClassVar[int]
    SEAL_FIELD_NUMBER: _ClassVar[int]
    STORED_FIELD_NUMBER: _ClassVar[int]
    DECLINE_FIELD_NUMBER: _ClassVar[int]
    JOURNAL_COPY_FIELD_NUMBER: _ClassVar[int]
    ABANDON_FIELD_NUMBER: _ClassVar[int]
    CONFIRM_FIELD_NUMBER: _ClassVar[int]
    RESEAT_FIELD_NUMBER: _ClassVar[int]
    FAULT_FIELD_NUMBER: _ClassVar[int]
    TOURNAMENT_OVER_FIELD_NUMBER: _ClassVar[int]
    RECORDED_FIELD_NUMBER: _ClassVar[int]
    ADMISSION_FIELD_NUMBER: _ClassVar[int]
    VITALS_FIELD_NUMBER: _ClassVar[int]
    PROBE_FIELD_NUMBER: _ClassVar[int]
    STATUS_QUERY_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    LOGGED_IN_FIELD_NUMBER: _ClassVar[int]
    LOGOUT_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    KICK_FIELD_NUMBER: _ClassVar[int]
    WAITING_FIELD_NUMBER: _ClassVar[int]
    HOSTED_KINDS_FIELD_NUMBER: _ClassVar[int]
    WATCH_FIELD_NUMBER: _ClassVar[int]
    UNWATCH_FIELD_NUMBER: _ClassVar[int]
    COMMENT_FIELD_NUMBER: _ClassVar[int]
    SCENE_FIELD_NUMBER: _ClassVar[int]
    WATCH_OVER_FIELD_NUMBER: _ClassVar[int]
    MUTED_FIELD_NUMBER: _ClassVar[int]
    LOG_ROW_FIELD_NUMBER: _ClassVar[int]
    LOG_QUERY_FIELD_NUMBER: _ClassVar[int]
    LOG_ANSWER_FIELD_NUMBER: _ClassVar[int]
    OFFER_REFUSED_FIELD_NUMBER: _ClassVar[int]
    WATCH_MOVES_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    CALL_OFF_FIELD_NUMBER: _ClassVar[int]
    reach: Reach
    holding: Holding
    leaving: Leaving
    dismissal: Dismissal
    offer: Offer
    withdrawal: Withdrawal
    referee_list: RefereeList
    release: Release
    opening: _journal_pb2.Opening
    hand_over: HandOver
    drop: Drop
    result: Result
    begin: Begin
    start: Start
    refusal: Refusal
    clock_query: ClockQuery
    end: End
    announce: Announce
    seal: Seal
    stored: Stored
    decline: Decline
    journal_copy: JournalCopy
    abandon: Abandon
    confirm: Confirm
    reseat: Reseat
    fault: _lobby_pb2.Fault
    tournament_over: _lobby_pb2.TournamentOver
    recorded: Recorded
    admission: Admission
    vitals: _status_pb2.Vitals
    probe: _status_pb2.Probe
    status_query: _status_pb2.StatusQuery
    status: _status_pb2.Status
    query: _lobby_pb2.Query
    logged_in: _lobby_pb2.LoggedIn
    logout: _lobby_pb2.Logout
    answer: _lobby_pb2.Answer
    kick: _lobby_pb2.Kick
    waiting: _lobby_pb2.Waiting
    hosted_kinds: _lobby_pb2.HostedKinds
    watch: _lobby_pb2.Watch
    unwatch: _lobby_pb2.Unwatch
    comment: _lobby_pb2.Comment
    scene: _lobby_pb2.Scene
    watch_over: _lobby_pb2.WatchOver
    muted: _lobby_pb2.Muted
    log_row: _lobby_pb2.LogRow
    log_query: _lobby_pb2.LogQuery
    log_answer: _lobby_pb2.LogAnswer
    offer_refused: _lobby_pb2.OfferRefused
    watch_moves: _lobby_pb2.WatchMoves
    moves: _lobby_pb2.Moves
    call_off: CallOff
    def __init__(self, reach: _Optional[_Union[Reach, _Mapping]] = ..., holding: _Optional[_Union[Holding, _Mapping]] = ..., leaving: _Optional[_Union[Leaving, _Mapping]] = ..., dismissal: _Optional[_Union[Dismissal, _Mapping]] = ..., offer: _Optional[_Union[Offer, _Mapping]] = ..., withdrawal: _Optional[_Union[Withdrawal, _Mapping]] = ..., referee_list: _Optional[_Union[RefereeList, _Mapping]] = ..., release: _Optional[_Union[Release, _Mapping]] = ..., opening: _Optional[_Union[_journal_pb2.Opening, _Mapping]] = ..., hand_over: _Optional[_Union[HandOver, _Mapping]] = ..., drop: _Optional[_Union[Drop, _Mapping]] = ..., result: _Optional[_Union[Result, _Mapping]] = ..., begin: _Optional[_Union[Begin, _Mapping]] = ..., start: _Optional[_Union[Start, _Mapping]] = ..., refusal: _Optional[_Union[Refusal, _Mapping]] = ..., clock_query: _Optional[_Union[ClockQuery, _Mapping]] = ..., end: _Optional[_Union[End, _Mapping]] = ..., announce: _Optional[_Union[Announce, _Mapping]] = ..., seal: _Optional[_Union[Seal, _Mapping]] = ..., stored: _Optional[_Union[Stored, _Mapping]] = ..., decline: _Optional[_Union[Decline, _Mapping]] = ..., journal_copy: _Optional[_Union[JournalCopy, _Mapping]] = ..., abandon: _Optional[_Union[Abandon, _Mapping]] = ..., confirm: _Optional[_Union[Confirm, _Mapping]] = ..., reseat: _Optional[_Union[Reseat, _Mapping]] = ..., fault: _Optional[_Union[_lobby_pb2.Fault, _Mapping]] = ..., tournament_over: _Optional[_Union[_lobby_pb2.TournamentOver, _Mapping]] = ..., recorded: _Optional[_Union[Recorded, _Mapping]] = ..., admission: _Optional[_Union[Admission, _Mapping]] = ..., vitals: _Optional[_Union[_status_pb2.Vitals, _Mapping]] = ..., probe: _Optional[_Union[_status_pb2.Probe, _Mapping]] = ..., status_query: _Optional[_Union[_status_pb2.StatusQuery, _Mapping]] = ..., status: _Optional[_Union[_status_pb2.Status, _Mapping]] = ..., query: _Optional[_Union[_lobby_pb2.Query, _Mapping]] = ..., logged_in: _Optional[_Union[_lobby_pb2.LoggedIn, _Mapping]] = ..., logout: _Optional[_Union[_lobby_pb2.Logout, _Mapping]] = ..., answer: _Optional[_Union[_lobby_pb2.Answer, _Mapping]] = ..., kick: _Optional[_Union[_lobby_pb2.Kick, _Mapping]] = ..., waiting: _Optional[_Union[_lobby_pb2.Waiting, _Mapping]] = ..., hosted_kinds: _Optional[_Union[_lobby_pb2.HostedKinds, _Mapping]] = ..., watch: _Optional[_Union[_lobby_pb2.Watch, _Mapping]] = ..., unwatch: _Optional[_Union[_lobby_pb2.Unwatch, _Mapping]] = ..., comment: _Optional[_Union[_lobby_pb2.Comment, _Mapping]] = ..., scene: _Optional[_Union[_lobby_pb2.Scene, _Mapping]] = ..., watch_over: _Optional[_Union[_lobby_pb2.WatchOver, _Mapping]] = ..., muted: _Optional[_Union[_lobby_pb2.Muted, _Mapping]] = ..., log_row: _Optional[_Union[_lobby_pb2.LogRow, _Mapping]] = ..., log_query: _Optional[_Union[_lobby_pb2.LogQuery, _Mapping]] = ..., log_answer: _Optional[_Union[_lobby_pb2.LogAnswer, _Mapping]] = ..., offer_refused: _Optional[_Union[_lobby_pb2.OfferRefused, _Mapping]] = ..., watch_moves: _Optional[_Union[_lobby_pb2.WatchMoves, _Mapping]] = ..., moves: _Optional[_Union[_lobby_pb2.Moves, _Mapping]] = ..., call_off: _Optional[_Union[CallOff, _Mapping]] = ...) -> None: ...

class Placement(_message.Message):
    __slots__ = ("game", "epoch", "kind", "referee", "seats", "holders", "unrated", "options", "clocks")
    GAME_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    REFEREE_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    HOLDERS_FIELD_NUMBER: _ClassVar[int]
    UNRATED_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    CLOCKS_FIELD_NUMBER: _ClassVar[int]
    game: int
    epoch: int
    kind: str
    referee: str
    seats: _containers.RepeatedCompositeFieldContainer[_journal_pb2.Seat]
    holders: _containers.RepeatedScalarFieldContainer[str]
    unrated: _journal_pb2.Unrated
    options: str
    clocks: _containers.RepeatedCompositeFieldContainer[_journal_pb2.SeatClock]
    def __init__(self, game: _Optional[int] = ..., epoch: _Optional[int] = ..., kind: _Optional[str] = ..., referee: _Optional[str] = ..., seats: _Optional[_Iterable[_Union[_journal_pb2.Seat, _Mapping]]] = ..., holders: _Optional[_Iterable[str]] = ..., unrated: _Optional[_Union[_journal_pb2.Unrated, str]] = ..., options: _Optional[str] = ..., clocks: _Optional[_Iterable[_Union[_journal_pb2.SeatClock, _Mapping]]] = ...) -> None: ...

class Reach(_message.Message):
    __slots__ = ("peers",)
    PEERS_FIELD_NUMBER: _ClassVar[int]
    peers: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, peers: _Optional[_Iterable[str]] = ...) -> None: ...

class Holding(_message.Message):
    __slots__ = ("placement", "live")
    PLACEMENT_FIELD_NUMBER: _ClassVar[int]
    LIVE_FIELD_NUMBER: _ClassVar[int]
    placement: Placement
    live: bool
    def __init__(self, placement: _Optional[_Union[Placement, _Mapping]] = ..., live: _Optional[bool] = ...) -> None: ...

class Leaving(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Dismissal(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Recorded(_message.Message):
    __slots__ = ("games",)
    GAMES_FIELD_NUMBER: _ClassVar[int]
    games: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, games: _Optional[_Iterable[int]] = ...) -> None: ...

class Admission(_message.Message):
    __slots__ = ("guests", "registered")
    GUESTS_FIELD_NUMBER: _ClassVar[int]
    REGISTERED_FIELD_NUMBER: _ClassVar[int]
    guests: bool
    registered: bool
    def __init__(self, guests: _Optional[bool] = ..., registered: _Optional[bool] = ...) -> None: ...

class Offer(_message.Message):
    __slots__ = ("ticket", "name", "kind", "packed", "resumable", "login", "options", "accepts", "automatic", "partner", "label", "table", "slot", "queue_only", "limits", "last_game", "last_seat", "job", "omitted")
    TICKET_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    PACKED_FIELD_NUMBER: _ClassVar[int]
    RESUMABLE_FIELD_NUMBER: _ClassVar[int]
    LOGIN_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    ACCEPTS_FIELD_NUMBER: _ClassVar[int]
    AUTOMATIC_FIELD_NUMBER: _ClassVar[int]
    PARTNER_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    SLOT_FIELD_NUMBER: _ClassVar[int]
    QUEUE_ONLY_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    LAST_GAME_FIELD_NUMBER: _ClassVar[int]
    LAST_SEAT_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    OMITTED_FIELD_NUMBER: _ClassVar[int]
    ticket: int
    name: str
    kind: str
    packed: bool
    resumable: bool
    login: int
    options: str
    accepts: _containers.RepeatedScalarFieldContainer[str]
    automatic: bool
    partner: str
    label: str
    table: int
    slot: int
    queue_only: bool
    limits: str
    last_game: int
    last_seat: int
    job: int
    omitted: int
    def __init__(self, ticket: _Optional[int] = ..., name: _Optional[str] = ..., kind: _Optional[str] = ..., packed: _Optional[bool] = ..., resumable: _Optional[bool] = ..., login: _Optional[int] = ..., options: _Optional[str] = ..., accepts: _Optional[_Iterable[str]] = ..., automatic: _Optional[bool] = ..., partner: _Optional[str] = ..., label: _Optional[str] = ..., table: _Optional[int] = ..., slot: _Optional[int] = ..., queue_only: _Optional[bool] = ..., limits: _Optional[str] = ..., last_game: _Optional[int] = ..., last_seat: _Optional[int] = ..., job: _Optional[int] = ..., omitted: _Optional[int] = ...) -> None: ...

class Withdrawal(_message.Message):
    __slots__ = ("ticket",)
    TICKET_FIELD_NUMBER: _ClassVar[int]
    ticket: int
    def __init__(self, ticket: _Optional[int] = ...) -> None: ...

class RefereeList(_message.Message):
    __slots__ = ("referees",)
    class RefereesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    REFEREES_FIELD_NUMBER: _ClassVar[int]
    referees: _containers.ScalarMap[str, str]
    def __init__(self, referees: _Optional[_Mapping[str, str]] = ...) -> None: ...

class Release(_message.Message):
    __slots__ = ("game", "ending", "tickets", "keep")
    GAME_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    TICKETS_FIELD_NUMBER: _ClassVar[int]
    KEEP_FIELD_NUMBER: _ClassVar[int]
    game: int
    ending: bytes
    tickets: _containers.RepeatedScalarFieldContainer[int]
    keep: bool
    def __init__(self, game: _Optional[int] = ..., ending: _Optional[bytes] = ..., tickets: _Optional[_Iterable[int]] = ..., keep: _Optional[bool] = ...) -> None: ...

class HandOver(_message.Message):
    __slots__ = ("placement", "inherit")
    PLACEMENT_FIELD_NUMBER: _ClassVar[int]
    INHERIT_FIELD_NUMBER: _ClassVar[int]
    placement: Placement
    inherit: bool
    def __init__(self, placement: _Optional[_Union[Placement, _Mapping]] = ..., inherit: _Optional[bool] = ...) -> None: ...

class Drop(_message.Message):
    __slots__ = ("game", "epoch")
    GAME_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    game: int
    epoch: int
    def __init__(self, game: _Optional[int] = ..., epoch: _Optional[int] = ...) -> None: ...

class CallOff(_message.Message):
    __slots__ = ("game", "ending")
    GAME_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    game: int
    ending: bytes
    def __init__(self, game: _Optional[int] = ..., ending: _Optional[bytes] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("game", "epoch", "ending", "entries", "ended_at")
    GAME_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    ENDED_AT_FIELD_NUMBER: _ClassVar[int]
    game: int
    epoch: int
    ending: bytes
    entries: _containers.RepeatedScalarFieldContainer[bytes]
    ended_at: float
    def __init__(self, game: _Optional[int] = ..., epoch: _Optional[int] = ..., ending: _Optional[bytes] = ..., entries: _Optional[_Iterable[bytes]] = ..., ended_at: _Optional[float] = ...) -> None: ...

class Begin(_message.Message):
    __slots__ = ("opening", "sole")
    OPENING_FIELD_NUMBER: _ClassVar[int]
    SOLE_FIELD_NUMBER: _ClassVar[int]
    opening: bytes
    sole: bool
    def __init__(self, opening: _Optional[bytes] = ..., sole: _Optional[bool] = ...) -> None: ...

class Start(_message.Message):
    __slots__ = ("epoch",)
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    def __init__(self, epoch: _Optional[int] = ...) -> None: ...

class Steps(_message.Message):
    __slots__ = ("epoch", "entry", "seat", "prompt", "view")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    epoch: _containers.RepeatedScalarFieldContainer[int]
    entry: _containers.RepeatedScalarFieldContainer[bytes]
    seat: _containers.RepeatedScalarFieldContainer[int]
    prompt: _containers.RepeatedScalarFieldContainer[bool]
    view: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, epoch: _Optional[_Iterable[int]] = ..., entry: _Optional[_Iterable[bytes]] = ..., seat: _Optional[_Iterable[int]] = ..., prompt: _Optional[_Iterable[bool]] = ..., view: _Optional[_Iterable[bytes]] = ...) -> None: ...

class Refusal(_message.Message):
    __slots__ = ("epoch", "seat", "number", "code", "detail")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    seat: int
    number: int
    code: str
    detail: str
    def __init__(self, epoch: _Optional[int] = ..., seat: _Optional[int] = ..., number: _Optional[int] = ..., code: _Optional[str] = ..., detail: _Optional[str] = ...) -> None: ...

class ClockQuery(_message.Message):
    __slots__ = ("epoch", "seat")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    seat: int
    def __init__(self, epoch: _Optional[int] = ..., seat: _Optional[int] = ...) -> None: ...

class Confirm(_message.Message):
    __slots__ = ("epoch",)
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    def __init__(self, epoch: _Optional[int] = ...) -> None: ...

class Reseat(_message.Message):
    __slots__ = ("epoch", "seat", "number", "view", "prompt", "spent_ms", "gone")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    SPENT_MS_FIELD_NUMBER: _ClassVar[int]
    GONE_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    seat: int
    number: int
    view: bytes
    prompt: bool
    spent_ms: int
    gone: bool
    def __init__(self, epoch: _Optional[int] = ..., seat: _Optional[int] = ..., number: _Optional[int] = ..., view: _Optional[bytes] = ..., prompt: _Optional[bool] = ..., spent_ms: _Optional[int] = ..., gone: _Optional[bool] = ...) -> None: ...

class End(_message.Message):
    __slots__ = ("epoch", "ending")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    ending: bytes
    def __init__(self, epoch: _Optional[int] = ..., ending: _Optional[bytes] = ...) -> None: ...

class Announce(_message.Message):
    __slots__ = ("epoch",)
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    def __init__(self, epoch: _Optional[int] = ...) -> None: ...

class Seal(_message.Message):
    __slots__ = ("placement",)
    PLACEMENT_FIELD_NUMBER: _ClassVar[int]
    placement: Placement
    def __init__(self, placement: _Optional[_Union[Placement, _Mapping]] = ...) -> None: ...

class Actions(_message.Message):
    __slots__ = ("epoch", "entry")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    epoch: _containers.RepeatedScalarFieldContainer[int]
    entry: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, epoch: _Optional[_Iterable[int]] = ..., entry: _Optional[_Iterable[bytes]] = ...) -> None: ...

class Stored(_message.Message):
    __slots__ = ("epoch", "length", "spent_ms")
    class SpentMsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: int
        def __init__(self, key: _Optional[int] = ..., value: _Optional[int] = ...) -> None: ...
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    SPENT_MS_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    length: int
    spent_ms: _containers.ScalarMap[int, int]
    def __init__(self, epoch: _Optional[int] = ..., length: _Optional[int] = ..., spent_ms: _Optional[_Mapping[int, int]] = ...) -> None: ...

class Decline(_message.Message):
    __slots__ = ("epoch",)
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    def __init__(self, epoch: _Optional[int] = ...) -> None: ...

class JournalCopy(_message.Message):
    __slots__ = ("game", "epoch", "written_in", "entries", "ending", "started", "unknown", "fresh", "spent_ms")
    class SpentMsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: int
        def __init__(self, key: _Optional[int] = ..., value: _Optional[int] = ...) -> None: ...
    GAME_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    WRITTEN_IN_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    STARTED_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    FRESH_FIELD_NUMBER: _ClassVar[int]
    SPENT_MS_FIELD_NUMBER: _ClassVar[int]
    game: int
    epoch: int
    written_in: int
    entries: _containers.RepeatedScalarFieldContainer[bytes]
    ending: bytes
    started: bool
    unknown: bool
    fresh: _containers.RepeatedScalarFieldContainer[int]
    spent_ms: _containers.ScalarMap[int, int]
    def __init__(self, game: _Optional[int] = ..., epoch: _Optional[int] = ..., written_in: _Optional[int] = ..., entries: _Optional[_Iterable[bytes]] = ..., ending: _Optional[bytes] = ..., started: _Optional[bool] = ..., unknown: _Optional[bool] = ..., fresh: _Optional[_Iterable[int]] = ..., spent_ms: _Optional[_Mapping[int, int]] = ...) -> None: ...

class Abandon(_message.Message):
    __slots__ = ("game", "epoch")
    GAME_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    game: int
    epoch: int
    def __init__(self, game: _Optional[int] = ..., epoch: _Optional[int] = ...) -> None: ...
