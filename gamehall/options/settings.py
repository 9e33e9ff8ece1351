"""How a command gets its `Settings`: from its user, or ready-made from the process that started it."""

import os
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click
from pydantic import BaseModel

from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_games.catalog import find_game, game_names, is_in_family, load_game
from gamehall_games.contract import GameFault
from gamehall_games.game import Options
from gamehall_proto.errors import not_hosted

# Not the command line, which every user of the machine can read.
_RESOLVED = "HALL_RESOLVED_SETTINGS"

_Command = Callable[..., None]


def takes_settings(*flags: str) -> Callable[[_Command], _Command]:
    """Give a command `--config`, `--set` and a flag for each named setting, and pass it the result as `settings`."""

    def decorate(command: _Command) -> _Command:
        @click.option("--config", type=Path, metavar="FILE", help="A TOML file of settings.")
        @click.option("--set", "overrides", multiple=True, metavar="KEY=VALUE", help="One setting: corral.size=30.")
        @wraps(command)
        def with_settings(config: Path | None, overrides: tuple[str, ...], **arguments: Any) -> None:
            flagged = [f"{flag}={value}" for flag in flags if (value := arguments.pop(flag)) is not None]
            command(settings=_resolve(config, [*overrides, *flagged]), **arguments)

        for flag in reversed(flags):
            field = Settings.model_fields[flag]
            metavar = "N" if field.annotation is int else flag.upper()
            description = f"{field.description}." + (f"  [default: {field.default}]" if field.default != "" else "")
            click.option(f"--{flag.replace('_', '-')}", metavar=metavar, help=description)(with_settings)
        return with_settings

    return decorate


def child_environment(settings: Settings) -> dict[str, str]:
    """The environment variables that give a child process exactly these settings."""
    return {_RESOLVED: settings.model_dump_json()}


def installed_games() -> dict[str, Callable[[], type[BaseModel]]]:
    def options_type(name: str) -> type[BaseModel]:
        try:
            return load_game(name).options_type
        except GameFault as fault:
            click.echo(f"The game {name} is left out: {fault}", err=True)
            return Options

    return {name: partial(options_type, name) for name in game_names()}


def read_settings(config: Path | None, assignments: list[str]) -> Settings:
    """Raises `StartupError` for anything wrong, such as an extra game that cannot be hosted."""
    from gamehall_bus.config.loading import load_settings  # Slow to import, and no child needs it.

    try:
        settings = load_settings(installed_games(), config, assignments, _family_options)
        return _with_games_found(settings)
    except GameFault as fault:
        raise StartupError(str(fault)) from None


def hosting_only(settings: Settings, game: str) -> Settings:
    """The settings of a hall for this game alone. Raises `StartupError` if there is no such game."""
    try:
        game = find_game(game)
    except GameFault as fault:
        raise StartupError(str(fault)) from None
    lobby = settings.lobby.model_copy(update={"default_game": game})
    return settings.model_copy(update={**one_game(game), "lobby": lobby})


def one_game(game: str) -> dict[str, list[str]]:
    """The values of the settings with which a hall hosts this game and no other."""
    return {"hosted_games": [game], "extra_games": [game] if is_in_family(game) else []}


def _with_games_found(settings: Settings) -> Settings:
    """Spell each game as the hall does. Every hosted game of a family is then among the extra games."""
    extra = list(dict.fromkeys(map(find_game, settings.extra_games)))
    if not settings.hosted_games:
        extra = list(filter(is_in_family, extra))
        return settings if extra == settings.extra_games else settings.model_copy(update={"extra_games": extra})
    try:
        hosted = {name: load_game(name) for name in (*map(find_game, settings.hosted_games), *extra)}
    except GameFault as fault:
        raise StartupError(f"wrong setting hosted_games: {fault}") from None
    lobby = settings.lobby
    if lobby.default_game not in hosted:
        if "default_game" in lobby.model_fields_set:
            raise StartupError(f"wrong setting lobby.default_game: {not_hosted(lobby.default_game, hosted)}")
        # The text protocol, whose commands may name no game, cannot play in real time.
        lobby = lobby.model_copy(update={"default_game": min(hosted, key=lambda name: bool(hosted[name].tick_ms))})
    found = {"hosted_games": list(hosted), "extra_games": list(filter(is_in_family, hosted)), "lobby": lobby}
    return settings.model_copy(update=found)


def _family_options(name: str) -> type[BaseModel] | None:
    return load_game(name).options_type if is_in_family(name) else None


def _resolve(config: Path | None, assignments: list[str]) -> Settings:
    if resolved := os.environ.get(_RESOLVED):
        return Settings.model_validate_json(resolved)
    return read_settings(config, assignments)
