"""How long a Go league of 64 built-in default players takes, from the start of the hall to its last result."""

import json
import time

from click import ClickException

from benchmarks.rig import Rig
from gamehall_clients.sdk.api import Api, Unavailable
from gamehall_proto.tournament import Report

PLAYERS = 64
PATIENCE_S = 900
POLL_S = 0.5


def run(rig: Rig) -> None:
    spec = {"game": "go", "rules": "strict", "size": 0, "extra_defaults": PLAYERS}
    with rig.hall({"house.max_games": 2 * PLAYERS, "first_tournament": json.dumps(spec)}) as hall:
        api = Api("127.0.0.1", hall.port_of("web"))
        began = time.perf_counter()
        while not _is_finished(api):
            if time.perf_counter() - began > PATIENCE_S:
                raise ClickException(f"the league did not end in {PATIENCE_S} s")
            time.sleep(POLL_S)
        elapsed_s, cpu_s = time.perf_counter() - began, hall.cpu_s()
        report = Report.model_validate(api.get("/api/tournaments/1"))
    games = sum(bool(bout.game) for match in report.matches for bout in match.bouts)
    print(f"{games} games in {elapsed_s:.0f} s; CPU:", ", ".join(f"{part} {s:.0f} s" for part, s in cpu_s.items()))
    if games != PLAYERS * (PLAYERS - 1) // 2 or any(row.cheated for row in report.standings):
        raise ClickException("not every game was played out")


def _is_finished(api: Api) -> bool:
    try:
        return any(each["status"] == "finished" for each in api.get("/api/tournaments")["tournaments"])
    except Unavailable:
        return False
