"""Players who meet again at once take turns at the first seat."""

import pytest

from tests.support.lobby_clients import JsonClient, TextClient


@pytest.mark.parametrize(("game", "seats"), [("chess", [0, 1, 0, 1]), ("tictactoe", [0, 0, 0, 0])])
def test_automatic_players_swap_seats_unless_the_game_says_otherwise(world, game, seats):
    ann, _ = JsonClient.login(world, "ann", auto=game), TextClient.login(world, f"bob AUTO {game}", -1)
    for seat in seats:
        assert [start["seat"] for start in ann.events("start")] == [seat]
        ann.do("resign")


def test_the_earlier_login_starts_a_rematch_of_tictactoe_whoever_asks_first(world):
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob", -1)
    for seat in (1, 0, 0):
        bob.do("seek", game="tictactoe")
        ann.do("seek", game="tictactoe")
        assert [start["seat"] for start in ann.events("start")] == [seat]
        ann.do("resign")


def test_players_who_seek_again_swap_seats_whoever_asks_first(world):
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob", -1)
    for seat in (0, 1, 0):
        ann.do("seek", game="go")
        bob.do("seek", game="go")
        assert [start["seat"] for start in ann.events("start")] == [seat]
        ann.do("resign")


def test_go_course_players_swap_colours_whoever_says_ok_first(world):
    players = [world.connect("go"), world.connect("go", -1)]
    replies = [b'"ann"', b'"bob"']
    for black in (0, 1, 0):
        for player, reply in zip(players, replies, strict=True):
            player.send(reply)
            world.run(0.5)
        assert b'["receive-stones","B"]' in players[black].read()
        for mover in (black, 1 - black):
            players[mover].send(b'"pass"')
            world.run(0.5)
        replies = [b'"OK"', b'"OK"']
        assert all(player.read().endswith(b'["end-game"]\n') for player in players)
