from tests.system.failover.nodes import open_hall, wait_for_status
from tests.system.failover.players import unharmed_crowd


def test_workers_with_referees_of_their_own_share_games_and_stop_cleanly(halls):
    hall = open_hall(halls, {"referees": 0, "gateway.own_referee": "true"})
    assert not hall.processes("referee")

    def both_have_games(status):
        return [bool(node["games"]) for node in status["nodes"] if node["role"] == "referee"] == [True, True]

    with unharmed_crowd(hall.port(), bots=20):
        wait_for_status(hall, both_have_games, "games at both referees")
    hall.stop()
    assert hall.supervisor.returncode == 0
    assert not list((hall.folder / "gamehall-data").glob("spool/*"))
