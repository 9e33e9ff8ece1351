"""`make chaos`: a hall under load suffers one random fault after another."""

import math
import secrets
import tempfile
from pathlib import Path
from random import Random

import click

from benchmarks.faults import Fault, Saboteur, busy_hall, name_of
from benchmarks.rig import Rig
from gamehall_clients.dial import ClientError
from gamehall_clients.load.background import BackgroundLoad

HARMLESS: tuple[Fault, ...] = (
    Saboteur.kill_referee,
    Saboteur.kill_all_referees,
    Saboteur.freeze_referee,
    Saboteur.drain_referee,
    Saboteur.kill_matchmaker,
    Saboteur.kill_matchmaker_and_referee,
)
FAULTS = (*HARMLESS, Saboteur.kill_gateway_worker)
GATEWAY_TOLL = {"dropped", "early_win"}
"""The errors that a dead gateway causes: for its own players, and for their opponents."""


@click.command()
@click.option("--duration-s", default=300, type=click.IntRange(1), show_default=True, help="No fault begins later.")
@click.option("--bots", default=2000, type=click.IntRange(20, 100_000), show_default=True)
@click.option("--seed", type=int, help="Repeats the order of an earlier run's faults.")
def main(duration_s: int, bots: int, seed: int | None) -> None:
    """Exits with status 1 if a fault costs any game but those of a killed gateway worker."""
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    click.echo(f"seed {seed}")
    rng = Random(seed)
    try:
        with tempfile.TemporaryDirectory() as scratch, busy_hall(Rig(Path(scratch), 1), bots, rng) as (saboteur, load):
            survived_all = _torment(saboteur, load, rng, duration_s)
    except ClientError as error:
        raise click.ClickException(str(error)) from error
    raise SystemExit(not survived_all)


def _torment(saboteur: Saboteur, load: BackgroundLoad, rng: Random, duration_s: int) -> bool:
    summary = load.count()
    deck: list[Fault] = []
    faults = survived = lost = lost_with_gateways = 0
    while not faults or summary.elapsed_s < duration_s:
        deck = deck or rng.sample(FAULTS, len(FAULTS))  # Every kind comes up before any repeats.
        fault, before = deck.pop(), summary
        fault(saboteur)
        summary = load.resumed()
        errors = {cause: new for cause, total in summary.errors.items() if (new := total - before.errors.get(cause, 0))}
        toll = 0 if fault in HARMLESS else sum(errors.get(cause, 0) for cause in GATEWAY_TOLL)
        harm = sum(errors.values()) - toll
        faults += 1
        survived += not harm
        # A lost game is an error for each of its two bots.
        lost += math.ceil(harm / 2)
        lost_with_gateways += math.ceil(toll / 2)
        click.echo(f"{before.elapsed_s:4.0f} s  {name_of(fault)}: {errors or 'no errors'}")
    click.echo(f"faults survived: {survived} of {faults}")
    click.echo(f"games played:    {summary.games:,}")
    click.echo(f"games lost:      {lost:,}, besides {lost_with_gateways:,} with a player on a killed gateway worker")
    click.echo(f"longest pause:   {summary.longest_pause_ms / 1000:.2f} s")
    if lost:
        click.echo(f"examples:        {summary.error_examples}")
    return survived == faults


if __name__ == "__main__":
    main()
