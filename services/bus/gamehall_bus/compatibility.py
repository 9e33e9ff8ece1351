"""Which nodes can be in one hall: those that speak the same version of the bus, whatever their releases."""

from importlib.metadata import version
from typing import Final

from gamehall_proto.bus_pb2 import Hello

BUS_VERSION: Final = 2
"""Raise it when a node of the last release would misread a message or a query, or replay a journal differently."""
RELEASE: Final = version("gamehall")


def why_refused(hello: Hello) -> str:
    """Empty if this node can work with the one that said so."""
    if hello.bus_version == BUS_VERSION:
        return ""
    release = f"release {hello.release}" if hello.release else "an earlier release"
    return (
        f"it runs {release} with bus version {hello.bus_version or 1}, and this node runs release {RELEASE}"
        f" with bus version {BUS_VERSION}; give every node the same release"
    )
