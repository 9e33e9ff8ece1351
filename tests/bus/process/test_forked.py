import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")

PARENT = """
import os, socket
from gamehall_bus.process.forked import ForkedProcess

(kept, kept_peer), (other, other_peer) = socket.socketpair(), socket.socketpair()

def main():
    os.write(kept.fileno(), os.environ["GREETING"].encode())
    os.read(kept.fileno(), 1)
    raise SystemExit(3)

child = ForkedProcess("child", main, {"GREETING": "hello"}, [kept.fileno()])
other.close()
print(kept_peer.recv(5), other_peer.recv(1), child.poll())
kept_peer.send(b"x")
print(child.wait())
"""


def test_a_fork_keeps_only_the_sockets_that_it_is_given_and_reports_its_failure():
    run = subprocess.run([sys.executable, "-c", PARENT], capture_output=True, text=True, timeout=60, check=True)
    assert run.stdout.splitlines() == ["b'hello' b'' None", "1"]
