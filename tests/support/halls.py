"""Real halls for tests: each has its own ports, folder and log, and leaves no process behind."""

import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from gamehall_proto.protocols import LAST_PORT_OFFSET, PROTOCOLS

ROOT = Path(__file__).resolve().parents[2]
GAMEHALL = (sys.executable, "-m", "gamehall")
PATIENCE_S = 60
"""Far longer than anything takes, so that a loaded machine fails no test."""
LONG_CORRAL = {"corral.size": 30, "corral.knights": 16}
"""For a test that needs a game to outlast the house's first move. One game in 60 on the usual boards does not."""
IS_FIRST_PASS = os.environ.get("HALL_TEST_PASS") == "first"
"""Of CI's two. See `tests.support.passes`."""

_FREE_PORTS = LAST_PORT_OFFSET + 3  # Each protocol's, and two spare ones.
_PORT_BLOCKS = range(30000, 32767 - _FREE_PORTS, _FREE_PORTS + 1)
"""Below the ephemeral range, so that no outgoing connection takes one."""
_MARK = "LC_HALL_UNDER_TEST"
"""Named like a variable of the locale, since the hall passes few others on to its runner."""


def wait_until(condition, what="the condition", timeout_s=PATIENCE_S):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + timeout_s
    while True:
        began = time.monotonic()
        if value := condition():
            return value
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        # A costly condition must leave the cores to what it waits for.
        time.sleep(min(max(4 * (time.monotonic() - began), 0.02), 1))


def unavailable(what):
    """Skip for want of an outside program, except in CI's last pass, which must have them all."""
    (pytest.fail if os.environ.get("CI") and not IS_FIRST_PASS else pytest.skip)(f"needs {what}")


def find_program(name):
    return None if IS_FIRST_PASS else shutil.which(name) or shutil.which(name, path="/usr/games")


def require_program(name):
    return find_program(name) or unavailable(name)


def gamehall(*arguments, **options):
    """Run a command to its end, and return its `CompletedProcess` with text output."""
    command = [*GAMEHALL, *map(str, arguments)]
    return subprocess.run(command, **{"capture_output": True, "text": True, "timeout": PATIENCE_S, **options})


@contextmanager
def port_block():
    """A base port with free ports from it. Holding the port after them keeps parallel tests out of the block."""
    for base in random.SystemRandom().sample(_PORT_BLOCKS, len(_PORT_BLOCKS)):
        with socket.socket() as reservation:
            try:
                reservation.bind(("127.0.0.1", base + _FREE_PORTS))
                for port in range(base, base + _FREE_PORTS):
                    with socket.socket() as probe:  # Without SO_REUSEADDR, so that no earlier connection lingers.
                        probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            yield base
            return
    pytest.fail("no block of ports is free")


class Hall:
    """A running `gamehall serve`, or any command that does its job."""

    def __init__(self, command, folder, base_port, *, env=None, **popen_options):
        self.folder = folder
        self.base_port = base_port
        self._log_file = folder / "hall.log"
        with self._log_file.open("w") as log:
            self.supervisor = subprocess.Popen(
                [*map(str, command)],
                cwd=folder,
                env={**os.environ, **(env or {}), _MARK: str(folder)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **popen_options,
            )

    @property
    def log(self):
        """Everything that its processes have printed."""
        return self._log_file.read_text(errors="replace")

    def port(self, protocol="corral"):
        return self.base_port + PROTOCOLS[protocol].port_offset

    def connect(self, protocol="corral"):
        return socket.create_connection(("127.0.0.1", self.port(protocol)), timeout=PATIENCE_S)

    def processes(self, role=None):
        """Its live processes, orphans included; or those of one role, such as `referee` or `gateway-worker`."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                words = ["gateway-worker"] if process.name() == "gateway-worker" else process.cmdline()  # A forked one.
                if (role is None or role in words) and process.environ().get(_MARK) == str(self.folder):
                    found.append(process)
        return found

    def wait_until_open(self):
        wait_until(lambda: self.supervisor.poll() is not None or "The hall is open" in self.log, "the hall to open")
        assert self.supervisor.poll() is None, self.log

    def wait_for_log(self, text):
        wait_until(lambda: text in self.log, f"{text!r} in the log")

    def stop(self, signal_number=signal.SIGTERM):
        """Signal the supervisor, and return its exit status."""
        self.supervisor.send_signal(signal_number)
        return self.supervisor.wait(PATIENCE_S)

    def close(self):
        """Kill whatever is left, and print the log for pytest to show if the test failed."""
        self.stop(signal.SIGKILL)
        while processes := self.processes():
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        print(self.log)


class Halls:
    """Starts halls, and closes them when the `ExitStack` does."""

    def __init__(self, stack, tmp_path_factory):
        self._stack = stack
        self._folders = tmp_path_factory

    def base_port(self):
        return self._stack.enter_context(port_block())

    def serve(self, settings=None, *, program=GAMEHALL, **options):
        """`serve({"corral.size": 30})` gives a hall that is open. Unless asked, it has one referee and no house."""
        settings = {"house.max_games": 0, "referees": 1, **(settings or {})}
        base_port = self.base_port()
        assignments = [f"--set={key}={value}" for key, value in settings.items()]
        return self.start([*program, "serve", "--base-port", base_port, *assignments], base_port, **options)

    def start(self, command, base_port, *, wait=True, **options):
        hall = Hall(command, self._folders.mktemp("hall"), base_port, **options)
        self._stack.callback(hall.close)
        if wait:
            hall.wait_until_open()
        return hall


class Client:
    """A guest on the JSON port, until the `ExitStack` closes."""

    def __init__(self, stack, hall):
        self._socket = stack.enter_context(hall.connect("json_lines"))
        self._lines = stack.enter_context(self._socket.makefile())
        self.tell("hello", version=1)
        self.tell("login")

    def tell(self, command, **arguments):
        self._socket.sendall(json.dumps({"do": command, **arguments}).encode() + b"\n")

    def next(self, event, **wanted):
        for line in map(json.loads, self._lines):
            if line.get("event") == event and wanted.items() <= line.items():
                return line
            assert line.get("error") in (None, "no_game") and line.get("event") != "end", line
        pytest.fail("the hall hung up")

    def move(self, action=None):
        """Wait for the turn, and play the action or else the first legal one."""
        state = self.next("state", your_turn=True)
        self.tell("move", action=action or state["legal"][0], position=state["position"])
        return state


def posing_as_another_system(folder, source):
    """The environment in which every Python process first runs that code."""
    (folder / "sitecustomize.py").write_text(source)
    return {"PYTHONPATH": str(folder)}


def play_corral(port, clnt=(*GAMEHALL, "clnt")):
    """Have two `clnt`s play on that port until one loses, and return what the loser printed."""
    command = [*clnt, "-h", "127.0.0.1", "-p", str(port)]
    players = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) for _ in "ab"]
    try:
        [loser, *_] = wait_until(lambda: [player for player in players if player.poll() is not None], "a game to end")
    finally:
        outputs = {}
        for player in players:
            player.kill()
            outputs[player] = player.communicate()[0]
    assert loser.returncode == 0, outputs[loser]
    return outputs[loser]
