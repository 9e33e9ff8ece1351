"""`gamehall drain`."""

import math
import time
from dataclasses import replace
from typing import Any, Final

import click

from gamehall.options.api import takes_api
from gamehall.options.hall import suggested
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api, Unavailable, Unreachable
from gamehall_proto.escapes import fully_escaped

POLL_S: Final = 0.5
MIN_PATIENCE_S: Final = 5
"""How long an answer is awaited even if `--timeout` has run out."""


@click.command()
@click.option(
    "--timeout",
    "timeout_s",
    type=click.FloatRange(min=0),
    default=math.inf,
    metavar="SECONDS",
    help="Stop waiting after this long, with exit status 1. The drain goes on.",
)
@click.option("--cancel", is_flag=True, help="End a drain, so that games start again.")
@takes_api(admin=True)
def command(api: Api, timeout_s: float, cancel: bool) -> None:
    """Start no new game or job, and wait until those under way are over and stored."""
    if cancel:
        api.post("/api/drain", {"draining": False})
        click.echo("The hall starts games again.")
        return
    try:
        _drain(api, time.monotonic() + timeout_s)
    except KeyboardInterrupt:
        raise ClientError(f"interrupted. {_still_draining()}") from None
    click.echo(f"Drained: no game is live, and every result is stored. {_still_draining()}")


def _drain(api: Api, give_up_at: float) -> None:
    shown, has_begun = "", False
    while True:
        patience_s = min(api.timeout_s, max(give_up_at - time.monotonic(), MIN_PATIENCE_S))
        try:
            state = replace(api, timeout_s=patience_s).post("/api/drain", {"draining": True})
        except Unavailable as error:
            if isinstance(error, Unreachable) and not has_begun:
                raise
            progress = f"the hall: {error}"
        else:
            if state["drained"]:
                return
            progress, has_begun = _describe(state), True
        if progress != shown:
            click.echo(f"Waiting for {fully_escaped(shown := progress)}")
        if time.monotonic() >= give_up_at:
            raise ClientError(f"the time is up. {_still_draining() if has_begun else 'The drain may not have begun.'}")
        time.sleep(POLL_S)


def _still_draining() -> str:
    return f"The hall starts no game until it is restarted, or you run `{suggested('drain --cancel')}`."


def _describe(state: dict[str, Any]) -> str:
    trouble = f"; the database is out of order: {state['trouble']}" if state["trouble"] else ""
    jobs = f", runners' jobs: {state['jobs']}" if state.get("jobs") else ""
    return f"live games: {state['games']}{jobs}, results to store: {state['unstored']}{trouble}"
