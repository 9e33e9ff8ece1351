"""The matchmaker's account of the whole hall."""

from collections import Counter
from dataclasses import dataclass

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_matchmaker.arenas.manager import ArenaManager
from gamehall_matchmaker.cluster.durable_state import DurableState
from gamehall_matchmaker.cluster.nodes import Nodes
from gamehall_matchmaker.games.availability import Availability
from gamehall_matchmaker.games.counters import Counters
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.pairing.offers import Offers
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_matchmaker.runners.jobs import JOB_KINDS
from gamehall_matchmaker.runners.runners import Runners
from gamehall_proto.bus_pb2 import Role
from gamehall_proto.status_pb2 import NodeStatus, Status, StatusQuery, Vitals


@dataclass(frozen=True)
class StatusAnswers:
    node: Node
    durable_state: DurableState
    nodes: Nodes
    write_queue: WriteQueue
    counters: Counters
    directory: Directory
    availability: Availability
    offers: Offers
    runners: Runners
    arena_manager: ArenaManager

    def on_query(self, link: Link, query: StatusQuery) -> None:
        """It is answered at once, since an operator needs it most when the matchmaker is not ready."""
        link.send(self.status(query))

    def status(self, query: StatusQuery) -> Status:
        counters, directory, nodes, write_queue = self.counters, self.directory, self.nodes, self.write_queue
        members = [
            _describe(member.link, counters.vitals.get(name, Vitals()), nodes.unlinked_gateways(member))
            for name, member in sorted(nodes.members.items())
            if not member.leaving
        ]
        games, jobs = len(directory.games), self.runners.jobs
        held = Counter(each.job.kind for each in jobs.held.values())
        itself = NodeStatus(name=self.node.name, role="matchmaker", games=games, lag_ms=int(self.node.lag * 1000))
        return Status(
            request=query.request,
            trouble=self.availability.outage() or (directory.why_closed() if write_queue.is_full else ""),
            uptime_s=self.node.now - counters.began_at,
            nodes=[itself, *members],
            players=sum(sum(member.sessions.values()) for member in members),
            waiting=sum(map(len, self.offers.queues.values())),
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
            disk_trouble=self.durable_state.trouble or write_queue.spool_trouble,
            draining=directory.draining,
            runners=self.runners.count,
            runner_slots=sum(runner.slots for runner in self.runners.connected.values()),
            jobs={kind: held[kind] for kind in JOB_KINDS},
            jobs_done={kind: jobs.done[kind] for kind in JOB_KINDS},
            jobs_undone={kind: jobs.undone[kind] for kind in JOB_KINDS},
            arenas=self.arena_manager.statuses(),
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
        stopping=vitals.stopping,
    )
