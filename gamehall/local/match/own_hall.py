"""Plays a match on this machine: in a hall of its own, with the runner in this process."""

from pathlib import Path

import uvloop

from gamehall.local import own_clients
from gamehall.local.match.beside import beside
from gamehall.local.match.bookmark import Bookmark
from gamehall.local.match.folders import wait_until_free
from gamehall.local.match.plan import Plan
from gamehall.local.reservations import LOOPBACK
from gamehall.local.special_settings import special_settings
from gamehall.local.supervisor import Supervisor, open_hall
from gamehall.options.api import read_token
from gamehall.options.sandbox import Launching
from gamehall.options.settings import one_game
from gamehall_bus.config.settings import Settings
from gamehall_bus.keys import ensure_secret, secret_path
from gamehall_clients.programs.launchers.launcher import Launcher


def play_here(plan: Plan, bookmark: Bookmark, folder: Path, launching: Launching) -> int:
    """Gives the exit status."""
    game, has_house = plan.spec.game, any(player.house for player in plan.players)
    values = {
        "host": LOOPBACK,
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
    with (
        special_settings(values, private_ports=own_clients.PORTS) as settings,
        open_hall(settings, wait=False) as supervisor,
        launching.launcher(secret=[folder.absolute()]) as launcher,
    ):
        return supervisor.run(_play(plan, bookmark, settings, supervisor, launcher), uvloop.new_event_loop)


async def _play(plan: Plan, bookmark: Bookmark, settings: Settings, supervisor: Supervisor, launcher: Launcher) -> int:
    # Imported while the hall starts.
    from gamehall.local.match.session import Session
    from gamehall_clients.match.local_runner import LocalRunner

    ports = settings.open_ports()
    players = [player.local for player in plan.players]
    async with LocalRunner(players, plan.concurrency, launcher, record=settings.data_dir) as runner:
        plan.check_playable(runner.option_limits)
        await supervisor.ready()
        session = await Session.begin(own_clients.admin_api(settings), plan, bookmark)
        token = read_token(settings.runner_token_path, "runner's")
        running = runner.run(LOOPBACK, ports["web"], ports["json_lines"], token, session.number)
        return await beside(session.play(), running)
