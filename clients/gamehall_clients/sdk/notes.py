"""An action together with what the bot thought of it."""

from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any, Final

_SCORES: Final = range(1 - 2**31, 2**31)
_MATES: Final = range(1 - 2**15, 2**15)
_DEPTHS: Final = range(2**15)


@dataclass(frozen=True, slots=True)
class Noted:
    """A bot may return this in place of an action. The other fields are those of the hall's `MoveNote`."""

    action: Any
    _: KW_ONLY
    score: float | None = None
    mate: int | None = None
    depth: int | None = None

    def note(self) -> dict[str, int]:
        """As much of it as the hall takes, so that a note never costs a move."""
        note = {}
        if (mate := _whole(self.mate, _MATES)) is not None:
            note["mate"] = mate
        elif (score := _whole(self.score, _SCORES)) is not None:
            note["score"] = score
        if (depth := _whole(self.depth, _DEPTHS)) is not None:
            note["depth"] = depth
        return note


def action_of(answer: Any) -> Any:
    return answer.action if isinstance(answer, Noted) else answer


def _whole(number: Any, allowed: range) -> int | None:
    if number is not None and type(number) is not int:
        with suppress(TypeError, ValueError, OverflowError):
            number = None if isinstance(number, bool) else int(round(number, 0))
    return number if type(number) is int and number in allowed else None
