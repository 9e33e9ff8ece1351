"""Checks an installed game in fresh processes, which also exposes endless loops and reliance on the order of a set."""

import json
import os
import subprocess
import sys
from typing import Final

from gamehall_games.catalog import find_game, load_game
from gamehall_games.conformance.check import GAMES, Report, report_on
from gamehall_games.contract import GameFault

TIMEOUT_S: Final = 300


def check_installed(name: str, games: int = GAMES, timeout_s: float = TIMEOUT_S) -> Report:
    first, second = (_check_in_a_process(name, games, hash_seed, timeout_s) for hash_seed in "12")
    if first.digest != second.digest:
        raise GameFault("it plays differently in another process: look for hash(), id() or the order of a set")
    return first


def _check_in_a_process(name: str, games: int, hash_seed: str, timeout_s: float) -> Report:
    command = [sys.executable, "-P", "-m", __name__, name, str(games)]
    environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
    try:
        run = subprocess.run(
            command, env=environment, capture_output=True, text=True, errors="replace", timeout=timeout_s
        )
    except subprocess.TimeoutExpired:
        raise GameFault(
            f"the check did not end within {timeout_s:g} s: look for an endless loop, or try fewer --games"
        ) from None
    if run.returncode or not run.stdout:
        raise GameFault(run.stderr.strip() or f"the game ended its process, with status {run.returncode}")
    return Report(*json.loads(run.stdout))


def _main(name: str, games: str) -> None:
    """Write the report to the standard output. Whatever the game prints goes to the standard error instead."""
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as output:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        try:
            json.dump(report_on(load_game(find_game(name)), games=int(games)), output)
        except GameFault as fault:
            sys.stdout.flush()
            if cause := fault.__cause__:
                sys.excepthook(type(cause), cause, cause.__traceback__)
            sys.exit(str(fault))


if __name__ == "__main__":
    _main(*sys.argv[1:])
