"""Corral's settings."""

import re
from functools import partial
from typing import Annotated, NamedTuple

from pydantic import Field, PlainSerializer, PlainValidator

from gamehall_games.game import Dice, Options
from gamehall_proto.corral import MAX_KNIGHTS, MAX_SIZE, MIN_SIZE

_SPAN = re.compile(r"\s*(\d{1,9})\s*(?:(?:-|\N{EN DASH}|\N{EM DASH}|\.\.)\s*(\d{1,9})\s*)?")


class Span(NamedTuple):
    """A range of whole numbers, with both ends."""

    low: int
    high: int

    def __str__(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}-{self.high}"

    def draw(self, dice: Dice) -> int:
        return self.low + dice.below(self.high - self.low + 1)


def _parse_span(least: int, most: int, /, value: object) -> Span:
    match = _SPAN.fullmatch(str(value))
    if not match:
        raise ValueError(f"must be a number such as {most} or a range such as {least}-{most}")
    span = Span(int(match[1]), int(match[2] or match[1]))
    if span.low > span.high:
        raise ValueError(f"the range runs backwards: write {span.high}-{span.low}")
    if span.low < least or span.high > most:
        raise ValueError(f"must be from {least} to {most}")
    return span


def _within(least: int, most: int) -> PlainValidator:
    return PlainValidator(partial(_parse_span, least, most), json_schema_input_type=int | str)


_AS_TEXT = PlainSerializer(Span.__str__, return_type=str)


class CorralOptions(Options):
    size: Annotated[Span, _within(MIN_SIZE, MAX_SIZE), _AS_TEXT] = Field(
        Span(MIN_SIZE, MAX_SIZE), description="Side of the board: a number or a range, from 3 to 30"
    )
    knights: Annotated[Span, _within(1, MAX_KNIGHTS), _AS_TEXT] = Field(
        Span(1, 16), description="Knights at the start: a number or a range, from 1 to 255"
    )
    move_timeout_s: float = Field(10, ge=0, le=3600, description="Time for one move; 0 for no limit")
    extension_s: float = Field(30, ge=0, le=3600, description="Time for the move after a player asks for more")
    max_extensions: int = Field(10, ge=0, le=100, description="How often a player may ask for more in one turn")
