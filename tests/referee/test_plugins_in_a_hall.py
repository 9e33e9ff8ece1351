"""Installed plug-ins in a real hall."""

import asyncio
from contextlib import ExitStack

import pytest

import gamehall_clients
from tests.gateway.web.visitors import fetch, run_async, visit
from tests.support.halls import Client, gamehall, wait_until
from tests.support.stdio_programs import FIRST_LEGAL, Watched, python, shell
from tests.system.failover.nodes import hand_overs, joining


@pytest.fixture(scope="module")
def hall(module_halls, site):
    return module_halls.serve({"sealed_bids.rounds": 2}, env={"PYTHONPATH": str(site)})


@pytest.fixture
def seekers(hall):
    with ExitStack() as stack:

        def seek(game, count=1, hall=hall, **options):
            clients = [Client(stack, hall) for _ in range(count)]
            for client in clients if game else ():
                client.tell("seek", game=game, options=options)
            return clients

        yield seek


def bid(players, prize):
    for player in players:
        while (state := player.next("state", your_turn=True))["view"]["prize"] != prize:
            pass
        player.tell("move", action=state["legal"][0], position=state["position"])


def test_three_play_the_example_before_a_spectator_and_outlive_their_referee(hall, seekers):
    players, [spectator] = seekers("sealed_bids", 3), seekers(None)
    starts = [player.next("start") for player in players]
    assert sorted(start["seat"] for start in starts) == [0, 1, 2]
    spectator.tell("observe", game=starts[0]["game"], moves=True)
    assert spectator.next("state")["view"] == {"prize": 1, "shown": [], "scores": [0, 0, 0]}
    bid(players, 1)
    spectator.next("state", position=4)
    with joining(hall, "referee"):
        hall.processes("referee")[0].kill()
    bid(players, 2)
    while (listed := spectator.next("moves"))["first"] + len(listed["moves"]) < 6:
        pass
    assert listed["moves"][-1]["position"] == 7
    ends = [client.next("end") for client in (*players, spectator)]
    assert {end["reason"] for end in ends} == {"most_points"}
    assert sorted(end["result"] for end in ends[:3]) == ["loss", "loss", "win"]


def test_the_seat_that_does_not_bid_loses_on_time_and_the_others_play_on(seekers):
    *prompt, idle = seekers("sealed_bids", 3, clock_s=2)
    seat = idle.next("start")["seat"]
    bid(prompt, 1)
    bid(prompt, 2)
    end = idle.next("end")
    assert (end["result"], end["reason"], end["places"][seat]) == ("loss", "most_points", 3)
    assert end["forfeits"] == [{"seat": seat, "reason": "timeout"}]


def test_a_program_that_crashes_at_a_table_is_blamed_and_placed_last_and_the_others_finish(hall):
    async def play(words):
        results = []
        async with Watched(words) as bridge:
            port = hall.port("json_lines")
            await gamehall_clients.Client(bridge.bot, "sealed_bids", port=port, on_end=results.append).run(1)
        return *results, *bridge.reports

    async def table():
        return await asyncio.gather(*map(play, [shell("read line; kill -SEGV $$"), *[python(FIRST_LEGAL)] * 2]))

    (result, report), *others = asyncio.run(table())
    assert (result.result, result.reason, result.forfeit, result.place) == ("loss", "most_points", "protocol_error", 3)
    assert report.fault.startswith("crashed (Segmentation fault) before it answered turn 1")
    assert report.fault in result.message
    assert [(its.forfeit, its.scores, report.fault) for its, report in others] == [("", result.scores, "")] * 2
    assert sum(result.scores) == 3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("raise", "ZeroDivisionError"),
        ("loop", "apply did not return within 1 s"),
        ("exit", "SystemExit(3)"),
        ("crash", "apply ended its process"),
        ("nobody to act", "to_act is empty"),
        ("stranger to act", "to_act must list distinct seats"),
        ("stranger wins", "winners must list distinct seats"),
        ("score NaN", "a score must be a finite number, and that of seat 0 is nan"),
        ("score infinity", "a score must be a finite number, and that of seat 0 is -inf"),
        ("score a huge int", "that of seat 0 is too large for a float"),
        ("score a string", "a score must be an int or a float, and seat 0 has '7'"),
        ("score too few", "a number for each of the 1 seats"),
        ("score too many", "a number for each of the 1 seats"),
        ("rank a string", "a score must be an int or a float, and seat 0 has '7'"),
        ("huge view", "view is larger than"),
        ("odd view", "view is not JSON"),
    ],
)
def test_a_fault_ends_its_own_game_and_no_other(seekers, fault, cause):
    victim, bystander = seekers("faulty", 2)
    bystander.move("count")
    state = bystander.next("state", view=1)
    victim.move(fault)
    end = victim.next("end")
    assert (end["result"], end["reason"]) == ("void", "game_fault")
    assert cause in end["message"]
    bystander.tell("move", action="count", position=state["position"])
    assert bystander.next("state")["view"] == 2


def test_games_stuck_for_longer_than_a_referee_may_be_silent_are_not_handed_over(hall, seekers):
    before, victims = hand_overs(hall), seekers("faulty", 6)
    states = [victim.next("state") for victim in victims]
    for victim, state, fault in zip(victims, states, ["sleep", "loop in C"] * 3, strict=True):
        victim.tell("move", action=fault, position=state["position"])
    assert all("did not return" in victim.next("end")["message"] for victim in victims)
    assert hand_overs(hall) == before
    assert "silent for" not in hall.log


def test_a_game_and_its_move_list_go_on_when_its_notation_hangs(seekers):
    [player], [spectator] = seekers("faulty_notation"), seekers(None)
    spectator.tell("observe", game=player.next("start")["game"], moves=True)
    player.move("count")
    assert spectator.next("moves")["moves"][0]["notation"] == "count 0"
    player.move("sleep")
    player.move("count")
    spectator.next("state", view=3)
    assert spectator.next("moves", first=1)["moves"][0] == {"seat": 0, "position": 3}


def test_a_stuck_worker_dies_with_its_referee(halls, site, seekers):
    hall = halls.serve({"plug_in_timeout_s": 60}, env={"PYTHONPATH": str(site)})
    seekers("faulty", hall=hall)[0].move("loop in C")
    hall.wait_for_log("the loop has begun")
    [referee] = hall.processes("referee")
    workers = referee.children()
    assert len(workers) == 2
    referee.kill()
    wait_until(lambda: not set(workers) & set(hall.processes()), "the workers to die")


def test_a_signal_to_a_worker_does_not_end_it_before_its_referee(hall, seekers):
    [player], [referee] = seekers("faulty"), hall.processes("referee")
    player.move("count")
    for worker in (workers := referee.children()):
        worker.terminate()
    player.move("count")
    assert player.next("state")["view"] == 2
    assert referee.children() == workers


def test_a_plug_in_that_cannot_be_imported_is_named_in_the_log(hall):
    assert "the game unimportable is left out: importing no_such_module:Game raises ModuleNotFoundError" in hall.log


def test_a_plug_in_that_cannot_be_imported_does_not_hide_a_mistyped_setting(installed):
    run = gamehall("serve", "--set", "referes=1")
    assert "referees" in run.stderr
    assert "Traceback" not in run.stderr


@run_async
async def test_the_hall_serves_a_games_own_renderer(hall, site):
    async with visit(hall) as http:
        _, described = await fetch(http, "/api/hall")
        async with http.get(described["games"]["sealed_bids"]["renderer"]) as response:
            assert response.content_type == "text/javascript"
            assert await response.text() == (site / "sealed_bids.js").read_text()
