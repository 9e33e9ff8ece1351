"""Sandboxed tic-tac-toe among 40 entrants in C: games a second, and how soon a new version has its 100 games."""

import hashlib
import secrets
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from click import ClickException

from benchmarks.rig import WITH_HOUSE, Rig
from gamehall_clients.programs.starters.starter import starter_for
from gamehall_clients.sdk.api import Api
from gamehall_matchmaker.queries.admin_token import FILE_NAME
from gamehall_proto.arena.archive import pack
from gamehall_proto.arena.files import File

ENTRANTS = 40
GAMES = 100
PATIENCE_S = 900
POLL_S = 0.5
ARENA = "/api/arenas/1"


def run(rig: Rig) -> None:
    names = [f"entrant{number}" for number in range(ENTRANTS)]
    with tempfile.TemporaryDirectory() as folder, rig.hall({**WITH_HOUSE, "data_dir": folder}) as hall:
        api = Api("127.0.0.1", hall.port_of("web"), (Path(folder) / FILE_NAME).read_text().strip())
        api.post(
            "/api/players", {"hashes": {name: hashlib.sha256(secrets.token_bytes()).hexdigest() for name in names}}
        )
        api.post("/api/arenas", {"spec": {"game": "tictactoe", "games": GAMES}, "roster": names})
        for name in names:
            _submit(api, name)
        built_s = _seconds_until(lambda: all(row["version"] for row in api.get(ARENA)["ladder"]))
        print(f"{ENTRANTS} versions were built and tried in {built_s:.0f} s", flush=True)
        before = api.get(ARENA)["games"]
        settled_s = _seconds_until(lambda: api.get(ARENA)["is_settled"])
        games = api.get(ARENA)["games"] - before
        print(f"{games} games in {settled_s:.0f} s: {games / settled_s:.1f} a second", flush=True)
        times_s = sorted(_seconds_for_new_version(api, name) for name in names[: rig.rounds])
        print(f"a new version was built and had {GAMES} games in {times_s[len(times_s) // 2]:.1f} s")


def _submit(api: Api, name: str) -> int:
    """Its files are unlike any others, so no build is shared."""
    files = {path: File(content) for path, content in starter_for("tictactoe", "c").files.items()}
    archive = pack({**files, "mark.txt": File(secrets.token_hex().encode())})
    return int(api.upload(f"{ARENA}/versions", archive.data, name=name)["version"])


def _seconds_for_new_version(api: Api, name: str) -> float:
    began, version = time.perf_counter(), _submit(api, name)

    def has_its_games() -> bool:
        row = api.get(f"{ARENA}/entrant", name=name)["row"]
        return bool(row["version"] == version and row["games"] >= GAMES)

    _seconds_until(has_its_games)
    return time.perf_counter() - began


def _seconds_until(is_done: Callable[[], bool]) -> float:
    began = time.perf_counter()
    while not is_done():
        if time.perf_counter() - began > PATIENCE_S:
            raise ClickException(f"the arena has not got there in {PATIENCE_S} s")
        time.sleep(POLL_S)
    return time.perf_counter() - began
