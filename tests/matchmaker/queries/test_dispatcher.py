"""Costly queries get a fixed share of the matchmaker, and hold up no others."""

import pytest

from gamehall_matchmaker.queries import dispatcher
from gamehall_matchmaker.tournaments.reports import EncodedReport
from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import World


def flood(world, count, topic="who", **arguments):
    """The list that the answers and the errors will fill."""
    replies = []
    for _ in range(count):
        world.send_query(topic, arguments or {"page": 1}, replies.append)
    return replies


def test_logins_the_organiser_other_topics_and_other_gateways_pass_a_flood_of_lists():
    world = World.hall(gateways=2)
    replies = flood(world, 1000)
    JsonClient.login(world, "ann").do("games")
    JsonClient.login(world, "bob", 1).do("who")
    world.organise("connections.any", name="ann")
    assert 0 < len(replies) < 500


def test_lists_are_answered_at_a_fixed_pace_however_many_turns_there_are():
    world = World.hall()
    replies = flood(world, 1000)
    for _ in range(400):
        world.matchmaker.call(lambda: None)
        world.run(0.005)
    per_s = dispatcher.COSTLY_WORK_PER_S / dispatcher.LISTING_WORK
    assert len(replies) == pytest.approx((1 + 2) * per_s, rel=0.05)


def test_a_flood_of_long_openings_is_paced_and_other_options_pass_it():
    world = World.hall()
    opening = {"moves": "e4 e4" + " " * 1400}
    replies = flood(world, 100, "terms", kind="chess", options=opening, name="ann", limits="")
    JsonClient.login(world, "bob").do("seek", game="chess", options={"clock_s": 5})
    assert 0 < len(replies) < 50


def test_a_full_queue_refuses_at_once():
    world = World.hall()
    replies = flood(world, dispatcher.MAX_WAITING + 1)
    world.run(0.05)
    assert [each.code for each in replies if isinstance(each, Exception)] == ["too_many_requests"]


def test_a_report_that_is_too_long_is_refused_without_being_built(monkeypatch):
    world = World.hall(gateway={"max_unsent_bytes": 4096})
    spec = {"game": "tictactoe", "roster": [f"p{number}" for number in range(12)], "absent_wait_s": 0}
    number = world.organise("tournament.create", spec=spec)["id"]
    world.organise("tournament.start", tournament=number)
    world.run(10)
    with monkeypatch.context() as patch:
        patch.delattr(EncodedReport, "report")
        assert JsonClient.login(world, "ann").error("tournament", tournament=number) == "too_large"
    assert len(world.organise("tournament", tournament=number)["matches"]) == 66
