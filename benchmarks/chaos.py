"""`make chaos`: a hall under load suffers one random fault after another, and must then have every result on record."""

import math
import secrets
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, takewhile
from pathlib import Path
from random import Random

import click

from benchmarks.faults import LONGEST_RUN_S, SETTINGS, corral_plan, name_of, wait_for
from benchmarks.outages import SHORT_WAITS, Outages
from benchmarks.record_check import compare
from benchmarks.rig import Rig, Server
from gamehall_bus.config.settings import Settings
from gamehall_bus.spool import Spool
from gamehall_clients.load import Plan
from gamehall_clients.load.background import BackgroundLoad, background_load
from gamehall_clients.sdk.dial import ClientError
from gamehall_matchmaker.record.database import FILE_NAME

Fault = Callable[[Outages], None]

HARMLESS: tuple[Fault, ...] = (
    Outages.kill_referee,
    Outages.kill_all_referees,
    Outages.freeze_referee,
    Outages.hang_referee,
    Outages.stop_referee,
    Outages.kill_matchmaker,
    Outages.kill_matchmaker_and_referee,
    Outages.freeze_matchmaker,
    Outages.hang_matchmaker,
    Outages.stop_matchmaker,
    Outages.lock_database,
    Outages.kill_recorder,
    Outages.hang_recorder,
)
FAULTS: tuple[Fault, ...] = (
    *HARMLESS,
    Outages.kill_gateway_worker,
    Outages.hang_gateway_worker,
    Outages.stop_gateway_worker,
    Outages.stop_gateway,
    Outages.stop_every_node_in_any_order,
    Outages.roll_a_restart,
    Outages.restart_hall,
    Outages.restart_hall_as_systemd_does,
    Outages.restart_hall_with_frozen_matchmaker,
    Outages.restart_hall_with_locked_database,
)
GATEWAY_TOLL = {"connect", "dropped", "error_message", "early_win", "early_end"}
"""The errors that a gateway's end causes: for its own players, and for their opponents."""
BOTS_PER_JSON_BOT = 10
MAX_LISTED = 20


@click.command()
@click.option("--duration-s", default=300, type=click.IntRange(1), show_default=True, help="No fault begins later.")
@click.option("--faults", type=click.IntRange(1), help="This many faults, however long they take.")
@click.option("--bots", default=2000, type=click.IntRange(20, 100_000), show_default=True, help="Those at Corral.")
@click.option("--seed", type=int, help="Repeats the order of an earlier run's faults.")
def main(duration_s: int, faults: int | None, bots: int, seed: int | None) -> None:
    """Exits with status 1 if a result is lost or changed, or a fault costs a game whose gateways all stayed."""
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    click.echo(f"seed {seed}")
    deck = _shuffled(Random(seed))
    with tempfile.TemporaryDirectory() as scratch:
        data_dir, endings_file = Path(scratch, "data"), Path(scratch, "endings")
        settings = {**SETTINGS, **SHORT_WAITS, "data_dir": data_dir, "record.max_guest_games": 10**9}
        try:
            with Rig(Path(scratch), 1).hall(settings) as hall:
                outages = Outages(hall, Random(seed), data_dir / FILE_NAME)
                with (
                    background_load(corral_plan(hall, bots)) as corral,
                    background_load(_json_plan(hall, bots, endings_file)) as named,
                ):
                    chosen = islice(deck, faults) if faults else _for_a_time(deck, duration_s)
                    survived_all = _inject_faults(outages, [corral, named], chosen)
                    outages.stop_hall()
                    corral_games = corral.count().games
                _store_what_waits(hall, outages, data_dir)
        except ClientError as error:
            raise click.ClickException(str(error)) from error
        kept_all = _check_record(endings_file, data_dir / FILE_NAME, corral_games)
    raise SystemExit(not (survived_all and kept_all))


def _shuffled(rng: Random) -> Iterator[Fault]:
    """Every kind comes up before any repeats."""
    while True:
        yield from rng.sample(FAULTS, len(FAULTS))


def _for_a_time(deck: Iterator[Fault], duration_s: float) -> Iterator[Fault]:
    deadline = time.monotonic() + duration_s
    return takewhile(lambda _: time.monotonic() < deadline, deck)


def _json_plan(hall: Server, corral_bots: int, endings_file: Path) -> Plan:
    """Unlike Corral's bots, these learn the number of each game. Their games are short, so that many end."""
    return Plan(
        game="tictactoe",
        port=hall.port_of("json_lines"),
        bots=max(corral_bots // BOTS_PER_JSON_BOT, 20),
        think_ms=50,
        duration_s=LONGEST_RUN_S,
        endings_file=endings_file,
    )


def _inject_faults(outages: Outages, loads: Sequence[BackgroundLoad], faults: Iterator[Fault]) -> bool:
    began = time.monotonic()
    so_far: Counter[str] = Counter()
    summaries = [load.count() for load in loads]
    count = survived = lost = 0
    for fault in faults:
        at_s = time.monotonic() - began
        fault(outages)
        outages.wait_until_whole()
        with ThreadPoolExecutor() as waits:
            new_games = waits.submit(_await_new_games, loads[-1])
            summaries = list(waits.map(BackgroundLoad.resumed, loads))
            new_games.result()
        errors = sum((Counter(summary.errors) for summary in summaries), Counter[str]()) - so_far
        so_far += errors
        harm = sum(number for cause, number in errors.items() if fault in HARMLESS or cause not in GATEWAY_TOLL)
        count += 1
        survived += not harm
        lost += math.ceil(harm / 2)  # A lost game is an error for each of its two bots.
        click.echo(f"{at_s:4.0f} s  {name_of(fault)}: {dict(errors) or 'no errors'}{'  HARM' if harm else ''}")
    click.echo(f"faults survived: {survived} of {count}, in {time.monotonic() - began:.0f} s")
    click.echo(f"games played:    {sum(summary.games for summary in summaries):,}")
    click.echo(f"games lost:      {lost:,}, besides those with a player on a gateway that ended")
    click.echo(f"longest pause:   {max(summary.longest_pause_ms for summary in summaries) / 1000:.2f} s")
    if lost:
        click.echo(f"examples:        {[summary.error_examples for summary in summaries]}")
    return survived == count


def _await_new_games(load: BackgroundLoad) -> None:
    """More games end than were in play, so the matchmaker is back at work."""
    before = load.count().games
    load.until(lambda now: now.games > before + now.bots / 2, "new games")


def _store_what_waits(hall: Server, outages: Outages, data_dir: Path) -> None:
    spool = Spool(Settings(data_dir=data_dir))
    if spool.files():
        hall.start()
        wait_for(lambda: not spool.files(), "the results on disk to be stored")
        outages.stop_hall()


def _check_record(endings_file: Path, database: Path, corral_games: int) -> bool:
    """Corral's games can only be counted."""
    found = compare(endings_file, database)
    stored = found.played_out["corral"]
    click.echo(f"results told:    {found.told:,} to JSON bots")
    for name, games in (("not on record:", found.missing), ("contradicted:", found.contradicted)):
        click.echo(f"{name:<17}{len(games):,} {games[:MAX_LISTED] or ''}".rstrip())
    click.echo(f"Corral results:  {corral_games:,} told to the loser, {stored:,} on record")
    return not (found.missing or found.contradicted) and stored >= corral_games


if __name__ == "__main__":
    main()
