"""Reads a record as its users do: with the commands, with outside programs, and from an old backup."""

import gzip
import io
import subprocess
from datetime import datetime

from click.testing import CliRunner

from gamehall.cli import main
from gamehall_matchmaker.record.stored_game import StoredGame
from tests.support.halls import ROOT, require_program


def run(record, *arguments):
    where = ["--database", record.url] if record.url else ["--data-dir", record.folder]
    return CliRunner().invoke(main, [*map(str, [*arguments, *where])], catch_exceptions=False)


def stored(result, **more):
    """A `Result` as the record shows it."""
    return StoredGame(result.SerializeToString(), datetime(2030, 1, 1), rated=False, **more)


def outside(program, *arguments, text):
    path = require_program(program)
    return subprocess.run([path, *arguments], input=text, capture_output=True, text=True, check=True)


def old_backup():
    return io.BytesIO(gzip.compress((ROOT / "tests/matchmaker/record/format_1_backup.jsonl").read_bytes()))
