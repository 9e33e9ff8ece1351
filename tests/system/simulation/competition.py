"""A tournament inside the simulation, and what must be true of it at the end."""

from collections import Counter

from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.tournament import Head, Match
from tests.system.simulation.json_bot import JsonBot


class EntrantBot(JsonBot):
    """Logs in under its own name, and waits to be given games."""

    def __init__(self, world, audit, name):
        super().__init__(world, audit)
        self.name = name

    def log_in(self):
        self.send("login", name=self.name)

    def on_response(self, response):
        # Its last connection may still hold the name, at a gateway that is frozen or cut off.
        if response.get("error") == "name_taken":
            self.redial()
        else:
            super().on_response(response)

    def seek(self):
        pass

    def on_tournament(self, _news):
        pass


def draw_spec(shape):
    size = shape.randint(2, 5)
    return {
        "game": "corral",
        "format": shape.choice(["league", "cup", "swiss"] if size < 5 else ["league"]),
        "games_per_pairing": shape.randint(1, 3),
        "roster": [f"entrant-{number}" for number in range(size)],
        "absent_wait_s": 20,
        "busy_wait_s": 30,
    }


def stored_head(world):
    return Head.model_validate_json(world.database.pages[1, 0, 0].json)


def check_tournament(world):
    """It counts each game that was played for it, once, and with the result that is on record."""
    matches = [Match.model_validate_json(page.json) for page in world.database.pages.values() if page.round]
    bouts = [bout for match in matches for bout in match.bouts]
    assert bouts and all(bout.points for bout in bouts)
    played = {
        game: Ending.FromString(result.ending)
        for game, result in world.database.results.items()
        if Opening.FromString(result.entries[0]).tournament and Ending.FromString(result.ending).reason != "hall_fault"
    }
    if world.saved_state.evicted:
        # A result that was cut off from the matchmaker while its gateway failed can turn up after its replay has begun.
        played = {game: ending for game, ending in played.items() if game not in world.database.rulings}
    counted = Counter(bout.game for bout in bouts if bout.game)
    assert counted == Counter(played.keys()), "a game was replayed, or counted twice"
    for bout in bouts:
        assert not bout.game or bout.points[played[bout.game].winners[0]] == 1
