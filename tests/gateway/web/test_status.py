"""How trouble is shown for the operator, and what a visitor is not told."""

from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from gamehall.commands import status as status_command
from gamehall_clients.sdk.api import Api, Unavailable
from gamehall_gateway.web.metrics import HallCollector
from gamehall_gateway.web.status import _plain
from gamehall_proto.status_pb2 import Histogram, Status, StatusQuery
from tests.support.arenas import SimulatedArena
from tests.support.halls import port_block, wait_until
from tests.system.simulation.world import World

AILING = Status(disk_trouble="the disk is full", record_dropped=2, relay=Histogram(counts=[0]))


def test_the_metrics_show_a_full_disk_and_refused_rows():
    values = {sample.name: sample.value for family in HallCollector(AILING).collect() for sample in family.samples}
    assert (values["gamehall_disk_healthy"], values["gamehall_record_dropped_total"]) == (0, 2)


def test_the_status_command_shows_a_full_disk_and_refused_rows(monkeypatch):
    monkeypatch.setattr(Api, "get", Mock(return_value=_plain(AILING)))
    output = CliRunner().invoke(status_command.command).output
    assert "the disk is full" in output
    assert "2 rows that the database refused" in output


def test_the_status_and_the_metrics_show_an_arena_that_waits_for_a_runner(monkeypatch):
    (arena := SimulatedArena(slots=0)).submit("ann", "random")
    status = arena.world.matchmaker.node.status.status(StatusQuery())
    monkeypatch.setattr(Api, "get", Mock(return_value=_plain(status)))
    output = CliRunner().invoke(status_command.command).output
    assert "none is connected" in output and "2 entrants; waiting versions: 1, games: 0" in output
    values = {sample.name: sample.value for family in HallCollector(status).collect() for sample in family.samples}
    assert (values["gamehall_runners"], values["gamehall_arena_versions_waiting"]) == (0, 1)


def test_the_status_command_names_a_referee_and_a_gateway_for_as_long_as_they_have_no_link(monkeypatch):
    world = World.hall(referees=2, gateways=2)
    referee, gateway = world.with_role("referee")[0], world.with_role("gateway")[1]

    def missing_links():
        world.run(10)
        monkeypatch.setattr(Api, "get", Mock(return_value=_plain(world.matchmaker.node.status.status(StatusQuery()))))
        lines = CliRunner().invoke(status_command.command).output.splitlines()
        return [" ".join(line.split()) for line in lines if line.startswith("No link")]

    world.partitions.add((gateway, referee))
    assert missing_links() == [f"No link between {referee.name} and {gateway.name}"]
    world.partitions.clear()
    assert missing_links() == []


def test_the_address_of_a_database_that_is_away_is_in_the_log_and_in_no_answer(halls):
    with port_block() as closed:
        hall = halls.serve({"referees": 0, "record.url": f"postgresql://halluser@127.0.0.1:{closed}/halldb"})
        api = Api("127.0.0.1", hall.port("web"))
        told = wait_until(lambda: api.get("/api/status")["record_trouble"], "the database to be missed")
        for path in ("/api/games", "/api/games/1"):
            with pytest.raises(Unavailable, match="the record cannot be read") as refusal:
                api.get(path)
            told += str(refusal.value)
    assert [word for word in ("127.0.0.1", str(closed), "halluser", "halldb") if word in told] == []
    assert str(closed) in hall.log
