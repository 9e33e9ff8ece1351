"""The `gamehall` command. A subcommand is imported when it is called, so a process loads only what its role uses."""

import gc
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from gamehall_proto.errors import ExplainedError
from gamehall_proto.escapes import escaped

_COMMANDS = (
    "serve",
    "play",
    "srvr",
    "clnt",
    "chess",
    "bot",
    "engine",
    "connect",
    "connections",
    "practice",
    "go-admin",
    "load",
    "tournament",
    "tables",
    "players",
    "status",
    "games",
    "ratings",
    "check-game",
    "admin-token",
    "backup",
    "restore",
    "drain",
    "matchmaker",
    "referee",
    "gateway",
    "house",
    "supervise",
    "gateway-worker",
    "web-worker",
)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        gc.disable()  # A tenth of an import's time would go into looking for garbage.
        try:
            command: click.Command = import_module(f"gamehall.commands.{cmd_name.replace('-', '_')}").command
        finally:
            gc.enable()
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ExplainedError as error:
            # It may quote a file, a server or an engine.
            raise click.ClickException(escaped(str(error))) from None


@click.group(cls=_LazyGroup)
@click.version_option(package_name="gamehall")
def main() -> None:
    """A game server for bots and people. Start with `gamehall serve`."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Names come in any script, whatever the local encoding.
