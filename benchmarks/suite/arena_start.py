"""A real hall whose SQLite database has an arena of 500 entrants, 10,000 versions and a million results."""

import hashlib
import secrets
import statistics
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from click import ClickException

from benchmarks.ladder_games import ENTRANTS, GAMES, VERSIONS_EACH, made_up_results, version_id
from benchmarks.rig import WITH_HOUSE, Rig, Server
from gamehall_clients.programs.starters.starter import starter_for
from gamehall_clients.sdk.api import Api
from gamehall_matchmaker.arenas.pages import Entrant, Page, Standing, Version
from gamehall_matchmaker.queries.admin_token import FILE_NAME
from gamehall_matchmaker.record import arena_writer, database
from gamehall_matchmaker.record.schema import arena_results
from gamehall_proto.arena.archive import Archive, pack
from gamehall_proto.arena.files import File
from gamehall_proto.record_pb2 import ArenaFile, ArenaPage, Writing

ARENA = "/api/arenas/1"
NAMES = [f"p{number}" for number in range(ENTRANTS)]
DUE = 20
PATIENCE_S = 180


def run(rig: Rig) -> None:
    with TemporaryDirectory() as name:
        folder, settings = Path(name), {**WITH_HOUSE, "data_dir": name}
        with rig.hall(settings) as hall:
            api = _api(hall, folder)
            api.post("/api/players", {"hashes": {each: hashlib.sha256(each.encode()).hexdigest() for each in NAMES}})
            api.post("/api/arenas", {"spec": {"game": "tictactoe", "games": DUE}, "roster": NAMES})
        _fill(folder)
        with rig.hall(settings) as hall:
            api, began = _api(hall, folder), time.perf_counter()
            with _watching_loop(hall, folder, "while it loads"):
                if api.get(ARENA)["games"] != GAMES:
                    raise ClickException("the first ladder did not count every game")
                print(f"the first ladder, after the hall was ready: {time.perf_counter() - began:.2f} s")
            print(f"the ladder: {statistics.median(_ladder_ms(api) for _ in range(5)):.0f} ms")
            with _watching_loop(hall, folder, "while results come in"):
                delays_s = [delay for each in NAMES[: rig.rounds] for delay in _delays_s(api, each)]
            print(f"a finished game shows after: median {statistics.median(delays_s):.2f} s,", end=" ")
            print(f"longest {max(delays_s):.2f} s, of {len(delays_s)}")


def _api(hall: Server, folder: Path) -> Api:
    return Api("127.0.0.1", hall.port_of("web"), (folder / FILE_NAME).read_text().strip())


def _program() -> Archive:
    files = {path: File(content) for path, content in starter_for("tictactoe", "python").files.items()}
    return pack({**files, "mark.txt": File(secrets.token_hex().encode())})


def _fill(folder: Path) -> None:
    """The games have no replays, which a matchmaker never loads."""
    writing, program, then = Writing(), _program(), datetime.now(UTC) - timedelta(days=7)
    pages: list[Page] = []
    for index, name in enumerate(NAMES):
        history = [Standing(since=then, version=number) for number in range(1, VERSIONS_EACH + 1)]
        pages.append(Entrant(id=index + 1, name=name, kind="person", history=history))
        for number in range(1, VERSIONS_EACH + 1):
            pages.append(
                version := Version(id=version_id(index, number), entrant=index + 1, number=number, submitted_at=then)
            )
            version.status, version.preference, version.checks = "accepted", number, {}
        version.digest, version.has_source = program.digest, True
        writing.arena_files.append(ArenaFile(arena=1, version=version.id, kind="source", parts=[program.data]))
    writing.arena_pages.extend(
        ArenaPage(arena=1, kind=page.page_kind, number=page.id, json=page.model_dump_json()) for page in pages
    )
    results, size = made_up_results(2).tobytes(), arena_writer.RESULTS_PART_BYTES
    parts = [{"arena": 1, "part": at // size, "data": results[at : at + size]} for at in range(0, len(results), size)]
    engine = database.connect(database.url_of("", folder), writing=True)
    with engine.begin() as connection:
        arena_writer.store(connection, writing)
        connection.execute(arena_results.insert(), parts)
    engine.dispose()


@contextmanager
def _watching_loop(hall: Server, folder: Path, when: str) -> Iterator[None]:
    """Asks the matchmaker something cheap all the time. It cannot have been held for longer than an answer took."""
    api, is_over, waits_ms, cpus_ms = _api(hall, folder), threading.Event(), [], []
    matchmaker = next(each for each in hall.process.children(recursive=True) if "matchmaker" in each.cmdline())

    def ask() -> None:
        while not is_over.wait(0.005):
            began, began_cpu = time.perf_counter(), sum(matchmaker.cpu_times()[:2])
            api.get("/api/runners")
            waits_ms.append(1000 * (time.perf_counter() - began))
            cpus_ms.append(1000 * (sum(matchmaker.cpu_times()[:2]) - began_cpu))

    began, began_cpu = time.perf_counter(), sum(matchmaker.cpu_times()[:2])
    (thread := threading.Thread(target=ask)).start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()
    share = (sum(matchmaker.cpu_times()[:2]) - began_cpu) / (time.perf_counter() - began)
    print(f"{when}: the slowest of {len(waits_ms)} answers took {max(waits_ms):.0f} ms;", end=" ")
    print(f"the matchmaker's CPU: at most {max(cpus_ms):.0f} ms during one, and {share:.0%} of a core", flush=True)


def _ladder_ms(api: Api) -> float:
    time.sleep(1)  # So that the web port does not answer with what it has kept.
    began = time.perf_counter()
    api.get(ARENA)
    return 1000 * (time.perf_counter() - began)


def _delays_s(api: Api, name: str) -> list[float]:
    """For each game of a new version, from its end until the ladder counts it."""
    version = api.upload(f"{ARENA}/versions", _program().data, name=name)["version"]
    shown_at: list[float] = []
    deadline = time.monotonic() + PATIENCE_S
    while len(shown_at) < DUE:
        if time.monotonic() > deadline:
            raise ClickException(f"the new version has not had its games: {api.get(ARENA)['waiting_for']}")
        time.sleep(0.1)
        row = next(row for row in api.get(ARENA)["ladder"] if row["name"] == name)
        if row["version"] == version and row["rating"] is not None:
            shown_at += [time.time()] * (row["games"] - len(shown_at))
    games = api.get(f"{ARENA}/games", name=name, version=version, purpose="ladder")["games"]
    ended_at = sorted(datetime.fromisoformat(game["ended_at"]).timestamp() for game in games)
    return [shown - ended for shown, ended in zip(shown_at, ended_at, strict=False)]
