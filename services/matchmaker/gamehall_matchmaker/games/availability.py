"""Whether the hall can seat players, and whom it is open to."""

from gamehall_bus.config.settings import Settings
from gamehall_matchmaker.cluster.nodes import Nodes
from gamehall_matchmaker.games.counters import Counters
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_proto.bus_pb2 import Role


class Availability:
    def __init__(
        self, settings: Settings, nodes: Nodes, counters: Counters, write_queue: WriteQueue, directory: Directory
    ) -> None:
        self._settings = settings
        self._nodes = nodes
        self._counters = counters
        self._write_queue = write_queue
        self._directory = directory

    def outage(self) -> str:
        """Why the hall cannot seat a player just now. Empty if it can."""
        if self._directory.rebuilding:
            return "the matchmaker has just started, and is collecting the nodes' reports"
        if self._write_queue.is_starting:
            return "the matchmaker has just started, and is reading the database"
        if not self._nodes.referees_for(()):
            return "no referee is up"
        vitals = self._counters.vitals
        closed = {name for name, each in vitals.items() if each.web or each.stopping}
        gateways = [name for name in self._nodes.names(Role.GATEWAY) if name not in closed]
        if not any(self._nodes.referees_for((gateway,)) for gateway in gateways):
            return "no gateway has a link to a referee" if gateways else "no gateway is up"
        return ""

    def has_heard_every_gateway_since(self, since: float) -> bool:
        members = self._nodes.members
        heard = (members[name].link.heard_at > since for name in self._nodes.names(Role.GATEWAY))
        return not self._nodes.absent and all(heard)

    def is_public(self) -> bool:
        """Whether other machines can connect."""
        return self._settings.is_public() or any(vitals.public for vitals in self._counters.vitals.values())
