"""`make simulate`: many seeds on every core, or one seed with its log."""

import logging
import traceback
from concurrent.futures import ProcessPoolExecutor

import click

from tests.simulation.scenario import simulate


def attempt(seed):
    logging.disable()
    try:
        return len(simulate(seed).results), ""
    except Exception:
        return 0, traceback.format_exc(limit=-2)


@click.command()
@click.option("--seeds", default=10_000, help="Run the seeds below this.")
@click.option("--seed", type=int, help="Replay this seed alone, with the nodes' log.")
def main(seeds, seed):
    if seed is not None:
        logging.basicConfig(level=logging.INFO, format="%(message)s")
        click.echo(f"{len(simulate(seed).results)} games ended, and every promise held")
        return
    games = failures = 0
    with ProcessPoolExecutor() as pool:
        for ended, failure in pool.map(attempt, range(seeds), chunksize=10):
            games += ended
            failures += bool(failure)
            click.echo(failure, nl=bool(failure))
    click.echo(f"{seeds} seeds, {games} games ended, {failures} seeds failed")
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
