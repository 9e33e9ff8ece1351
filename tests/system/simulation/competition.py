"""A tournament inside the simulation, and what must be true of it at the end."""

from collections import Counter
from itertools import permutations

from gamehall_proto.endings import is_halls_fault
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.places import places_of
from gamehall_proto.tokens import house_token
from gamehall_proto.tournament import Head, Match
from tests.system.simulation.json_bot import JsonBot
from tests.system.simulation.world import SECRET

TABLE_SHARE = 0.25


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


class TableBot(EntrantBot):
    """An entrant of a tournament of `Picks`, which now and then resigns."""

    def choose(self, state):
        return self.world.random.choice(state["legal"])

    def move(self, state):
        if self.world.random.random() < 0.05 and self.in_game and self.game == state["game"]:
            self.send("resign")
        else:
            super().move(state)


class HouseBot(TableBot):
    def connected(self):
        """It logs in before it resumes, as the library does, or it would keep the name of the seat that it filled."""
        self.seen = {}
        self.send("hello", version=1)
        self.log_in()
        if self.token:
            self.send("resume", token=self.token)

    def log_in(self):
        self.send("login", name=self.name, token=house_token(SECRET), games=["picks"])


def entrant_bots(world, audit, spec):
    if spec["game"] != "picks":
        return [EntrantBot(world, audit, name) for name in spec["roster"]]
    house = [HouseBot(world, audit, "picks-random") for _ in range(spec["seats"] - 1)]
    # The last entrant of a larger field never comes.
    return house + [TableBot(world, audit, name) for name in spec["roster"][:5]]


def draw_table_spec(shape):
    format_ = shape.choice(["league", "cup", "swiss"])
    return {
        "game": "picks",
        "format": format_,
        "seats": (seats := shape.randint(3, 4)),
        "roster": [f"entrant-{number}" for number in range(shape.randint(2, seats if format_ == "league" else 6))],
        "options": {"move_timeout_s": 4},
        "absent_wait_s": 20,
        "busy_wait_s": 30,
    }


def draw_spec(shape):
    if shape.random() < TABLE_SHARE:
        return draw_table_spec(shape)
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
    matches = [
        Match.model_validate_json(page.json)
        for page in world.database.pages.values()
        if page.round and page.tournament == 1
    ]
    bouts = [bout for match in matches for bout in match.bouts]
    assert bouts and all(bout.points for bout in bouts)
    played = {
        game: Ending.FromString(result.ending)
        for game, result in world.database.results.items()
        if Opening.FromString(result.entries[0]).tournament == 1
        and not is_halls_fault(Ending.FromString(result.ending))
    }
    if world.saved_state.evicted:
        # A result that was cut off from the matchmaker while its gateway failed can turn up after its replay has begun.
        played = {game: ending for game, ending in played.items() if game not in world.database.rulings}
    counted = Counter(bout.game for bout in bouts if bout.game)
    assert counted == Counter(played.keys()), "a game was replayed, or counted twice"
    for bout in (bout for bout in bouts if bout.game):
        places = places_of(played[bout.game], len(bout.entrants))
        came = [seat for seat, entrant in enumerate(bout.entrants) if entrant not in bout.missing]
        for one, other in permutations(came, 2):
            assert (places[one] < places[other]) == (bout.points[one] > bout.points[other]), "points go by place"
