"""`gamehall tournament run`."""

import json
import shlex
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from random import Random
from typing import Any

import click

from gamehall.local import own_clients
from gamehall.local.own_site import OwnSite
from gamehall.local.supervisor import Supervisor, open_hall
from gamehall.local.tournament_run.competition import Competition
from gamehall.local.tournament_run.entrants import OUTPUT_FOLDER
from gamehall.local.tournament_run.plan import Plan, claim_folder, copies_folder, first_free_folder
from gamehall.local.tournament_run.progress import showing_progress
from gamehall.local.tournament_run.protocol_check import check_protocols
from gamehall.local.tournament_run.seating import shortages
from gamehall.options.roster import name_column_option, people_in, public_names_option
from gamehall.options.sandbox import Launching, takes_sandbox
from gamehall.options.settings import hosting_only, takes_settings
from gamehall.options.site import takes_site
from gamehall.options.tournament import takes_spec
from gamehall_bus.config.settings import Settings
from gamehall_clients import ClientError
from gamehall_clients.players.catalog import house_name, strategies_of
from gamehall_clients.programs.cores import fair_concurrency
from gamehall_clients.programs.from_roster import programs_in
from gamehall_clients.programs.stdio.bridge import START_UP_S
from gamehall_competitions import spec as specs
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_proto.names import key_of
from gamehall_proto.tournament import MAX_ENTRANTS, Spec


@click.command("run", context_settings={"show_default": True})
@click.argument("file", metavar="ROSTER", type=Path)
@name_column_option
@public_names_option
@takes_spec()
@click.option(
    "--concurrency",
    type=click.IntRange(1, MAX_ENTRANTS // 2),
    metavar="N",
    help="The most games at once.  [default: as many as give each program a core]",
)
@click.option(
    "--start-wait",
    "start_wait_s",
    type=click.FloatRange(0),
    default=60,
    metavar="SECONDS",
    help="How long the first round waits for every client to connect.",
)
@click.option(
    "--start-up",
    "start_up_s",
    type=click.FloatRange(0, 600),
    default=START_UP_S,
    metavar="SECONDS",
    help="How much of a stdio program's start-up is not on its clock.",
)
@click.option(
    "--data-dir",
    type=Path,
    metavar="DIR",
    help="A new folder for the games and the logs, or that of a run to go on with or show.  [default: tournament-N]",
)
@takes_site
@takes_sandbox(default=True)
@takes_settings()
def command(
    file: Path,
    name_column: str,
    public_names: bool,
    spec: dict[str, Any],
    concurrency: int | None,
    data_dir: Path | None,
    site: OwnSite,
    launching: Launching,
    settings: Settings,
    **waits: float,
) -> None:
    """Run each program of ROSTER in a sandbox, play the tournament in a hall of its own, and print the table.

    An entrant's program is the folder with its name, or what the columns `folder`, `command` and `protocol` say.
    """
    folder = data_dir or first_free_folder()
    secret = [path.absolute() for path in (file, folder, click.get_current_context().params["config"]) if path]
    settings = hosting_only(settings, spec["game"])
    catalog = Catalog(settings, Random())
    terms = catalog.terms(spec["game"], spec["options"])
    people = people_in(file, name_column)
    programs = programs_in(file, people, spec["game"], secret)
    check_protocols(programs, catalog, terms)
    # What the hall would refuse is found before there is a folder to clear away.
    checked = specs.read_spec({**spec, "roster": [program.name for program in programs]}, catalog.seats_of)
    specs.plan(checked, len(programs))
    _check_default_player(checked)
    if any(path.samefile(file.parent) for path in launching.shared):
        raise ClientError("--share would show the roster's whole folder to everybody; share only a part of it")
    launching.check()
    site.check()
    claim_folder(folder, checked, json.loads(terms.options))
    for shortage in shortages(programs, checked.seats, launching):
        click.echo(shortage, err=True)
    concurrency = _concurrency(concurrency, checked.seats, launching)
    plan = Plan(people, programs, checked, concurrency, launching.is_sandboxed, **waits, has_public_names=public_names)
    flag = f"--data-dir {shlex.quote(str(folder))}"
    secret += [file.absolute().parent, *(program.folder for program in programs)]
    with ExitStack() as hall:
        try:
            settings = hall.enter_context(_own_settings(plan, folder, site, settings))
            supervisor = hall.enter_context(open_hall(settings))
            _play(plan, launching, secret, settings, supervisor)
        except (ClientError, SystemExit, KeyboardInterrupt):
            click.echo(f"To go on with the tournament, give the same command with {flag}", err=True)
            raise
        click.echo(f"Get the grade sheet with: gamehall tournament export 1 {flag} --output grades.xlsx", err=True)
        click.echo(f"See the games with: gamehall games list --tournament 1 {flag}", err=True)
        again = flag + " --keep-open" * (not site.stays_open)
        click.echo(f"To open its site again later, give the same command with {again}", err=True)
        site.stay_open(settings, supervisor, "/tournaments/1/stage")


def _check_default_player(spec: Spec) -> None:
    """No other house player can join the run's own hall, so a game would wait for it for ever."""
    names = [house_name(spec.game, strategy) for strategy in strategies_of(spec.game)]
    if spec.default_player and key_of(spec.default_player) not in map(key_of, names):
        raise ClientError(f"--default-player: {spec.game} has {', '.join(names)}, but no {spec.default_player!a}")


def _concurrency(asked: int | None, seats: int, launching: Launching) -> int:
    fair = fair_concurrency(seats, launching.limits.memory_mb if launching.is_sandboxed else None)
    if asked and asked > fair:
        click.echo(
            f"This machine has room for {fair} at once, so with {asked} games programs slow each other.", err=True
        )
    return asked or min(fair, MAX_ENTRANTS // seats)


def _own_settings(plan: Plan, folder: Path, site: OwnSite, given: Settings) -> AbstractContextManager[Settings]:
    needs_house = plan.spec.has_tables or specs.rules_of(plan.spec).has_default_players
    values = given.model_dump(exclude_unset=True, exclude={"bus", "first_tournament", "record", "tls"}) | {
        "data_dir": folder,
        "access": {"registered_only": True},
        "house": {"max_games": MAX_ENTRANTS if needs_house else 0, "max_demonstrations": 0},
        # On one machine a connection drops only because its program has ended.
        "lobby": given.lobby.model_copy(update={"resume_grace_s": 0}),
    }
    return site.settings(values, [*own_clients.PORTS, *(program.hall_protocol for program in plan.programs)])


def _play(plan: Plan, launching: Launching, secret: list[Path], settings: Settings, supervisor: Supervisor) -> None:
    """When it returns, the table is printed and stored, and no program is left."""
    click.echo(f"The programs' logs are in {settings.data_dir / OUTPUT_FOLDER}", err=True)
    full_names = {person.name: person.full_name for person in plan.people}
    with (
        copies_folder(settings.data_dir) as copies,
        launching.launcher(copies, secret) as launcher,
        showing_progress(full_names) as show,
    ):
        supervisor.run(Competition(settings, plan, launcher).play(show))
