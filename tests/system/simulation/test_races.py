"""Orders of events that only one seed in thousands draws."""

import logging
from contextlib import ExitStack, contextmanager

from gamehall_proto.bus_pb2 import Begin, Result, Seal
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.lobby_pb2 import Answer
from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import World


@contextmanager
def delayed(process, message_type):
    """The node gets such messages only when the block ends."""
    handlers, held = process.node.handlers, []
    handle, handlers[message_type] = handlers[message_type], lambda *message: held.append(message)
    yield
    handlers[message_type] = handle
    assert held
    for message in held:
        process.call(handle, *message)
    process.world.run(1)


def start_game(world):
    ann, _ = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    ann.do("play", opponent="bob")
    return ann, ann.events("start")[0]["token"]


def test_a_seal_that_arrives_after_its_game_is_released_leaves_no_journal_behind():
    world = World.hall(gateways=2)
    ann, token = start_game(world)
    gateway, returning = world.with_role("gateway")[1], JsonClient.greet(world, 1)
    with ExitStack() as last, delayed(gateway, Seal), delayed(world.matchmaker, Result):
        ann.do("resign")
        returning.send(f'{{"do":"resume","token":"{token}"}}')
        world.run(0.5)
        last.enter_context(delayed(gateway, Answer))
    assert returning.response()["error"] == "unavailable"
    assert not gateway.node.journals.by_game
    returning.do("resume", token=token)
    assert [end["result"] for end in returning.events("end")] == ["loss"]


def test_a_login_is_answered_though_an_earlier_resume_brings_a_name_first():
    world = World.hall(gateways=2)
    ann, token = start_game(world)
    gateway, returning = world.with_role("gateway")[1], JsonClient.greet(world, 1)
    with delayed(gateway, Answer):
        with delayed(gateway, Seal), delayed(world.matchmaker, Result):
            ann.do("resign")
            returning.send(f'{{"do":"resume","token":"{token}"}}')
            world.run(0.5)
        assert returning.response()["error"] == "unavailable"
        returning.send('{"do":"login"}')
        world.run(2)
    assert returning.response()["error"] == "conflict"


def test_an_offer_that_is_repeated_while_its_game_is_on_the_way_is_withdrawn():
    world = World.hall(gateways=2)
    gateway = world.with_role("gateway")[0]
    with delayed(gateway, Begin):
        ann, _ = JsonClient.login(world, "ann", auto="tictactoe"), JsonClient.login(world, "bob", 1, auto="tictactoe")
        world.run(0.5)
        gateway.call(gateway.node.cut, gateway.node.matchmaker, "a test")
        world.run(0.5)
        assert len(world.matchmaker.node.offers) == 1
    assert (len(ann.events("start")), len(world.matchmaker.node.offers)) == (1, 0)


def test_a_resumed_seat_that_arrives_before_its_name_can_be_played():
    world = World.hall()
    _, token = start_game(world)
    returning = JsonClient.greet(world)
    with delayed(world.with_role("gateway")[0], Answer):
        assert returning.do("resume", token=token)["name"] == "ann"
        returning.do("move", action=1, position=1)


def test_a_game_whose_opening_is_lost_blames_no_gateway_and_its_players_are_paired_again(caplog):
    caplog.set_level(logging.INFO)
    world = World.hall()
    referee = world.with_role("referee")[0]
    handlers = referee.node.handlers
    handle, handlers[Opening] = handlers[Opening], lambda *_: None
    players = [JsonClient.login(world, name, auto="tictactoe") for name in ("ann", "bob")]
    world.run(0.5)
    handlers[Opening] = handle
    referee.call(referee.node.cut, referee.node.matchmaker, "a test")
    world.run(3)
    assert [
        line for line in caplog.messages if line.startswith("void (the hall lost the game just as it was to begin)")
    ]
    assert [len(player.events("start")) for player in players] == [1, 1]
