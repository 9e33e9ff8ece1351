"""A `Status` as Prometheus metrics."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from gamehall_proto.protocols import PROTOCOLS
from gamehall_proto.status_pb2 import Status

_Family = type[GaugeMetricFamily] | type[CounterMetricFamily]


class HallCollector(Collector):
    def __init__(self, status: Status) -> None:
        self._status = status

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("gamehall_healthy", "1 if a game can start", int(not self._status.trouble))
        yield from self._present()
        yield from self._totals()
        yield from self._arenas()

    def _present(self) -> Iterator[Metric]:
        status, gauge = self._status, GaugeMetricFamily
        roles = Counter(dict.fromkeys(("matchmaker", "referee", "gateway", "web"), 0))
        sessions = Counter(dict.fromkeys(PROTOCOLS, 0))
        for node in status.nodes:
            roles[node.role] += 1
            sessions.update(node.sessions)
        games = {node.name: node.games for node in status.nodes}
        lags_s = {node.name: node.lag_ms / 1000 for node in status.nodes}
        yield gauge("gamehall_draining", "1 while the operator lets no new game start", int(status.draining))
        yield gauge("gamehall_games", "Live games", status.games)
        yield gauge("gamehall_games_stranded", "Live games that wait for a referee", status.stranded)
        yield gauge("gamehall_players", "Connected clients", status.players)
        yield gauge("gamehall_players_waiting", "Players who wait for an opponent", status.waiting)
        yield gauge("gamehall_record_healthy", "1 if the database works", int(not status.record_trouble))
        yield gauge("gamehall_disk_healthy", "1 if the matchmaker can write its files", int(not status.disk_trouble))
        yield gauge("gamehall_record_backlog", "Results that wait for the database", status.record_backlog)
        yield _labelled(gauge, "gamehall_sessions", "Connected clients", "protocol", sessions)
        yield _labelled(gauge, "gamehall_nodes", "Nodes that are up", "role", roles)
        yield _labelled(gauge, "gamehall_node_games", "Games that a node has", "node", games)
        yield _labelled(gauge, "gamehall_node_lag_seconds", "How long input queues in a node", "node", lags_s)

    def _totals(self) -> Iterator[Metric]:
        status, counter = self._status, CounterMetricFamily
        yield counter("gamehall_moves", "Actions that reached a referee", status.moves)
        yield counter("gamehall_hand_overs", "Times that a game was handed over", status.hand_overs)
        yield counter("gamehall_evictions", "Gateway workers given up for silence", status.evictions)
        yield counter("gamehall_record_dropped", "Rows that the database refused", status.record_dropped)
        yield _labelled(counter, "gamehall_games_started", "Games started", "kind", status.games_started)
        yield _labelled(counter, "gamehall_games_ended", "Games ended, void or not", "kind", status.games_ended)
        yield _labelled(counter, "gamehall_games_void", "Games that count for nothing", "kind", status.games_void)
        relay = status.relay
        buckets = list(zip([*map(str, relay.bounds_s), "+Inf"], accumulate(relay.counts), strict=True))
        yield HistogramMetricFamily("gamehall_relay_seconds", "Gateway to referee and back", buckets, relay.sum_s)

    def _arenas(self) -> Iterator[Metric]:
        status, gauge, counter = self._status, GaugeMetricFamily, CounterMetricFamily
        versions = {str(arena.id): arena.versions_waiting for arena in status.arenas}
        games = {str(arena.id): arena.games_to_play for arena in status.arenas}
        yield gauge("gamehall_runners", "Runners that take jobs", status.runners)
        yield gauge("gamehall_runner_slots", "Jobs that the runners can hold at once", status.runner_slots)
        yield _labelled(gauge, "gamehall_jobs", "Jobs that runners hold", "kind", status.jobs)
        yield _labelled(counter, "gamehall_jobs_done", "Jobs that counted", "kind", status.jobs_done)
        yield _labelled(counter, "gamehall_jobs_undone", "Jobs given or taken back", "kind", status.jobs_undone)
        yield _labelled(gauge, "gamehall_arena_versions_waiting", "Versions not yet tried", "arena", versions)
        yield _labelled(gauge, "gamehall_arena_games_to_play", "Games that a ladder needs", "arena", games)


def _labelled(family: _Family, name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    metric = family(name, meaning, labels=[label])
    for key, value in sorted(values.items()):
        metric.add_metric([key], value)
    return metric
