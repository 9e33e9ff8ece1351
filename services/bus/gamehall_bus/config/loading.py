"""Reads `Settings` from a TOML file, `GAMEHALL_…` variables and `key=value` assignments, in rising priority.

A section named after an installed game holds that game's options, and lands in `Settings.games`. The name of a
family's game has a dot, so its section is inside one that is named after the family.
"""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import reduce
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError, create_model
from pydantic.fields import FieldInfo
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import from_json
from pydantic_settings import BaseSettings, EnvSettingsSource, InitSettingsSource, SettingsConfigDict

from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_bus.process import health
from gamehall_proto.validation import explain

_PREFIX = "GAMEHALL_"
_NOT_SETTINGS = {health.VARIABLE, health.ALIVE_VARIABLE}
_PROSE = ("title", "welcome")
"""These are text even if they look like JSON, as `[2027]` does."""
_MAX_QUOTED_CHARS = 120
_MAX_FILE_BYTES = 1 << 20
_MAX_DEPTH = 32
_MAX_DIGITS = 100
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
"""No path can hold a NUL, and a surrogate stands for a byte of an argument or a variable that was not UTF-8."""

Games = Mapping[str, Callable[[], type[BaseModel]]]
"""For each installed game, a function that imports it and gives the type of its options."""
FamilyGames = Callable[[str], type[BaseModel] | None]
"""Gives the type of the options of FAMILY.NAME, or `None` if there is no such family."""

_Tree = dict[str, Any]


def load_settings(
    games: Games, file: Path | None = None, assignments: Iterable[str] = (), family_games: FamilyGames = lambda _: None
) -> Settings:
    """Imports only the games that are mentioned. Raises `StartupError` for anything wrong."""
    filed = _tree(_leaves(_read(file))) if file else {}
    assigned = _tree(map(_parse_assignment, assignments))
    mentioned = [key for key, _ in (*_leaves(filed), *_leaves(assigned))] + _keys_in_environment()
    sections = {key.partition(".")[0] for key in mentioned}
    options = {name: options_type() for name, options_type in games.items() if name in sections}
    inner_sections = sorted({key.rpartition(".")[0] for key in mentioned if key.count(".") == 2})
    options |= {name: found for name in inner_sections if (found := family_games(name))}
    model = _with_sections(options)
    known = dict(_fields(model))
    for key in mentioned:
        if key not in known:
            raise StartupError(_explain_unknown(key, games, known))

    try:
        loaded = _merge(model, filed, assigned)
    except ValidationError as error:
        raise StartupError(_explain_invalid(error, known)) from None
    values = loaded.model_dump(mode="json", exclude_unset=True)
    game_options = {name: reduce(lambda tree, key: tree.get(key, {}), name.split("."), values) for name in options}
    return Settings(**{key: values[key] for key in values if key in Settings.model_fields}, games=game_options)


def setting_fields(games: Games) -> dict[str, FieldInfo]:
    """Every setting by its dotted key, with the options that each game offers."""
    fields = _fields(_with_sections({name: options_type() for name, options_type in games.items()}))
    return {key: field for key, field in fields if SkipJsonSchema not in map(type, field.metadata)}


class _Sources(Settings, BaseSettings):
    model_config = SettingsConfigDict(extra="forbid")


class _Environment(EnvSettingsSource):
    def decode_complex_value(self, field_name: str, field: FieldInfo, value: Any) -> Any:
        return _parse_value(value)


def _with_sections(options: Mapping[str, type[BaseModel]]) -> type[BaseSettings]:
    return create_model("Sources", __base__=_Sources, **_sections(options))


def _sections(options: Mapping[str, type[BaseModel]]) -> dict[str, Any]:
    models = {name: model for name, model in options.items() if "." not in name}
    for family in {name.partition(".")[0] for name in options if "." in name}:
        members = {name.partition(".")[2]: model for name, model in options.items() if name.startswith(f"{family}.")}
        models[family] = create_model(family, **_sections(members))
    return {name: (model, Field(default_factory=model)) for name, model in models.items()}


def _merge(model: type[BaseSettings], filed: _Tree, assigned: _Tree) -> BaseSettings:
    environment = _Environment(model, env_prefix=_PREFIX, env_nested_delimiter="__", env_ignore_empty=True)
    sources = (InitSettingsSource(model, assigned), environment, InitSettingsSource(model, filed))

    class Merged(model):  # type: ignore[valid-type, misc]
        @classmethod
        def settings_customise_sources(cls, *_: Any, **__: Any) -> tuple[Any, ...]:
            return sources

    return Merged()


