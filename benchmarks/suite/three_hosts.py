"""A hall on three hosts that are 20 ms apart, each of which is cut off in turn."""

import secrets
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from click import ClickException

from benchmarks.faults import LONGEST_RUN_S, wait_for
from benchmarks.hosts import Host, Network, slow_network
from benchmarks.own_network import in_own_network
from benchmarks.record_check import compare
from benchmarks.rig import Rig
from gamehall_clients import ClientError
from gamehall_clients.load import Plan
from gamehall_clients.load.background import BackgroundLoad, background_load
from gamehall_clients.sdk.api import Api
from gamehall_matchmaker.record.database import FILE_NAME
from gamehall_proto.protocols import PROTOCOLS

DELAY_S = 0.02
ROLES = (("matchmaker", "gateway"), ("gateway", "referee"), ("referee",))
"""By host."""
NODES = 7
"""With each gateway's web worker."""
BOTS_PER_GATEWAY = 1000
CALM_S = 20
CUT_S = 10


def run(rig: Rig) -> None:
    in_own_network(_measure, rig)


def _measure(rig: Rig) -> None:
    with tempfile.TemporaryDirectory() as scratch, slow_network(len(ROLES), DELAY_S) as network:
        folder, (first, second, third) = Path(scratch), network.hosts
        with _hall(rig, network, folder), ExitStack() as stack:
            _wait_until_whole(first)
            loads = [stack.enter_context(background_load(_plan(host, folder))) for host in (first, second)]
            time.sleep(CALM_S)
            for host, load in zip((first, second), loads, strict=True):
                calm = load.count()
                if calm.errors or not calm.relay_ms:
                    raise ClickException(f"the run was not clean: {calm}")
                relay = f"p50 {calm.relay_ms.p50:.0f} ms, p99 {calm.relay_ms.p99:.0f} ms"
                print(f"relay at the gateway of host {host.number}: {relay}, {calm.moves_per_s:,.0f} moves/s")
            if _cut_off(network, third, loads):
                raise ClickException("the loss of a host that has only a referee has cost a game")
            _cut_off(network, second, loads)
            _cut_off(network, first, loads)
        found = compare(folder / "endings", folder / "matchmaker-1" / FILE_NAME)
    print(f"{found.told:,} results announced: {len(found.missing)} missing, {len(found.contradicted)} contradicted")
    if found.missing or found.contradicted:
        raise ClickException(f"these games are not on record as announced: {found.missing + found.contradicted}")


def _cut_off(network: Network, host: Host, loads: list[BackgroundLoad]) -> Counter[str]:
    """Returns the errors that it caused."""
    before = sum((Counter(load.count().errors) for load in loads), Counter[str]())
    with network.cutting_off(host):
        time.sleep(CUT_S)
    _wait_until_whole(network.hosts[0])
    after = [load.resumed() for load in loads]
    errors = sum((Counter(each.errors) for each in after), Counter[str]()) - before
    pauses = " and ".join(f"{each.longest_pause_ms / 1000:.1f} s" for each in after)
    roles = " and ".join(ROLES[host.number - 1])
    print(f"host {host.number} ({roles}) cut off: longest pauses so far {pauses}; errors: {dict(errors) or 'none'}")
    return errors


def _plan(host: Host, folder: Path) -> Plan:
    return Plan(
        host=host.client_address,
        game="tictactoe",
        bots=BOTS_PER_GATEWAY,
        think_ms=500,
        duration_s=LONGEST_RUN_S,
        stall_s=3 * CUT_S,
        endings_file=folder / "endings",
    )


@contextmanager
def _hall(rig: Rig, network: Network, folder: Path) -> Iterator[None]:
    """Each role is started by hand, with a data folder of its own. The matchmaker stops last."""
    (folder / "secret").write_text(secrets.token_hex(32))
    settings = {
        "host": "0.0.0.0",
        "bus.host": "0.0.0.0",
        "bus.matchmaker": f"{network.hosts[0].address}:7410",
        "bus.secret_file": folder / "secret",
        "record.max_guest_games": 10**9,
        "log.level": "error",
    }
    flags = [f"--set={key}={value}" for key, value in settings.items()]
    with ExitStack() as stack:
        for host, roles in zip(network.hosts, ROLES, strict=True):
            for role in roles:
                command = [*rig.gamehall, role, *flags, f"--set=data_dir={folder}/{role}-{host.number}"]
                stack.callback(stack.enter_context(subprocess.Popen(host.command(command))).terminate)
        yield


def _wait_until_whole(host: Host) -> None:
    def is_whole() -> bool:
        with suppress(ClientError):
            status = Api(host.client_address, PROTOCOLS["web"].default_port).get("/api/status")
            return len(status["nodes"]) == NODES and not any(node["unlinked"] for node in status["nodes"])
        return False

    wait_for(is_whole, "every node to be linked")
