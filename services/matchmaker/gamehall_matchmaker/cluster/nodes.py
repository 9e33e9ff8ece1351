"""The nodes of the hall, and which referees can serve which gateways."""

from dataclasses import dataclass

from gamehall_bus.link import Link
from gamehall_proto import bus_pb2
from gamehall_proto.bus_pb2 import Role


@dataclass(eq=False, slots=True)
class Member:
    """A gateway or referee that has reported all that it holds."""

    link: Link
    reach: frozenset[str] = frozenset()
    leaving: bool = False


class Nodes:
    def __init__(self) -> None:
        self.members: dict[str, Member] = {}
        self.absent: dict[str, float] = {}
        """When each gateway that has no link will be evicted."""
        self._serving: dict[tuple[str, ...], list[str]] = {}

    def set_reach(self, link: Link, peers: frozenset[str]) -> frozenset[str]:
        """Note whom a node reaches, and return those that it no longer does."""
        member = self.members.setdefault(link.peer, Member(link))
        lost, member.reach = member.reach - peers, peers
        self._serving.clear()
        return lost

    def expect(self, gateway: str, until: float) -> None:
        """Give a gateway that is not a member until then to join. An earlier deadline stands."""
        if gateway not in self.members:
            self.absent.setdefault(gateway, until)

    def retire(self, name: str) -> None:
        """Give a referee no more games."""
        self.members[name].leaving = True
        self._serving.clear()

    def remove(self, name: str) -> None:
        self.members.pop(name, None)
        self._serving.clear()

    def with_role(self, role: Role) -> list[Member]:
        return [member for member in self.members.values() if member.link.role == role]

    def names(self, role: Role) -> list[str]:
        return [member.link.peer for member in self.with_role(role)]

    def announcement(self) -> bus_pb2.RefereeList:
        return bus_pb2.RefereeList(
            referees={each.link.peer: each.link.address for each in self.with_role(Role.REFEREE)}
        )

    def referees_for(self, gateways: tuple[str, ...]) -> list[str]:
        """The referees that have a link to each of these gateways, by the account of both ends."""
        referees = self._serving.get(gateways)
        if referees is None:
            referees = self._serving[gateways] = [
                referee.link.peer
                for referee in self.with_role(Role.REFEREE)
                if not referee.leaving and all(self._are_linked(referee, gateway) for gateway in gateways)
            ]
        return referees

    def unlinked_gateways(self, member: Member) -> list[str]:
        """The gateways that a referee cannot serve. None for a gateway."""
        gateways = self.names(Role.GATEWAY) if member.link.role == Role.REFEREE else []
        return sorted(gateway for gateway in gateways if not self._are_linked(member, gateway))

    def _are_linked(self, referee: Member, gateway: str) -> bool:
        member = self.members.get(gateway)
        return member is not None and gateway in referee.reach and referee.link.peer in member.reach
