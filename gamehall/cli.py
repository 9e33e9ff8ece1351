"""The `gamehall` command. A subcommand is imported when it is called, so a process loads only what its role uses."""

import gc
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from gamehall_proto.errors import ExplainedError
from gamehall_proto.escapes import escaped

_GROUPS = {
    "Players": ("play", "chess", "clnt", "games", "ratings"),
    "Bot authors": ("new-bot", "practice", "match", "submit", "bot", "engine", "rerun", "connect", "connections"),
    "Game authors": ("new-game", "check-game"),
    "Organisers": ("arena", "tournament", "players", "tables", "go-admin"),
    "Operators": ("serve", "srvr", "status", "drain", "backup", "restore", "admin-token", "runners", "load"),
    "Single roles": (
        "matchmaker",
        "referee",
        "gateway",
        "house",
        "runner",
        "supervise",
        "ports",
        "gateway-worker",
        "web-worker",
    ),
}
"""The subcommands, by who uses them. Each is the `command` of its module in `gamehall.commands`."""
_COMMANDS = [name for names in _GROUPS.values() for name in names]
_MARGINS = 6
_COMPILED_LIBRARY = "gamehall__mypyc"
"""Only the wheel of `make wheel` has it."""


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
            gc.freeze()  # Or each collection, and the last at exit, would go through all that was imported.
            gc.enable()
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        shown = {name: it for name in _COMMANDS if (it := self.get_command(ctx, name)) and not it.hidden}
        width = max(map(len, shown))
        room = formatter.width - width - _MARGINS
        for title, names in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), shown[name].get_short_help_str(room)) for name in names if name in shown]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ExplainedError as error:
            # It may quote a file, a server or an engine.
            lines = (str(error), *getattr(error, "__notes__", ()))
            raise click.ClickException("\n".join(map(escaped, lines))) from None


def _show_version(ctx: click.Context, _option: click.Parameter, asked: bool) -> None:
    if asked and not ctx.resilient_parsing:
        from importlib.metadata import version
        from importlib.util import find_spec

        build = "compiled" if find_spec(_COMPILED_LIBRARY) else "interpreted"
        click.echo(f"gamehall, version {version('gamehall')} ({build}, Python {sys.version.split()[0]})")
        ctx.exit()


@click.group(cls=_LazyGroup)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version, and whether this build is compiled.",
)
def main() -> None:
    """A game server for bots and people. Start with `gamehall serve`."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Names come in any script, whatever the local encoding.