def _fields(model: type[BaseModel], prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from _fields(field.annotation, f"{prefix}{name}.")
        elif prefix + name != "games":
            yield prefix + name, field


def _read(file: Path) -> _Tree:
    try:
        with file.open("rb") as stream:
            content = stream.read(_MAX_FILE_BYTES + 1)
        if len(content) > _MAX_FILE_BYTES:
            raise StartupError(f"{file} is larger than {_MAX_FILE_BYTES} bytes, so it is no settings file")
        tree = tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise StartupError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise StartupError(f"{file} is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise StartupError(f"{file} is not valid TOML: {error}") from None
    _check_bounds(tree)
    return tree


def _parse_assignment(assignment: str) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not (key and equals):
        raise StartupError(f"a setting is written KEY=VALUE, not {assignment!r}")
    return key, text if key.lower() in _PROSE else _parse_value(text)


def _parse_value(text: str) -> Any:
    """A list or a table is written in JSON. Anything else stays text, for the setting's own type to read."""
    try:
        return from_json(text.encode()) if text.startswith(("[", "{")) else text
    except ValueError:  # An IPv6 address starts with a bracket too.
        return text


def _check_bounds(tree: _Tree) -> None:
    """Refuse what could be neither handed to a child process nor quoted in an error."""

    def check(key: str, value: Any, depth: int) -> None:
        if depth > _MAX_DEPTH:
            raise StartupError(f"wrong setting {key[:80]}: it is nested more than {_MAX_DEPTH} deep")
        if isinstance(value, int) and abs(value) >= 10**_MAX_DIGITS:
            raise StartupError(f"wrong setting {key}: a number has at most {_MAX_DIGITS} digits")
        if isinstance(value, str) and _NOT_TEXT.search(value):
            raise StartupError(f"wrong setting {key}: it is not UTF-8 text")
        for name, part in value.items() if isinstance(value, dict) else ():
            check(f"{key}.{name}", part, depth + 1)
        for part in value if isinstance(value, list) else ():
            check(key, part, depth + 1)

    for key, value in tree.items():
        check(key, value, 0)


def _keys_in_environment() -> list[str]:
    variables = {
        name.removeprefix(_PREFIX).lower().replace("__", "."): _parse_value(value)
        for name, value in os.environ.items()
        if value and name.startswith(_PREFIX) and name not in _NOT_SETTINGS
    }
    _check_bounds(variables)
    return list(variables)


def _leaves(tree: _Tree, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in tree.items():
        if isinstance(value, dict) and prefix + name != "first_tournament":  # Its keys are not settings.
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _tree(leaves: Iterable[tuple[str, Any]]) -> _Tree:
    """Nest dotted keys, forgiving letter case and `-` for `_`. The last value of a key wins."""
    tree: _Tree = {}
    for key, value in leaves:
        *sections, name = key.lower().replace("-", "_").split(".")
        branch = tree
        for section in sections:
            branch = branch.setdefault(section, {})
            if not isinstance(branch, dict):
                raise StartupError(f"{section!r} is given both a value and settings of its own")
        branch[name] = value
    _check_bounds(tree)
    return tree


def _explain_unknown(key: str, games: Games, loaded: Iterable[str]) -> str:
    section = key.rpartition(".")[0]
    keys = [each for each in loaded if "." in section and each.startswith(f"{section}.")] or list(setting_fields(games))
    misplaced = [known for known in keys if known.rpartition(".")[2] == key.rpartition(".")[2]]
    [nearest] = get_close_matches(key, misplaced or keys, n=1, cutoff=0)
    return f"unknown setting {key!r}; did you mean {nearest!r}?"


def _explain_invalid(error: ValidationError, known: Iterable[str]) -> str:
    given = repr(error.errors()[0]["input"])
    if len(given) > _MAX_QUOTED_CHARS:
        given = f"{given[:_MAX_QUOTED_CHARS]}..."

    def setting_at(keys: Sequence[str]) -> str:
        """The keys can go on past the setting, into the arms of a union or the items of a list."""
        path = ".".join(keys)
        return next((f"{key}={given}" for key in known if f"{path}.".startswith(f"{key}.")), path)

    return f"wrong setting {explain(error, setting_at)}"
