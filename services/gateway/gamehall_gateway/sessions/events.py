"""What the hall tells a lobby client unasked. The text and JSON adapters each encode these in their own way."""

from dataclasses import dataclass
from typing import TypeAlias

from gamehall_games.game import Json
from gamehall_proto.journal_pb2 import Ending


@dataclass(frozen=True, slots=True)
class GameInfo:
    game: int
    kind: str
    players: list[str]


@dataclass(slots=True)
class Wait:
    kind: str
    table: int
    """0 in a plain queue."""
    slot: int


@dataclass(slots=True)
class Started:
    info: GameInfo
    seat: int
    options: str
    catalog: Json
    """The matchmaker's description of this kind of game."""
    pace_ms: int
    seat_key: str
    untimed: bool
    time_controls: list[dict[str, int]]
    """By seat, if they replace the one in the options."""


@dataclass(slots=True)
class State:
    info: GameInfo
    position: int
    state: bytes
    """A JSON object from the referee: the view, who is to act, the clocks and the legal actions."""
    your_turn: bool = False


@dataclass(slots=True)
class Moved:
    info: GameInfo
    first: int
    """How many moves of the game's list come before these."""
    moves: list[bytes]
    """Each a JSON object from the referee."""


@dataclass(slots=True)
class Timed:
    """What is left on the clocks, when that is not what the last state and its age would make it."""

    info: GameInfo
    position: int
    """That of the last state."""
    clocks: dict[str, Json]
    """The state's fields that tell times."""


@dataclass(slots=True)
class Ended:
    info: GameInfo
    ending: Ending
    seat: int | None = None


@dataclass(slots=True)
class Remark:
    game: int
    author: str
    text: str


@dataclass(slots=True)
class Ranked:
    tournament: int
    status: str
    rank: int


Event: TypeAlias = Ranked | Wait | Started | State | Moved | Timed | Ended | Remark
