from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Account(_message.Message):
    __slots__ = ("name", "token_hash")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TOKEN_HASH_FIELD_NUMBER: _ClassVar[int]
    name: str
    token_hash: str
    def __init__(self, name: _Optional[str] = ..., token_hash: _Optional[str] = ...) -> None: ...

class ProfileChange(_message.Message):
    __slots__ = ("tournament", "name", "json", "arena")
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    ARENA_FIELD_NUMBER: _ClassVar[int]
    tournament: int
    name: str
    json: str
    arena: int
    def __init__(self, tournament: _Optional[int] = ..., name: _Optional[str] = ..., json: _Optional[str] = ..., arena: _Optional[int] = ...) -> None: ...

class Page(_message.Message):
    __slots__ = ("tournament", "round", "board", "json")
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    tournament: int
    round: int
    board: int
    json: str
    def __init__(self, tournament: _Optional[int] = ..., round: _Optional[int] = ..., board: _Optional[int] = ..., json: _Optional[str] = ...) -> None: ...

class Ruling(_message.Message):
    __slots__ = ("game", "counts", "winners", "message", "places")
    GAME_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    WINNERS_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    game: int
    counts: bool
    winners: _containers.RepeatedScalarFieldContainer[int]
    message: str
    places: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, game: _Optional[int] = ..., counts: _Optional[bool] = ..., winners: _Optional[_Iterable[int]] = ..., message: _Optional[str] = ..., places: _Optional[_Iterable[int]] = ...) -> None: ...

class ProgramRun(_message.Message):
    __slots__ = ("game", "name", "json", "log")
    GAME_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    game: int
    name: str
    json: str
    log: str
    def __init__(self, game: _Optional[int] = ..., name: _Optional[str] = ..., json: _Optional[str] = ..., log: _Optional[str] = ...) -> None: ...

class ArenaPage(_message.Message):
    __slots__ = ("arena", "kind", "number", "json")
    ARENA_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    arena: int
    kind: str
    number: int
    json: str
    def __init__(self, arena: _Optional[int] = ..., kind: _Optional[str] = ..., number: _Optional[int] = ..., json: _Optional[str] = ...) -> None: ...

class ArenaFile(_message.Message):
    __slots__ = ("arena", "version", "kind", "parts")
    ARENA_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    arena: int
    version: int
    kind: str
    parts: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, arena: _Optional[int] = ..., version: _Optional[int] = ..., kind: _Optional[str] = ..., parts: _Optional[_Iterable[bytes]] = ...) -> None: ...

class ArenaGame(_message.Message):
    __slots__ = ("arena", "json", "result")
    ARENA_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    arena: int
    json: str
    result: bytes
    def __init__(self, arena: _Optional[int] = ..., json: _Optional[str] = ..., result: _Optional[bytes] = ...) -> None: ...

