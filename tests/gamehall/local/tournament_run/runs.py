"""`gamehall tournament run` as a real process, on a roster in a folder of its own."""

import csv
import json
import os
import re
import shlex
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from gamehall_matchmaker.record.history import History
from gamehall_proto.queries.record import ListRuns
from tests.support.halls import GAMEHALL, PATIENCE_S, gamehall, require_program

_MARK = "RUN_UNDER_TEST"


def write_roster(folder, programs):
    """`programs` are a protocol and the words of a command, by name."""
    rows = [(name, protocol, shlex.join(map(str, words))) for name, (protocol, *words) in programs.items()]
    with (folder / "roster.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("name", "protocol", "command"), *rows])


def processes_of(folder):
    """A sandbox clears the environment, but its programs run within the folder."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            is_inside = process.pid != os.getpid() and Path(process.cwd()).is_relative_to(folder)
            if is_inside or process.environ().get(_MARK) == str(folder):
                found.append(process)
    return found


@contextmanager
def running(folder, *flags, prefix=()):
    if "--no-sandbox" not in flags:
        require_program("bwrap")
    run = subprocess.Popen(
        [*prefix, *GAMEHALL, "tournament", "run", "roster.csv", *map(str, flags)],
        cwd=folder,
        env={**os.environ, "COLUMNS": "200", _MARK: str(folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    with run:
        try:
            yield run
        finally:
            for process in processes_of(folder):
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def outcome(run, patience_s=PATIENCE_S * 1.5):
    """What it printed as its result and as its news, once it has ended well."""
    table, news = run.communicate(timeout=patience_s)
    assert run.returncode == 0, news
    return table, news


def standings(table):
    """Each row's rank, name and points."""
    return [tuple(line.split()[:3]) for line in table.splitlines() if re.match(r"\d+ ", line)]


def web_port(run):
    """From its first news, which `outcome` then lacks. A buffer would hide the lines after that from `outcome` too."""
    lines = run.stderr.buffer.raw
    return int(next(found[1] for line in lines if (found := re.search(rb"Watch at http://.*:(\d+)/", line))))


def printed(data_dir):
    """What all its programs have logged so far."""
    return "".join(path.read_text() for path in data_dir.glob("output/*.log"))


def stored_games(data_dir):
    """In order, with the private parts of their programs' reports."""
    exported = gamehall("games", "export", "--format=json", "--data-dir", data_dir).stdout
    games = sorted(map(json.loads, exported.splitlines()), key=lambda game: game["game"])
    history = History("", data_dir)
    return [game | history.runs(ListRuns(game=game["game"])) for game in games]
