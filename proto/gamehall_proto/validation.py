"""Turns pydantic's `ValidationError` into one line for the person who gave the value."""

from collections.abc import Callable, Sequence
from typing import Final

from pydantic import ValidationError

from gamehall_proto.escapes import escaped

_MAX_KEY_CHARS: Final = 40
_MAX_REASON_CHARS: Final = 400


def explain(error: ValidationError, place: Callable[[Sequence[str]], str] = ".".join) -> str:
    """The first fault as `PLACE: REASON`, or the reason alone if it has no place.

    `place` names a fault by the keys that lead to it, which are none for a fault of the whole model. Faults that it
    gives the same name, such as the arms of a union, are joined by "or". Keys and reasons can quote a user, so they
    are cut short and escaped.
    """
    faults = [
        (place([str(key)[:_MAX_KEY_CHARS] for key in fault["loc"]]), fault["msg"].removeprefix("Value error, "))
        for fault in error.errors(include_url=False)
    ]
    where = faults[0][0]
    first, *others = dict.fromkeys(reason for name, reason in faults if name == where)
    reason = ", or ".join([first, *(other[:1].lower() + other[1:] for other in others)])[:_MAX_REASON_CHARS]
    return escaped(f"{where}: {reason}" if where else reason)


def as_flag(keys: Sequence[str]) -> str:
    """A `place` for a model whose fields are a command's flags: `think_ms` is `--think-ms`."""
    return f"--{keys[0].replace('_', '-')}" if keys else ""