class MatchProgramPart(_message.Message):
    __slots__ = ("tournament", "digest", "part", "data")
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    tournament: int
    digest: str
    part: int
    data: bytes
    def __init__(self, tournament: _Optional[int] = ..., digest: _Optional[str] = ..., part: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class RunnerToken(_message.Message):
    __slots__ = ("name", "token_hash")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TOKEN_HASH_FIELD_NUMBER: _ClassVar[int]
    name: str
    token_hash: str
    def __init__(self, name: _Optional[str] = ..., token_hash: _Optional[str] = ...) -> None: ...

class Writing(_message.Message):
    __slots__ = ("accounts", "pages", "results", "rulings", "profiles", "runs", "arena_pages", "arena_files", "arena_games", "runner_tokens", "match_programs")
    ACCOUNTS_FIELD_NUMBER: _ClassVar[int]
    PAGES_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    RULINGS_FIELD_NUMBER: _ClassVar[int]
    PROFILES_FIELD_NUMBER: _ClassVar[int]
    RUNS_FIELD_NUMBER: _ClassVar[int]
    ARENA_PAGES_FIELD_NUMBER: _ClassVar[int]
    ARENA_FILES_FIELD_NUMBER: _ClassVar[int]
    ARENA_GAMES_FIELD_NUMBER: _ClassVar[int]
    RUNNER_TOKENS_FIELD_NUMBER: _ClassVar[int]
    MATCH_PROGRAMS_FIELD_NUMBER: _ClassVar[int]
    accounts: _containers.RepeatedCompositeFieldContainer[Account]
    pages: _containers.RepeatedCompositeFieldContainer[Page]
    results: _containers.RepeatedScalarFieldContainer[bytes]
    rulings: _containers.RepeatedCompositeFieldContainer[Ruling]
    profiles: _containers.RepeatedCompositeFieldContainer[ProfileChange]
    runs: _containers.RepeatedCompositeFieldContainer[ProgramRun]
    arena_pages: _containers.RepeatedCompositeFieldContainer[ArenaPage]
    arena_files: _containers.RepeatedCompositeFieldContainer[ArenaFile]
    arena_games: _containers.RepeatedCompositeFieldContainer[ArenaGame]
    runner_tokens: _containers.RepeatedCompositeFieldContainer[RunnerToken]
    match_programs: _containers.RepeatedCompositeFieldContainer[MatchProgramPart]
    def __init__(self, accounts: _Optional[_Iterable[_Union[Account, _Mapping]]] = ..., pages: _Optional[_Iterable[_Union[Page, _Mapping]]] = ..., results: _Optional[_Iterable[bytes]] = ..., rulings: _Optional[_Iterable[_Union[Ruling, _Mapping]]] = ..., profiles: _Optional[_Iterable[_Union[ProfileChange, _Mapping]]] = ..., runs: _Optional[_Iterable[_Union[ProgramRun, _Mapping]]] = ..., arena_pages: _Optional[_Iterable[_Union[ArenaPage, _Mapping]]] = ..., arena_files: _Optional[_Iterable[_Union[ArenaFile, _Mapping]]] = ..., arena_games: _Optional[_Iterable[_Union[ArenaGame, _Mapping]]] = ..., runner_tokens: _Optional[_Iterable[_Union[RunnerToken, _Mapping]]] = ..., match_programs: _Optional[_Iterable[_Union[MatchProgramPart, _Mapping]]] = ...) -> None: ...

class Memory(_message.Message):
    __slots__ = ("accounts", "pages", "last_game", "endings", "arena_pages", "arena_results", "runner_tokens")
    class EndingsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: bytes
        def __init__(self, key: _Optional[int] = ..., value: _Optional[bytes] = ...) -> None: ...
    class ArenaResultsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: bytes
        def __init__(self, key: _Optional[int] = ..., value: _Optional[bytes] = ...) -> None: ...
    ACCOUNTS_FIELD_NUMBER: _ClassVar[int]
    PAGES_FIELD_NUMBER: _ClassVar[int]
    LAST_GAME_FIELD_NUMBER: _ClassVar[int]
    ENDINGS_FIELD_NUMBER: _ClassVar[int]
    ARENA_PAGES_FIELD_NUMBER: _ClassVar[int]
    ARENA_RESULTS_FIELD_NUMBER: _ClassVar[int]
    RUNNER_TOKENS_FIELD_NUMBER: _ClassVar[int]
    accounts: _containers.RepeatedCompositeFieldContainer[Account]
    pages: _containers.RepeatedCompositeFieldContainer[Page]
    last_game: int
    endings: _containers.ScalarMap[int, bytes]
    arena_pages: _containers.RepeatedCompositeFieldContainer[ArenaPage]
    arena_results: _containers.ScalarMap[int, bytes]
    runner_tokens: _containers.RepeatedCompositeFieldContainer[RunnerToken]
    def __init__(self, accounts: _Optional[_Iterable[_Union[Account, _Mapping]]] = ..., pages: _Optional[_Iterable[_Union[Page, _Mapping]]] = ..., last_game: _Optional[int] = ..., endings: _Optional[_Mapping[int, bytes]] = ..., arena_pages: _Optional[_Iterable[_Union[ArenaPage, _Mapping]]] = ..., arena_results: _Optional[_Mapping[int, bytes]] = ..., runner_tokens: _Optional[_Iterable[_Union[RunnerToken, _Mapping]]] = ...) -> None: ...
