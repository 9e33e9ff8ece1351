"""The matchmaker's account of the whole hall."""

from typing import TYPE_CHECKING

from gamehall_bus.link import Link
from gamehall_proto.bus_pb2 import Role
from gamehall_proto.status_pb2 import NodeStatus, Status, Vitals

if TYPE_CHECKING:
    from gamehall_matchmaker.matchmaker import Matchmaker


def status_of(matchmaker: "Matchmaker", request: int) -> Status:
    census, directory, roster, archive = matchmaker.census, matchmaker.directory, matchmaker.roster, matchmaker.archive
    members = [
        _describe(member.link, census.vitals.get(name, Vitals()), roster.unlinked_gateways(member))
        for name, member in sorted(roster.members.items())
        if not member.leaving
    ]
    games = len(directory.games)
    itself = NodeStatus(name=matchmaker.name, role="matchmaker", games=games, lag_ms=int(matchmaker.lag * 1000))
    return Status(
        request=request,
        trouble=matchmaker.outage() or (directory.why_closed() if archive.is_full else ""),
        uptime_s=matchmaker.now - census.began_at,
        nodes=[itself, *members],
        players=sum(sum(member.sessions.values()) for member in members),
        waiting=sum(map(len, matchmaker.wishes.queues.values())),
        games=games,
        stranded=len(directory.stranded),
        moves_per_s=sum(member.moves_per_s for member in members),
        games_per_s=census.games_per_s,
        moves=census.moves,
        hand_overs=census.hand_overs,
        evictions=census.evictions,
        games_started=census.started,
        games_ended=census.ended,
        games_void=census.void,
        relay=census.relay,
        record_trouble=archive.trouble,
        record_backlog=archive.backlog,
        record_dropped=archive.refused,
        disk_trouble=matchmaker.ledger.trouble or archive.spool_trouble,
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
