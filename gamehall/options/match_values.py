"""Reads the values of a match's flags, as engine authors write them. A mistake raises `ValueError`."""

import re
from typing import Any, Final, TypeVar

from pydantic import BaseModel, ValidationError

from gamehall_proto.match.terms import Adjudication, SearchLimits, Sprt, TimeControl
from gamehall_proto.validation import explain

_WHOLE: Final = r"[0-9]{1,18}"
_DECIMAL: Final = rf"(?:{_WHOLE}(?:\.[0-9]*)?|\.[0-9]+)"
_TIME_CONTROL: Final = re.compile(rf"(?:({_WHOLE})/)?(?:({_WHOLE}):)?({_DECIMAL})s?(?:\+({_DECIMAL})s?)?")
_DURATION: Final = re.compile(rf"({_DECIMAL}) ?(ms|s)?")
_BOUNDS: Final = re.compile(rf"\[?([-+]?{_DECIMAL}), *([-+]?{_DECIMAL})]?")
_SHORTEST_S: Final = 0.001

_Model = TypeVar("_Model", bound=BaseModel)


def checked(model: type[_Model], /, **fields: Any) -> _Model:
    try:
        return model(**fields)
    except ValidationError as error:
        raise ValueError(explain(error)) from None


def read_time_control(text: str) -> TimeControl | None:
    """`inf` is no clock."""
    if text.strip().lower() == "inf":
        return None
    if not (found := _TIME_CONTROL.fullmatch(text.strip())):
        raise ValueError("write MOVES/SECONDS+INCREMENT or a part of it, such as 10+0.1, 40/60 or 2:30+1")
    moves, minutes, seconds, increment = (part or "0" for part in found.groups())
    if (base_s := 60 * int(minutes) + float(seconds)) < _SHORTEST_S:
        raise ValueError("a clock starts with at least a millisecond; for no clock, write inf")
    return checked(TimeControl, moves=int(moves), base_s=base_s, increment_s=float(increment))


def read_movetime(text: str) -> float:
    """In seconds."""
    if not (found := _DURATION.fullmatch(text.strip())):
        raise ValueError("write seconds, such as 0.1, or milliseconds, such as 100ms")
    seconds = float(found[1]) / (1000 if found[2] == "ms" else 1)
    if 0 < seconds < _SHORTEST_S:
        raise ValueError("a move takes at least a millisecond")
    return checked(SearchLimits, movetime_s=seconds).movetime_s


def read_nodes(text: str) -> int:
    return checked(SearchLimits, **_whole_numbers(text, "a whole number", "nodes")).nodes


def read_depth(text: str) -> int:
    return checked(SearchLimits, **_whole_numbers(text, "a whole number", "depth")).depth


def read_bounds(text: str) -> Sprt:
    if not (found := _BOUNDS.fullmatch(text.strip())):
        raise ValueError("write ELO0,ELO1, such as 0,5 or -3,1")
    return checked(Sprt, elo0=float(found[1]), elo1=float(found[2]))


def read_loss_rule(text: str) -> Adjudication:
    return checked(Adjudication, **_whole_numbers(text, "SCORE,MOVES, such as 600,3", "loss_cp", "loss_moves"))


def read_draw_rule(text: str) -> Adjudication:
    form = "SCORE,MOVES,AFTER, such as 20,8,34"
    return checked(Adjudication, **_whole_numbers(text, form, "draw_cp", "draw_moves", "draw_after_move"))


def _whole_numbers(text: str, form: str, *fields: str) -> dict[str, int]:
    parts = [part.strip() for part in text.split(",")]
    if len(parts) != len(fields) or not all(re.fullmatch(_WHOLE, part) for part in parts):
        raise ValueError(f"write {form}")
    return dict(zip(fields, map(int, parts), strict=True))
