"""`gamehall match`."""

import os
import shlex
import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Final

import click

from gamehall.local.match.folders import MATCHES, claim_folder
from gamehall.local.match.own_hall import own_hall, play_here
from gamehall.local.match.plan import Plan
from gamehall.local.match.planning import Request, planned
from gamehall.local.own_site import OwnSite
from gamehall.options.api import admin_access, token_file_option
from gamehall.options.flags import flags_given, is_given
from gamehall.options.hall import Hall, host_option, names_a_hall, port_option, takes_hall
from gamehall.options.match import games_option, takes_adjudication, takes_limits, takes_openings, takes_test
from gamehall.options.sandbox import takes_sandbox
from gamehall.options.site import SITE_PARAMETERS, site_settings, takes_site
from gamehall.stopping import run_until_stopped
from gamehall_bus.config.settings import Settings
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api
from gamehall_proto.errors import ExplainedError
from gamehall_proto.escapes import escaped
from gamehall_proto.match.terms import MAX_CONCURRENCY, MAX_PLAYERS

_FASTCHESS_FLAGS: Final = frozenset(
    {
        "-engine",
        "-each",
        "-rounds",
        "-games",
        "-openings",
        "-sprt",
        "-pgnout",
        "-repeat",
        "-concurrency",
        "-resign",
        "-draw",
        "-maxmoves",
    }
)


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if flag := next((word for word in args if word in _FASTCHESS_FLAGS), None):
            advice = '"From fastchess" in docs/bots/match.md has a table of what to write here'
            raise click.UsageError(f"{flag} is a flag of fastchess. {advice}, such as: gamehall match ./new ./old", ctx)
        return super().parse_args(ctx, args)


@click.command(cls=_Command, context_settings={"show_default": True})
@click.argument("players", metavar="PLAYER PLAYER...", nargs=-1)
@click.option("--game", default="chess", metavar="GAME", help="Any that two can play.")
@click.option("--option", "assignments", multiple=True, metavar="KEY=VALUE", help="An option of the game.")
@click.option("--engine-option", "engine_options", multiple=True, metavar="NAME=VALUE", help="Of all engines: Hash=64.")
@click.option("--protocol", metavar="NAME", help="What commands speak.  [default: uci for chess, gtp for go, or stdio]")
@takes_limits
@takes_openings
@takes_test
@games_option
@click.option("--gauntlet", is_flag=True, help="Only the first player meets the others.")
@takes_adjudication
@click.option("--pgn", "games_file", type=Path, metavar="FILE", help="Append the games to this file. For Go it is SGF.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--concurrency",
    type=click.IntRange(1, MAX_CONCURRENCY),
    metavar="N",
    help="The most games at once.  [default: what the cores can give fairly]",
)
@click.option(
    "--fresh", is_flag=True, help="Start a new match, though this one was interrupted, or is over and would be shown."
)
@click.option(
    "--data-dir",
    type=Path,
    metavar="DIR",
    help=f"For the record. With --hall, the folder that has the admin token.  [default: one in {MATCHES}]",
)
@takes_site
@click.option("--config", type=Path, metavar="FILE", help="A TOML file of settings, of which the site's apply.")
@click.option("--set", "overrides", multiple=True, metavar="KEY=VALUE", help="A setting of the site: title=Finals.")
@takes_sandbox(default=False)
@takes_hall(host_option(), port_option("web"), from_environment=False)  # A HALL_URL for playing must send no programs.
@token_file_option
def command(
    hall: Hall,
    admin_token_file: Path | None,
    data_dir: Path | None,
    fresh: bool,
    site: OwnSite,
    config: Path | None,
    overrides: tuple[str, ...],
    **asked: Any,
) -> None:
    """Find out whether the first PLAYER is stronger, in pairs of games.

    A PLAYER is a command in quotes, a program's folder or a house player's name. Add ,KEY=VALUE for its own name,
    protocol, tc, movetime, nodes, depth or option.NAME.

    \b
        gamehall match ./new ./old --tc 10+0.1 --book openings.epd --sprt 0,5
        gamehall match 'stockfish,depth=6' 'stockfish,depth=2,option.Hash=64'

    After Ctrl-C, the same command goes on. The exit status is 0 for stronger, 3 for not stronger and 4 for undecided.
    """
    request = Request(**asked)
    if not 2 <= len(request.players) <= MAX_PLAYERS:
        raise click.UsageError(f"give 2 to {MAX_PLAYERS} players, each as one argument")
    try:
        if names_a_hall():
            if given := flags_given(*SITE_PARAMETERS, "config", "overrides"):
                other = "--hall, --host and --port name another hall to play in"
                raise click.UsageError(f"{given[0]} is for the site of the match's own hall, but {other}")
            token_folder = data_dir or Path(os.environ.get("GAMEHALL_DATA_DIR") or Settings().data_dir)
            with admin_access(hall, admin_token_file, token_folder) as api:
                status = _in_hall(request, api, fresh)
        else:
            status = _here(request, data_dir, fresh, site, site_settings(config, overrides))
    except ClientError as error:
        if is_given("port") and not is_given("host"):
            error.add_note("--port names a running hall to play in. For the port of the match's site, give --web-port.")
        raise
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    raise SystemExit(status)


