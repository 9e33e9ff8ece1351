"""`python -m benchmarks [NAME]...` runs the named benchmarks, or all of them.

A benchmark is a module in `benchmarks/suite` with a function `run(rig)` that prints its figures.
"""

import importlib
import pkgutil
import tempfile
from pathlib import Path

import click

from benchmarks import suite
from benchmarks.rig import Rig

NAMES = [module.name for module in pkgutil.iter_modules(suite.__path__)]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--rounds", default=3, type=click.IntRange(1), show_default=True, help="Runs to take the median of.")
@click.option("--charts", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A folder to draw in.")
@click.option(
    "--beside",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    help="The gamehall command of another installation. A benchmark of a hall or a match runs again with that one.",
)
def main(names: tuple[str, ...], rounds: int, charts: Path | None, beside: tuple[str, ...]) -> None:
    """Measure a hall on this machine."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in names or NAMES:
            benchmark = importlib.import_module(f"{suite.__name__}.{name}")
            click.secho(f"\n{name}: {benchmark.__doc__}", bold=True)
            benchmark.run(Rig(Path(scratch), rounds, charts))
            for command in beside:
                click.secho(f"{name}, with {command}", bold=True)
                benchmark.run(Rig(Path(scratch), rounds, gamehall=[command]))


if __name__ == "__main__":
    main()
