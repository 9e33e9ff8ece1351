"""`python -m benchmarks [NAME]...` runs the named benchmarks, or all of them.

A benchmark is a module in `benchmarks/suite` with a function `run(rig)` that prints its figures.
"""

import importlib
import pkgutil
import tempfile
import traceback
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
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in names or NAMES:
            benchmark = importlib.import_module(f"{suite.__name__}.{name}")
            rigs = {f"{name}: {benchmark.__doc__}": Rig(Path(scratch), rounds, charts)}
            rigs |= {f"{name}, with {each}": Rig(Path(scratch), rounds, gamehall=[each]) for each in beside}
            for title, rig in rigs.items():
                click.secho(f"\n{title}", bold=True)
                try:
                    benchmark.run(rig)
                except Exception:  # The rest may take hours, with nobody there to start them again.
                    traceback.print_exc()
                    failed.append(name)
    if failed:
        raise click.ClickException(f"these benchmarks failed: {', '.join(dict.fromkeys(failed))}")


if __name__ == "__main__":
    main()
