"""What gateways and referees have in common: joining the hall, saying whom they reach, keeping results, and leaving."""

import math
from abc import ABC, abstractmethod

from google.protobuf.message import Message
from mypy_extensions import mypyc_attr

from gamehall_bus.config.settings import Settings
from gamehall_bus.link import Link
from gamehall_bus.network import Network
from gamehall_bus.node import Node
from gamehall_bus.unstored import UnstoredResults
from gamehall_bus.vitals import VitalsMeter
from gamehall_proto.bus_pb2 import Admission, Dismissal, Leaving, Reach, Recorded, Result, Role
from gamehall_proto.status_pb2 import Probe, Vitals


@mypyc_attr(allow_interpreted_subclasses=True)
class Member(Node, ABC):
    def __init__(self, name: str, network: Network, settings: Settings, address: str = "") -> None:
        super().__init__(name, network, settings, address)
        self.matchmaker: Link | None = None
        self.leaving = False
        self.unstored = UnstoredResults()
        self._admission = Admission()
        self._dismissed = False
        self._leave_by = math.inf
        self._vitals_meter = VitalsMeter(self, self.vitals)
        self.handlers |= {
            Admission: self._on_admission,
            Dismissal: self._on_dismissal,
            Leaving: self._on_leaving,
            Recorded: self._on_recorded,
            Probe: self._vitals_meter.on_probe,
        }

    @abstractmethod
    def report(self, matchmaker: Link) -> None:
        """Tell a matchmaker that may know nothing all that this node holds."""

    @abstractmethod
    def peer_lost(self, link: Link) -> None:
        """A link between a gateway and a referee has ended."""

    @abstractmethod
    def has_games(self) -> bool: ...

    @abstractmethod
    def vitals(self) -> Vitals:
        """What the node holds now. `VitalsMeter` adds what it has done lately."""

    def evicted(self) -> None:
        """The matchmaker gave this node up, though it had not asked to leave."""

    @property
    def ready(self) -> bool:
        return self.matchmaker is not None

    def is_idle(self) -> bool:
        return self.ready and not self.leaving and not self.has_games()

    def start(self) -> None:
        self.dial(self.settings.bus.matchmaker)

    def stop(self) -> None:
        self.leaving = True
        self._leave_by = self.now + self.settings.bus.drain_s
        for link in self.peers.values():
            link.send(Leaving())

    def tick(self) -> None:
        self._vitals_meter.tick(self.matchmaker)
        super().tick()
        self._stop_if_done()

    def admits(self, *, registered: bool) -> bool:
        """Whether the hall could give a seat back to such a player now. No grace runs while it could not."""
        return self._admission.registered if registered else self._admission.guests

    def keep_result(self, result: Result) -> None:
        """See that it gets on record. What is left when the node stops is for its shell to write to disk."""
        encoded = self.unstored.by_game[result.game] = result.SerializeToString()
        if self.matchmaker:
            self.matchmaker.send_encoded(Result, encoded)

    def tell_matchmaker(self, message: Message) -> None:
        """Send it if there is a link. If not, the next report must make up for it."""
        if self.matchmaker:
            self.matchmaker.send(message)

    def link_up(self, link: Link) -> None:
        if link.role == Role.MATCHMAKER:
            self.matchmaker = link
            self._vitals_meter.introduce(link)
            self.unstored.report(link)
            self.report(link)
        self._tell_reach()
        if self.leaving:
            link.send(Leaving())

    def link_down(self, link: Link) -> None:
        if link is self.matchmaker:
            self.matchmaker, self._admission = None, Admission()
        else:
            self._tell_reach()
            self.peer_lost(link)

    def _tell_reach(self) -> None:
        self.tell_matchmaker(Reach(peers=[name for name, link in self.peers.items() if link is not self.matchmaker]))

    def _on_leaving(self, link: Link, _leaving: Leaving) -> None:
        link.parting = True

    def _on_dismissal(self, _link: Link, _dismissal: Dismissal) -> None:
        if self.leaving:
            self._dismissed = True
            self._stop_if_done()
        else:
            self.evicted()

    def _on_admission(self, _link: Link, admission: Admission) -> None:
        self._admission = admission

    def _on_recorded(self, _link: Link, recorded: Recorded) -> None:
        self.unstored.forget(recorded.games[:])
        self._stop_if_done()

    def _stop_if_done(self) -> None:
        if self.leaving:
            is_free = self._dismissed or not (self.matchmaker or self.has_games())
            self.stopped = (is_free and not self.unstored.by_game) or self.now >= self._leave_by
