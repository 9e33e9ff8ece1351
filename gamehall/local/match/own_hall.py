"""Plays a match on this machine: in a hall of its own, with the runner in this process."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import uvloop

from gamehall.local import own_clients
from gamehall.local.match.beside import beside
from gamehall.local.match.bookmark import Bookmark
from gamehall.local.match.folders import wait_until_free
from gamehall.local.match.plan import Plan
from gamehall.local.own_site import OwnSite
from gamehall.local.reservations import LOOPBACK
from gamehall.local.supervisor import Supervisor, open_hall
from gamehall.options.api import read_token
from gamehall.options.sandbox import Launching
from gamehall.options.settings import one_game
from gamehall_bus.config.settings import Settings
from gamehall_bus.keys import ensure_secret, secret_path
from gamehall_clients.programs.launchers.launcher import Launcher


@contextmanager
def own_hall(
    plan: Plan, folder: Path, site: OwnSite, given: Mapping[str, Any]
) -> Iterator[tuple[Settings, Supervisor]]:
    """It is still starting when the block begins. `given` are the user's settings for its site."""
    game, has_house = plan.spec.game, any(player.house for player in plan.players)
    values = {
        **given,
        "data_dir": folder,
        **one_game(game),
        # A move then wakes one process of the hall, not two. A crash costs only the pairs that are under way.
        "gateway": {"own_referee": True},
        "referees": 0,
        "access": {"registered_only": True},
        "house": {"max_games": min(2 * plan.concurrency, 2000) * has_house, "max_demonstrations": 0},
        # On one machine a connection drops only because its program has ended.
        "lobby": {"resume_grace_s": 0},
    }
    wait_until_free(folder)
    ensure_secret(secret_path(Settings(data_dir=folder)))  # Or the gateway would wait for the matchmaker to make it.
    with site.settings(values, own_clients.PORTS) as settings, open_hall(settings, wait=False) as supervisor:
        yield settings, supervisor


def play_here(plan: Plan, bookmark: Bookmark, settings: Settings, supervisor: Supervisor, launching: Launching) -> int:
    """Gives the exit status. By then the result is printed and stored, and no program is left."""
    with launching.launcher(secret=[settings.data_dir.absolute()]) as launcher:
        return supervisor.run(_play(plan, bookmark, settings, supervisor, launcher), uvloop.new_event_loop)


async def _play(plan: Plan, bookmark: Bookmark, settings: Settings, supervisor: Supervisor, launcher: Launcher) -> int:
    # Imported while the hall starts.
    from gamehall.local.match.session import Session
    from gamehall_clients.match.local_runner import LocalRunner

    players = [player.local for player in plan.players]
    async with LocalRunner(players, plan.concurrency, launcher, record=settings.data_dir) as runner:
        plan.check_playable(runner.option_limits)
        await supervisor.ready()
        session = await Session.begin(api := own_clients.admin_api(settings), plan, bookmark, settings)
        token = read_token(settings.runner_token_path, "runner's")
        json_lines = LOOPBACK, settings.open_ports()["json_lines"]
        running = runner.run((api.host, api.port), json_lines, token, session.number)
        return await beside(session.play(), running)
