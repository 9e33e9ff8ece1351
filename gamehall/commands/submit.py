"""`gamehall submit`."""

from functools import partial
from pathlib import Path
from urllib.parse import quote

import click

from gamehall.options.hall import Hall, host_option, port_option, takes_hall
from gamehall_clients.sdk.api import Api, TokenRefused
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.sdk.site import Site
from gamehall_clients.submitting import words
from gamehall_clients.submitting.asking import patiently
from gamehall_clients.submitting.following import Following
from gamehall_clients.submitting.packing import pack_program
from gamehall_clients.submitting.sending import choose, send
from gamehall_proto.arena.views import ArenaSummary
from gamehall_proto.escapes import escaped
from gamehall_proto.names import check_name, split_token

_NUMBER = click.IntRange(1)


@click.command(context_settings={"show_default": True})
@click.argument("path", metavar="[FOLDER|FILE|ZIP]", required=False, type=Path)
@click.option("--arena", required=True, type=_NUMBER, metavar="N", help="The arena's number.")
@click.option("--name", required=True, help="Your name in the arena.")
@click.option("--token", default="", envvar="HALL_TOKEN", show_envvar=True, help="The token of that name.")
@click.option("--version", type=_NUMBER, metavar="N", help="Submit nothing, and go back to this earlier version.")
@click.option("--follow", is_flag=True, help="Also wait for its games, and say whether it is stronger.")
@click.option("--no-wait", is_flag=True, help="End as soon as the hall has the files.")
@takes_hall(host_option(envvar="HALL_HOST"), port_option("web"))
def command(
    hall: Hall, path: Path | None, arena: int, name: str, token: str, version: int | None, follow: bool, no_wait: bool
) -> None:
    """Hand a program in to an arena, and follow its build and its trial."""
    if (path is None) == (version is None):
        raise click.UsageError("give either a program to submit, or --version to go back to an earlier one")
    if follow and no_wait:
        raise click.UsageError("give either --follow or --no-wait")
    name, in_name = split_token(name)
    check_name(name)
    if not (token := token.strip() or in_name):
        raise ClientError(f"give the token of {name}, in HALL_TOKEN or with --token")
    host, port, tls = hall.address("web")
    api = Api(host, port, quote(token, errors="replace"), tls)
    site = Site("https" if tls else "http", host, port)
    api.check_reachable()
    try:
        if path:
            version = _submit(api, arena, name, path, token)
        elif version:
            choose(api, arena, name, version, _tell)
            _tell(f"Version {version} stands again.")
    except TokenRefused as error:
        raise TokenRefused(f"{error}; check --name, and HALL_TOKEN or --token") from None
    try:
        if version and (follow or (path and not no_wait)):
            _follow(Following(api, arena, name, version, _tell), follow, f"{site}/arenas/{arena}")
    except KeyboardInterrupt:
        _tell(f"The hall has version {version}, and goes on without this command.")
        raise
    finally:
        _tell(f"Your page: {site}/arenas/{arena}/entrant?name={quote(name, safe='')}")


def _submit(api: Api, arena: int, name: str, path: Path, token: str) -> int:
    game = patiently(api, partial(api.get, f"/api/arenas/{arena}"), ArenaSummary, _tell).game
    packed = pack_program(path, game, token)
    _tell(*([packed.left_out] if packed.left_out else []))
    sent = send(api, arena, name, packed.archive, _tell)
    if sent.is_new:
        _tell(f"Submitted version {sent.version}.")
    else:
        _tell(f"These are the files of version {sent.version}, so that one counts, and there is no new version.")
    return sent.version


def _follow(following: Following, until_rated: bool, arena_page: str) -> None:
    following.wait_for_verdict()
    if following.version.status == "failed":
        _tell(*words.log_lines(following.own_words()))
        raise ClientError(words.failure(following.version, following.report))
    _tell(f"Version {following.version.version} is accepted{', and stands' if following.stands else ''}.")
    following.wait_for_checks()
    _tell(*words.check_lines(following.version, following.report))
    if until_rated:
        following.wait_for_games()
        _tell(*([] if following.stands else ["It no longer stands, so it gets no more games."]))
        _tell(*words.rating_lines(following.version, following.report))
    _tell(*words.failure_lines(following.version, following.report, arena_page))


def _tell(*lines: str) -> None:
    for line in lines:
        click.echo(escaped(line))
