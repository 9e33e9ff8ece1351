"""A local port through which an unchanged client of any protocol plays under a name of the hall."""

from gamehall_clients.relay.relay import Relay
from gamehall_clients.relay.trace import Tracer

__all__ = ["Relay", "Tracer"]
