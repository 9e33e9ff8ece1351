"""Reads the `corral_wire` settings for a client, which needs none of the hall's other settings."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from pydantic import ValidationError

from gamehall_proto.corral import Dialect
from gamehall_proto.validation import explain

_SECTION = "corral_wire."
_VARIABLE_PREFIX = "GAMEHALL_CORRAL_WIRE__"


def read_dialect(assignments: Iterable[str], environment: Mapping[str, str]) -> Dialect:
    """The dialect that `KEY=VALUE` texts and, below them, variables describe. Raises a one-line `ValueError`."""
    values = {
        name.upper().removeprefix(_VARIABLE_PREFIX).lower(): value.strip()
        for name, value in environment.items()
        if name.upper().startswith(_VARIABLE_PREFIX)
    }
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise ValueError(f"a setting is KEY=VALUE, such as move_tag=7, not {assignment!r}")
        values[key.strip().lower().removeprefix(_SECTION)] = value.strip()
    for key in values:
        if key not in Dialect.model_fields:
            [nearest] = get_close_matches(key, list(Dialect.model_fields), n=1, cutoff=0)
            raise ValueError(f"unknown setting {key!r}: did you mean {nearest}?")
    try:
        return Dialect.model_validate(values)
    except ValidationError as error:
        raise ValueError(explain(error)) from None
