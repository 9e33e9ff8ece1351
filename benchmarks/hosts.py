"""Several hosts on one machine: network namespaces, joined by a slow network that can be cut.

The network is a process that passes IP packets between the hosts' TUN devices, since not every kernel has netem.
Clients stay in the caller's namespace, from which each host has a direct link that is neither slow nor ever cut.
"""

import asyncio
import fcntl
import multiprocessing
import os
import socket
import struct
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_TUNSETIFF, _TUN_WITHOUT_HEADER = 0x400454CA, 0x1001
_DESTINATION = slice(16, 20)
_MAX_PACKET_BYTES = 2048


@dataclass(frozen=True)
class Host:
    number: int
    pid: int
    """Of a process that keeps the namespace."""

    @property
    def address(self) -> str:
        """For the other hosts."""
        return f"10.0.0.{self.number}"

    @property
    def client_address(self) -> str:
        return f"10.1.{self.number}.2"

    def command(self, words: Sequence[str]) -> list[str]:
        return ["nsenter", f"--net=/proc/{self.pid}/ns/net", *words]


@dataclass(frozen=True)
class Network:
    hosts: list[Host]
    _isolated: Any
    """The number of the host that is cut off, or 0, in shared memory."""

    @contextmanager
    def cutting_off(self, host: Host) -> Iterator[None]:
        self._isolated.value = host.number
        try:
            yield
        finally:
            self._isolated.value = 0


@contextmanager
def slow_network(count: int, delay_s: float) -> Iterator[Network]:
    """The delay is for each way. Call it in a network namespace of its own, before any thread has started."""
    forking = multiprocessing.get_context("fork")
    with ExitStack() as stack:
        devices = dict(stack.enter_context(_host(number)) for number in range(1, count + 1))
        isolated = forking.RawValue("i", 0)
        carrier = forking.Process(target=lambda: asyncio.run(_carry(devices, delay_s, isolated)))
        carrier.start()
        stack.callback(carrier.join)
        stack.callback(carrier.kill)
        yield Network(list(devices), isolated)


@contextmanager
def _host(number: int) -> Iterator[tuple[Host, int]]:
    """Also the descriptor of its TUN device."""
    keeper = ["unshare", "--net", "sh", "-c", "echo; exec cat"]
    with (
        subprocess.Popen(keeper, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
        Path("/dev/net/tun").open("r+b", buffering=0) as device,
    ):
        assert process.stdout
        process.stdout.readline()
        host, tun, link = Host(number, process.pid), f"tun{number}", f"host{number}"
        fcntl.ioctl(device, _TUNSETIFF, struct.pack("16sH22x", tun.encode(), _TUN_WITHOUT_HEADER))
        outside = f"""link set {tun} netns {host.pid}
            link add {link} up type veth peer name clients netns {host.pid}
            address add 10.1.{number}.1/24 dev {link}"""
        inside = f"""address add {host.address}/24 dev {tun}
            address add {host.client_address}/24 dev clients
            link set {tun} up txqueuelen 10000
            link set clients up
            link set lo up"""
        subprocess.run(["ip", "-batch", "-"], input=outside, text=True, check=True)
        subprocess.run(host.command(["ip", "-batch", "-"]), input=inside, text=True, check=True)
        yield host, device.fileno()


async def _carry(devices: dict[Host, int], delay_s: float, isolated: Any) -> None:
    loop = asyncio.get_running_loop()
    by_address = {socket.inet_aton(host.address): host for host in devices}

    def pass_on(source: Host) -> None:
        packet = os.read(devices[source], _MAX_PACKET_BYTES)
        if (target := by_address.get(packet[_DESTINATION])) and isolated.value not in (source.number, target.number):
            loop.call_later(delay_s, deliver, target, packet)

    def deliver(target: Host, packet: bytes) -> None:
        with suppress(OSError):
            os.write(devices[target], packet)

    for host, descriptor in devices.items():
        loop.add_reader(descriptor, pass_on, host)
    await loop.create_future()
