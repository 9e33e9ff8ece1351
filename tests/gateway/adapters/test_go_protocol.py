import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from gamehall_proto.journal_pb2 import Ending
from tests.system.simulation.world import World

END_GAME = ["end-game"]
EMPTY = [[" ", " "], [" ", " "]]


class Player:
    def __init__(self, world, name=None):
        self.connection = world.connect("go")
        assert self.hear() == [["register"]]
        if name is not None:
            self.connection.send(json.dumps(name).encode())

    def hear(self):
        return [json.loads(line) for line in self.connection.read().splitlines()]

    def say(self, data):
        self.connection.send(data)
        return self.hear()


def hall(size=2, **settings):
    """A world, with the causes of the faults that its matchmaker has been told of."""
    world = World.hall(games={"go": {"size": size}}, **settings)
    manager, world.faults = world.matchmaker.node.tournament_manager, []
    player_failed = manager.player_failed
    manager.player_failed = lambda key, kind, cause: (world.faults.append(cause), player_failed(key, kind, cause))
    return world


def pair(world, names=("ann", "bob")):
    """Black, who has been asked for a move, and White."""
    players = [Player(world, name) for name in names]
    world.run(1.5)
    black, white = sorted(players, key=lambda player: player.connection.unread)
    assert [message[0] for message in black.hear()] == ["receive-stones", "make-a-move"]
    assert white.hear() == [["receive-stones", "W"]]
    return black, white


def ending(world):
    world.run(2)
    [result] = world.database.results.values()
    return Ending.FromString(result.ending)


def test_players_are_paired_again_only_when_both_have_said_ok():
    world = hall()
    black, white = pair(world, ["no name", "no name"])
    for byte in b' "2\\u002d1"\r\n':
        black.say(bytes([byte]))
    board = [[" ", "B"], [" ", " "]]
    assert white.hear() == [["make-a-move", [board, EMPTY]]]
    white.say(b'"pass"')
    assert black.hear() == [["make-a-move", [board, board, EMPTY]]]
    assert (black.say(b'"pass"'), white.hear()) == ([END_GAME], [END_GAME])
    black.say(b'"OK"')
    assert (ending(world).winners, black.hear()) == ([0], [])
    assert white.say(b'"OK"')[0][0] == black.hear()[0][0] == "receive-stones"
    assert world.faults == []


def test_the_first_turn_comes_a_pause_after_the_stones_and_the_pause_is_free():
    world = World.hall(games={"go": {"move_timeout_s": 1}}, go_wire={"pause_s": 3})
    players = Player(world, "ann"), Player(world, "bob")
    world.run(2.9)
    black, white = sorted(players, key=lambda player: player.connection.unread)
    assert black.connection.read() == b'["receive-stones","B"]\n'
    world.run(0.8)
    black.say(b'"1-1"')
    assert white.hear()[-1][0] == "make-a-move"


@pytest.mark.parametrize(
    ("sent", "detail"),
    [
        (b'"3-1"', 'sent "3-1": 3-1 is off the 2 x 2 board'),
        (b'"GO has gone crazy!"', 'sent "GO has gone crazy!": a move is "pass"'),
        (b"[1, 1]", "sent [1, 1], which is not a JSON string"),
        (b'"1-1\n\xff', 'sent "1-1\\n\\xff, which is not a JSON string'),
        (b'"\\ud800"', 'sent "\\ud800", which is not a JSON string'),
        (b"[" * 100_000, "sent [[[["),
        (b'"' + b"x" * 100_000, "sent more than 4096 bytes"),
        (b'"1-1""2-2"', 'sent "2-2" when no reply was due'),
        (b'"1-1""ann#a-secret-token"', 'sent "ann#..." when'),
        (b'"1-', 'time-out: no move within 60 s, having sent only "1-'),
    ],
    ids=range(10),
)
def test_a_cheater_forfeits_and_the_record_quotes_it(sent, detail):
    world = hall()
    black, _ = pair(world)
    black.say(sent)
    world.run(61)
    assert (ending(world).forfeited, black.connection.closed) == (0, True)
    assert world.faults[0].startswith(detail)
    assert detail.partition(", having")[0] in ending(world).detail


def test_a_move_that_crosses_the_end_of_the_game_is_awaited_and_dropped():
    world = hall()
    black, white = pair(world)
    white.connection.disconnect()
    assert (ending(world).winners, black.hear()) == ([0], [])
    assert black.say(b'"1-1"') == [END_GAME]
    assert black.say(b'"OK"') == []
    assert (world.faults, black.connection.closed) == (["dropped the connection"], False)


@pytest.mark.parametrize(("reply", "cause"), [(b'"ok"', 'sent "ok" in reply'), (b"", "time-out: no reply to end-game")])
def test_a_bad_reply_to_end_game_is_blamed_and_the_result_stands(reply, cause):
    world = hall()
    black, white = pair(world)
    for player, sent in [(black, b'"1-1"'), (white, b'"pass"'), (black, b'"pass"'), (white, b'"OK"'), (black, reply)]:
        player.say(sent)
    world.run(61)
    [fault] = world.faults
    assert fault.startswith(cause) and black.connection.closed and ending(world).winners == [0]


def test_failing_to_register_in_time_or_with_the_right_token_is_blamed():
    world = hall()
    refused, mute = Player(world, "ann#wrong"), Player(world)
    world.run(61)
    assert (refused.hear(), refused.connection.closed, mute.connection.closed) == ([], True, True)
    assert world.faults == ["failed to register: that is not the token of ann", "time-out: no reply to register"]


def test_a_tournament_ends_with_end_game_and_a_clean_close():
    world = hall()
    world.run(10)
    world.organise("tournament.create", spec={"game": "go", "format": "league", "size": 2})
    black, white = pair(world, ["no name", "a\x1bb"])
    for player, sent in [(black, b'"1-1"'), (white, b'"pass"'), (black, b'"pass"')]:
        player.say(sent)
    world.run(5)
    assert white.hear() == [END_GAME]
    assert (black.say(b'"OK"'), white.say(b'"OK"')) == ([], [])
    world.run(5)
    assert (black.connection.closed, white.connection.closed, world.faults) == (True, True, [])
    report = json.dumps(world.organise("tournament", tournament=1))
    assert '"no name"' in report and '"a b"' in report


def test_a_board_too_big_for_one_read_is_warned_of(caplog):
    pair(hall(size=13))
    assert "a 13 x 13 board outgrows" in caplog.text


def test_players_that_take_one_recv_for_one_message_play_game_after_game(halls):
    real_hall = halls.serve()

    def play(_):
        with real_hall.connect("go") as connection:
            heard = []
            while heard.count("end-game") < 3:
                kind, *arguments = json.loads(connection.recv(2048))
                heard.append(kind)
                replies = {"register": "no name", "make-a-move": "pass", "end-game": "OK"}
                if kind == "make-a-move" and len(arguments[0]) == 1:
                    connection.sendall(b'"5-5"')
                elif kind in replies:
                    connection.sendall(json.dumps(replies[kind]).encode())
            return heard.count("make-a-move")

    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(play, "ab")) == 9
