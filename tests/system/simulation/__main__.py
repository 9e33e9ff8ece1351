"""`make simulate`: many seeds on every core, or one seed with its log."""

import gc
import logging
import os
import sys
import traceback
from multiprocessing import Pool

import click

from tests.system.simulation.scenario import simulate


def prepare():
    logging.disable()
    # Each world is one big cycle, so it is collected once, when it is over.
    gc.disable()
    gc.freeze()


def attempt(seed):
    try:
        return len(simulate(seed).results), ""
    except Exception:
        return 0, traceback.format_exc(limit=-2)
    finally:
        gc.collect()


@click.command()
@click.option("--seeds", default=10_000, help="How many seeds to run.")
@click.option("--first", default=0, help="The first of them.")
@click.option("--seed", type=int, help="Replay this seed alone, with the nodes' log.")
def main(seeds, first, seed):
    if seed is not None:
        logging.basicConfig(level=logging.INFO, format="%(message)s")
        click.echo(f"{len(simulate(seed).results)} games ended, and every promise held")
        return
    games = failures = 0
    with Pool(cores := os.cpu_count(), prepare) as pool:
        outcomes = pool.imap_unordered(attempt, range(first, first + seeds))
        with click.progressbar(outcomes, seeds, f"On {cores} cores", show_pos=True, file=sys.stderr) as progress:
            for ended, failure in progress:
                games += ended
                failures += bool(failure)
                click.echo(failure, nl=bool(failure))
    click.echo(f"{seeds} seeds, {games} games ended, {failures} seeds failed")
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
