"""The runner that `serve` starts."""

import os
import signal
import ssl

import pytest
import trustme

from gamehall.local.own_runner import runner_arguments
from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_clients.sdk.api import Api
from tests.support.halls import require_program, wait_until
from tests.support.zips import zip_of

ARENA = {"spec": {"game": "tictactoe", "games": 2, "by_invitation": True}}
SMALL = {"house.max_games": 2}
PROGRAM = """
import json, pathlib, sys
print("seen:", [path.name for path in pathlib.Path({shared!r}).rglob("*") if path.is_file()], file=sys.stderr)
for line in sys.stdin:
    print(json.loads(line)["legal"][0], flush=True)
"""


def runners_of(hall):
    return [process for process in hall.processes("runner") if process.ppid() == hall.supervisor.pid]


def admin_token(data):
    return (data / "admin-token").read_text().strip()


def test_a_runner_comes_with_the_first_arena_learns_no_secret_is_replaced_and_stops_first(halls, tmp_path):
    require_program("bwrap")
    data, authority, trust = tmp_path / "data", trustme.CA(), ssl.create_default_context()
    tmp_path.chmod(0o755)
    (tmp_path / "table").touch()
    authority.configure_trust(trust)
    authority.issue_cert("127.0.0.3").private_key_and_cert_chain_pem.write_to_path(tmp_path / "hall.pem")
    settings = {
        **SMALL,
        "host": "127.0.0.2",
        "web_host": "127.0.0.3",
        "data_dir": data,
        "runners.token_file": tmp_path / "token",
        "tls.certificate_file": tmp_path / "hall.pem",
        "runners.share": f'["{tmp_path}"]',
        "runners.cores": 1,
        "bus.hang_s": 3,
    }
    hall = halls.serve(settings, env={"GAMEHALL_SEED": "5", "PGPASSWORD": "secret"})
    api = Api("127.0.0.3", hall.port("web"), admin_token(data), tls=trust)
    assert not runners_of(hall)

    api.post("/api/players", {"hashes": {"ann": "a" * 64}})
    api.post("/api/arenas", {**ARENA, "roster": ["ann"]})
    program = PROGRAM.format(shared=str(tmp_path))
    api.upload("/api/arenas/1/versions", zip_of({"bot.py": program}), name="ann")
    [trial] = wait_until(lambda: api.get("/api/arenas/1/games", name="ann")["games"], "the trial")
    log = api.get("/api/arenas/1/run", name="ann", game=trial["game"])["run"]["log"]
    assert "seen: ['table']" in log
    assert "cores: 1" in hall.log
    [first] = runners_of(hall)
    ours = {key for key in first.environ() if key.startswith(("HALL_", "GAMEHALL_", "PG"))}
    assert ours == {"HALL_PARENT", "GAMEHALL_HEALTH_FILE"}

    first.send_signal(signal.SIGSTOP)
    wait_until(lambda: hall.log.count("working for the hall") == 2, "another runner")
    assert not first.is_running()

    assert hall.stop() == 0
    assert "waiting for the hall" not in hall.log.rpartition("working for the hall")[2]
    wait_until(lambda: not hall.processes(), "every process to end")


def test_without_a_sandbox_a_hall_that_has_an_arena_opens_and_gives_the_advice_once(halls, tmp_path):
    (tmp_path / "runner-token").write_text("a" * 32)
    hall = halls.serve({"referees": 0, "data_dir": tmp_path}, env={"PATH": os.devnull})

    hall.wait_for_log("the hall has no runner of its own")

    assert hall.stop() == 0
    assert hall.log.count("apt install bubblewrap") == 1


@pytest.mark.parametrize("port", ["web", "json_lines"])
def test_a_port_that_the_runner_needs_is_named(port):
    with pytest.raises(StartupError, match=f"ports.{port}, which is off"):
        runner_arguments(Settings(ports={port: "off"}))
