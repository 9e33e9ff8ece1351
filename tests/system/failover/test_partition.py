import sys
from pathlib import Path

from tests.support.halls import GAMEHALL
from tests.system.failover.nodes import frozen, hand_overs, joining, open_hall
from tests.system.failover.players import unharmed_crowd


def test_games_leave_a_referee_that_reaches_the_matchmaker_but_no_gateway(halls):
    ports = halls.base_port()
    matchmaker, relay_port, referee_port = f"127.0.0.1:{ports}", ports + 1, ports + 2
    hall = open_hall(halls, {"referees": 1, "bus.matchmaker": matchmaker})
    relay = halls.start([sys.executable, Path(__file__).with_name("relay.py"), relay_port, referee_port], 0, wait=False)
    bus = {
        "matchmaker": matchmaker,
        "referee_port": referee_port,
        "advertise": f"127.0.0.1:{relay_port}",
        "secret_file": hall.folder / "gamehall-data" / "secret",
    }
    with joining(hall, "referee"):
        halls.start([*GAMEHALL, "referee", *(f"--set=bus.{key}={value}" for key, value in bus.items())], 0, wait=False)

    with unharmed_crowd(hall.port()) as load, frozen(*relay.processes()):
        load.resumed()
        assert hand_overs(hall)
