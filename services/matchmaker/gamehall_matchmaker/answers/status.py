"""The matchmaker's account of the whole hall."""

from typing import TYPE_CHECKING

from gamehall_bus.link import Link
from gamehall_proto.bus_pb2 import Role
from gamehall_proto.status_pb2 import NodeStatus, Status, Vitals

if TYPE_CHECKING:
    from gamehall_matchmaker.matchmaker import Matchmaker


def status_of(matchmaker: "Matchmaker", request: int) -> Status:
    counters, directory, nodes, write_queue = (
        matchmaker.counters,
        matchmaker.directory,
        matchmaker.nodes,
        matchmaker.write_queue,
    )
    members = [
        _describe(member.link, counters.vitals.get(name, Vitals()), nodes.unlinked_gateways(member))
        for name, member in sorted(nodes.members.items())
        if not member.leaving
    ]
    games = len(directory.games)
    itself = NodeStatus(name=matchmaker.name, role="matchmaker", games=games, lag_ms=int(matchmaker.lag * 1000))
    return Status(
        request=request,
        trouble=matchmaker.outage() or (directory.why_closed() if write_queue.is_full else ""),
        uptime_s=matchmaker.now - counters.began_at,
        nodes=[itself, *members],
        players=sum(sum(member.sessions.values()) for member in members),
        waiting=sum(map(len, matchmaker.offers.queues.values())),
        games=games,
        stranded=len(directory.stranded),
        moves_per_s=sum(member.moves_per_s for member in members),
        games_per_s=counters.games_per_s,
        moves=counters.moves,
        hand_overs=counters.hand_overs,
        evictions=counters.evictions,
        games_started=counters.started,
        games_ended=counters.ended,
        games_void=counters.void,
        relay=counters.relay,
        record_trouble=write_queue.trouble,
        record_backlog=write_queue.backlog,
        record_dropped=write_queue.refused,
        disk_trouble=matchmaker.durable_state.trouble or write_queue.spool_trouble,
        draining=directory.draining,
    )


def _describe(link: Link, vitals: Vitals, unlinked: list[str]) -> NodeStatus:
    return NodeStatus(
        name=link.peer,
        role="web" if vitals.web else Role.Name(link.role).lower(),
        games=vitals.games,
        sessions=vitals.sessions,
        moves_per_s=vitals.moves_per_s,
        lag_ms=vitals.lag_ms,
        unlinked=unlinked,
    )
