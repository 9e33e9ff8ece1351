import json

import pytest

from gamehall_games.game import Options
from gamehall_games.play import Refused
from gamehall_games.real_time_play import RealTimePlay
from gamehall_proto.journal import HEADER, LEAVE, MOVE, parting
from gamehall_proto.journal_pb2 import Opening, Seat
from tests.support.unlisted_games import Race


def test_a_seat_that_has_left_cannot_act_although_the_rules_never_hear_that_it_left():
    game = Race(3, Options(), 0)
    game.to_act = (0, 1, 2)
    play = RealTimePlay(Opening(kind="race", seats=[Seat()] * 3, stand_ins=True), game, Options())
    play.apply(HEADER.pack(LEAVE, 1, 1, 0) + parting("resigned", ""))
    with pytest.raises(Refused, match="you are out of the game"):
        play.apply(HEADER.pack(MOVE, 1, 2, 0) + b'"step"')
    assert json.loads(play.changes(1))["to_act"] == json.loads(play.state(1))["to_act"] == [0, 2]
