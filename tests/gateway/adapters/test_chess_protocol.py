import pytest

from tests.support.lobby_clients import JsonClient, TextClient
from tests.system.simulation.world import World


class Player:
    def __init__(self, world, name=None, gateway=0):
        self.connection = world.connect("chess", gateway)
        if name is not None:
            self.connection.send(name + b"\n")
            world.run(0.1)

    def lines(self):
        return self.connection.read().decode().split()

    def say(self, line):
        self.connection.send(line + b"\n")
        return self.lines()


def hall(seed=0, **options):
    return World.hall(seed, referees=2, gateways=2, games={"chess": options})


def pair(world):
    white, black = Player(world, b"ann"), Player(world, b"bob", 1)
    assert (white.lines(), black.lines()) == (["0", "0"], ["1", "0"])
    return white, black


def test_a_game_is_relayed_and_ends_with_the_winner():
    white, black = pair(hall())
    assert white.say(b"F2F3\r") == ["0", "1"]
    assert black.say(b"e7-e5") == ["f2:f3", "1", "0", "0"]
    for byte in b"g2:g4":
        white.connection.send(bytes([byte]))
    assert white.say(b"") == ["e7:e5", "0", "0", "1"]
    assert black.say(b"d8:h4") == ["g2:g4", "1", "0", "1"]
    assert white.lines() == ["d8:h4", "1"]
    assert white.connection.closed and black.connection.closed


@pytest.mark.parametrize(("move", "relayed"), [(b"b7a8Q", ["b7:a8", "1"]), (b"b7:a8n", ["b7:a8n", "1"])])
def test_only_an_underpromotion_has_a_letter(move, relayed):
    white, black = pair(hall())
    for first, second in [(b"a2a4", b"b7b5"), (b"a4b5", b"a7a6"), (b"b5a6", b"c8b7"), (b"a6b7", b"b8c6")]:
        white.say(first)
        black.say(second)
    white.say(move)
    assert black.lines() == relayed


@pytest.mark.parametrize("line", [b"e2:e5", b"e4", b"", b"\xff\x00", b"x" * 100_000], ids=range(5))
def test_a_bad_move_gets_one_and_the_turn_again(line):
    white, black = pair(hall())
    assert (white.say(line), black.lines()) == (["1", "0"], [])
    assert white.say(b"e2:e4") == ["0", "1"]


def test_joined_lines_count_until_one_is_legal_and_out_of_turn_none_does():
    white, black = pair(hall())
    assert black.say(b"e7:e5") == []
    assert white.say(b"e2:e5\ne2:e4\nd2:d4") == ["1", "0", "0", "1"]
    black.say(b"e7:e5")
    assert white.lines() == ["e7:e5", "0"]


@pytest.mark.parametrize("stops_at_s", [0.5, 0.99, 99])
@pytest.mark.parametrize("seed", range(4))
def test_illegal_moves_never_hold_a_game_past_its_clock(seed, stops_at_s):
    world = hall(seed, clock_s=1)
    white, black = pair(world)
    began = world.now - 0.2
    while world.now < began + 1.3:
        if world.now < began + stops_at_s:
            white.connection.send(b"a1:a1\n" * 5)
        world.run(0.005)
    assert black.lines() == ["1"] and black.connection.closed


def test_a_move_that_races_the_flag_has_one_outcome():
    seen = set()
    for step in range(12):
        world = hall(step, clock_s=1)
        white, black = pair(world)
        world.run(0.75 + step * 0.015)
        white.connection.send(b"e2:e4\n")
        world.run(0.3)
        seen.add((*white.lines(), "/", *black.lines(), black.connection.closed))
    assert seen == {("0", "1", "/", "e2:e4", "1", False), ("1", "/", "1", True)}


def test_names_are_made_to_fit():
    world = hall()
    for name in (b"no name", b"\xef\xbb\xbfno name\r", b"", b"x" * 5000):
        Player(world, name)
    games = JsonClient.login(world, "cy").do("games")["games"]
    assert sorted(game["players"] for game in games) == [["guest", "guest-2"], ["no_name", "no_name-2"]]


@pytest.mark.parametrize("name", [None, b"ann#wrong", b"ann vs nobody", b"ann vs ann"])
def test_silence_a_wrong_token_or_a_failed_challenge_gets_minus_one(name):
    world = World.hall(lobby={"login_timeout_s": 1})
    player = Player(world, name)
    world.run(1.2)
    assert player.lines() == ["-1"] and player.connection.closed


def test_a_stopping_gateway_gives_no_result():
    world = hall()
    white, _ = pair(world)
    gateway = white.connection.gateway
    gateway.stop()
    gateway.call(gateway.node.hurry)
    assert white.lines() == ["-1"]


def test_a_void_game_gives_no_result(monkeypatch):
    white, black = pair(hall())
    monkeypatch.delattr("gamehall_games.chess.Chess._record")
    assert white.say(b"e2:e4") == black.lines() == ["-1"]


@pytest.mark.parametrize(("leave", "told"), [("disconnect", []), ("half_close", ["1"])])
def test_leaving_loses(leave, told):
    white, black = pair(hall())
    getattr(white.connection, leave)()
    assert (white.lines(), black.lines()) == (told, ["1"])


def test_a_lobby_player_is_challenged_and_watched_and_its_draw_offer_is_not_heard():
    world = hall()
    blue, cy = TextClient.login(world, "blue", 1), JsonClient.login(world, "cy")
    ann = Player(world, b"ann VS Blue")
    cy.do("observe", game=cy.do("games")["games"][0]["game"])
    assert ann.say(b"e2:e4") == ["0", "0", "0", "1"]
    blue.do("DRAW")
    blue.do("MOVE Nf6")
    assert ann.lines() == ["g8:f6", "0"]
    assert cy.events("state")[-1]["view"]["moves"] == "e2e4 g8f6"
    blue.do("RESIGN")
    assert ann.lines() == ["0"]
