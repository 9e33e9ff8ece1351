"""Runs part of a benchmark in a network namespace that has only a loopback interface.

Where a firewall or Docker has turned connection tracking on, the machine's own takes at most `nf_conntrack_max`
connections, which is often 262,144. A new namespace tracks none.
"""

import pickle
import shutil
import subprocess
import sys
from collections.abc import Callable

from click import ClickException

from benchmarks.rig import Rig

_ENTER = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]


def in_own_network(work: Callable[[Rig], None], rig: Rig) -> None:
    if not (shutil.which("unshare") and shutil.which("ip")):
        raise ClickException("this benchmark needs `unshare` and `ip`")
    if subprocess.run([*_ENTER, sys.executable, "-m", __name__], input=pickle.dumps((work, rig))).returncode:
        raise ClickException("it failed in its network namespace")


if __name__ == "__main__":
    work, rig = pickle.load(sys.stdin.buffer)
    work(rig)
