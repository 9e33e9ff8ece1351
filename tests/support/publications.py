"""Publishes what was played in the hall on a fake clock (`tests.system.simulation.world`)."""

import json

from gamehall.publishing.publication import publish
from gamehall.publishing.sources import Database
from tests.support.organiser import show


def play_out(world, clients, number=1, act=lambda client, state: None):
    """Until the tournament is over, each plays its last legal move, unless `act` returns that it has done otherwise."""
    give_up_at = world.now + 600
    while show(world, number)["head"]["status"] == "running":
        assert world.now < give_up_at
        for client in clients:
            for state in client.events("state"):
                if state["your_turn"] and not act(client, state):
                    client.ask("move", action=state["legal"][-1], position=state["position"])


def source_of(world, record, number=1, without=(), **more):
    """Copies the world's record into a real one, but for the games in `without`. `more` is written too."""
    world.run(1)
    kept = world.database
    results = [result for game, result in kept.results.items() if game not in without]
    parts = {"accounts": kept.accounts, "pages": kept.pages, "rulings": kept.rulings, "arena_pages": kept.arena_pages}
    record.store(*results, profiles=kept.profiles, **{name: its.values() for name, its in parts.items()}, **more)
    return Database(number, record.url, record.folder, "The hall")


def published(world, record, number=1, **more):
    """The folder, and the outcome."""
    folder = record.folder / "www"
    return folder, publish(source_of(world, record, number, **more), folder)


def files_in(folder):
    """The bytes of each, by name."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def read(folder, name):
    return json.loads((folder / name).read_text())
