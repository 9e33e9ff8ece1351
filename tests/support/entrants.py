"""Registered players on any protocol, for the hall on a fake clock (`tests.system.simulation.world`)."""

import json
from random import Random

from gamehall_clients.corral.strategies import STRATEGIES
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.tokens import hash_token
from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import World

TOKENS = {name: f"t{hash_token(name)[:32]}" for name in ("ann", "bob")}
PLAY, WIN, LOSE = b"\x04", b"\x06", b"\x02"


def hall(**settings):
    """A hall with two gateways, in which ann and bob are registered."""
    world = World.hall(gateways=2, **settings)
    world.organise("players.register", hashes={name: hash_token(each) for name, each in TOKENS.items()}, reissue=False)
    return world


def login(world, name, gateway=0, **arguments):
    return JsonClient.login(world, name, gateway, token=TOKENS[name], **arguments)


def switch(world, protocol, name, gateway=0):
    """A connection that speaks the protocol under that name."""
    connection = JsonClient.greet(world, gateway).connection
    request = {"do": "switch", "protocol": protocol, "name": name, "token": TOKENS.get(name, "")}
    connection.send(json.dumps(request).encode() + b"\n")
    response, _, connection.unread = connection.read().partition(b"\n")
    assert json.loads(response)["name"] == name, response
    return connection


def speak(world, protocol, first_bytes, gateway=0):
    connection = world.connect(protocol, gateway)
    connection.send(first_bytes)
    world.run(0.05)
    return connection


def play_corral(world, *connections):
    """Play one game out. Returns the board's size, the winner and the loser."""
    world.run(0.5)
    (first, mover), (second, other) = sorted(((c.read(), c) for c in connections), key=lambda each: -len(each[0]))
    size, move = second[1], first[2:]
    while not move.startswith(WIN):
        mover.send(move[:2] + STRATEGIES["random"](size, move[2:], Random(0)))
        mover, other = other, mover
        move = mover.read()
    assert (other.read(), other.closed) == (LOSE, True)
    return size, mover, other


def stored_openings(world):
    world.run(2)
    return [Opening.FromString(result.entries[0]) for result in world.database.results.values()]


def log_of(world, name):
    return world.organise("connections.any", name=name)["connections"]