def _here(request: Request, data_dir: Path | None, afresh: bool, site: OwnSite, of_site: dict[str, Any]) -> int:
    if given := flags_given("admin_token_file", "tls", "tls_ca"):
        raise click.UsageError(f"{given[0]} needs --hall")
    request.launching.check()
    site.check()
    with ExitStack() as stack:
        plan = stack.enter_context(_planned(request, own_files=[data_dir or MATCHES]))
        key = plan.key("sandbox" if request.launching.is_sandboxed else "plain")
        claim = claim_folder(data_dir, plan.names, key, plan.terms.games, afresh=afresh, to_show=site.stays_open)
        folder, bookmark = stack.enter_context(claim)
        with _saying_how_to_go_on():
            settings, supervisor = stack.enter_context(own_hall(plan, folder, site, of_site))
            status = play_here(plan, bookmark, settings, supervisor, request.launching)
        flag = f"--data-dir {shlex.quote(str(folder))}"
        click.echo(f"List the games with: gamehall games list {flag}", err=True)
        if site.stays_open:
            click.echo(f"To open the site again later, give the same command{' without --fresh' * afresh}.", err=True)
        else:
            click.echo(f"Replay them in a browser with: gamehall serve {flag}", err=True)
        site.stay_open(settings, supervisor)
    return status


def _in_hall(request: Request, api: Api, afresh: bool) -> int:
    from gamehall.local.match.session import Session  # A match that starts a hall imports this meanwhile.

    if request.launching.shared or (is_given("sandbox") and not request.launching.is_sandboxed):
        raise click.UsageError("a hall's runners have their own sandboxes, so --hall takes no --no-sandbox or --share")
    api.check_reachable()
    place = f"{api.host} port {api.port}"
    with (
        _planned(request, own_files=[MATCHES], token=api.token) as plan,
        claim_folder(None, plan.names, plan.key(place), plan.terms.games, afresh=afresh) as (_, bookmark),
        _saying_how_to_go_on(),
    ):

        async def play() -> int:
            return await (await Session.begin(api, plan, bookmark)).play()

        return run_until_stopped(play())


@contextmanager
def _planned(request: Request, own_files: Sequence[Path], token: str = "") -> Iterator[Plan]:
    """What is found before anything has been started is a mistake in the command."""
    with ExitStack() as stack:
        try:
            plan = stack.enter_context(planned(request, own_files, token))
        except ExplainedError as error:
            raise click.UsageError("\n".join(map(escaped, (str(error), *getattr(error, "__notes__", ()))))) from None
        yield plan


@contextmanager
def _saying_how_to_go_on() -> Iterator[None]:
    try:
        yield
    except (SystemExit, KeyboardInterrupt):
        command = "the same command" + " without --fresh" * is_given("fresh")
        click.echo(f"Interrupted. To go on with the match, give {command}.", err=True)
        raise
