from tests.system.failover.nodes import hand_overs, open_hall
from tests.system.failover.players import unharmed_crowd


def test_a_saturated_hall_gives_up_no_node_and_no_instant_bot_loses_on_time(halls):
    hall = open_hall(halls)
    with unharmed_crowd(hall.port(), bots=2000, think_ms=0) as load:
        load.until(lambda now: now.elapsed_s > 6, "the load to outlast the silence limit and the move time")
    assert "lost the link" not in hall.log
    assert not hand_overs(hall)
