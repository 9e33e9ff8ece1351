"""Reading flags: whether one was given, and those of the form KEY=VALUE."""

from typing import Any

import click
from click.core import ParameterSource
from pydantic_core import from_json, to_json

from gamehall_clients import ClientError


def is_given(parameter: str) -> bool:
    """Whether the running command's parameter is on its command line."""
    return click.get_current_context().get_parameter_source(parameter) is ParameterSource.COMMANDLINE


def flags_given(*parameters: str) -> list[str]:
    """Those of them that are on the command line, as its help names them."""
    given = [each for each in click.get_current_context().command.params if each.name in filter(is_given, parameters)]
    return [each.opts[0] if isinstance(each, click.Option) else each.human_readable_name for each in given]


def game_options(assignments: tuple[str, ...]) -> dict[str, Any]:
    return {key: _value(text) for key, text in split_assignments("--option", assignments).items()}


def split_assignments(flag: str, assignments: tuple[str, ...]) -> dict[str, str]:
    values = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise ClientError(f"{flag} {assignment}: write KEY=VALUE")
        values[key.strip()] = text.strip()
    return values


def _value(text: str) -> Any:
    """What JSON cannot carry, such as 1e999, stays text, for the game to refuse by name."""
    try:
        return from_json(to_json(from_json(text.encode())), allow_inf_nan=False)
    except ValueError:
        return text
