"""What an organiser does in the hall on a fake clock."""

import hashlib


def create(world, *roster, **spec):
    return world.organise("tournament.create", spec={"game": "tictactoe", "roster": roster, **spec})["id"]


def start(world, *roster, **spec):
    world.organise("tournament.start", tournament=create(world, *roster, **spec))
    world.run(0.5)


def show(world, number=1):
    return world.organise("tournament", tournament=number)


def table(world):
    world.run(1)
    report = show(world)
    assert report["head"]["status"] == "finished"
    return [(row["rank"], row["name"], row["points"]) for row in report["standings"]]


def register(world, name, token, reissue=False):
    hashes = {name: hashlib.sha256(token.encode()).hexdigest()}
    return world.organise("players.register", hashes=hashes, reissue=reissue)["issued"]


def restart_matchmaker(world):
    world.matchmaker.kill()
    world.start_matchmaker()
    world.run(5)
