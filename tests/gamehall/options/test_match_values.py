import pytest

from gamehall.options import match_values as values
from gamehall.options.match_player import WrittenPlayer, read_player
from gamehall_proto.match.terms import SearchLimits, TimeControl


@pytest.mark.parametrize(
    ("text", "moves", "base_s", "increment_s"),
    [
        ("10+0.1", 0, 10, 0.1),
        ("40/60", 40, 60, 0),
        ("40/2:30+1", 40, 150, 1),
        ("5", 0, 5, 0),
        (" 1:00.5+.05s", 0, 60.5, 0.05),
    ],
)
def test_a_time_control_may_leave_parts_out(text, moves, base_s, increment_s):
    assert values.read_time_control(text) == TimeControl(moves=moves, base_s=base_s, increment_s=increment_s)


def test_a_move_time_is_in_seconds_unless_it_says_otherwise():
    assert [values.read_movetime(text) for text in ("0.1", "100ms", "2s")] == [0.1, 0.1, 2]


def test_a_test_may_have_negative_bounds():
    sprt = values.read_bounds("[-1.75, 0.25]")
    assert (sprt.elo0, sprt.elo1) == (-1.75, 0.25)


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (values.read_time_control, "10+", "MOVES/SECONDS"),
        (values.read_time_control, "10+0,1", "MOVES/SECONDS"),
        (values.read_time_control, "0+1", "at least a millisecond"),
        (values.read_time_control, "5000/10", "1000"),
        (values.read_movetime, "0.1ms", "at least a millisecond"),
        (values.read_depth, "-1", "whole number"),
        (values.read_bounds, "5", "ELO0,ELO1"),
        (values.read_bounds, "5,0", "must be below"),
        (values.read_draw_rule, "20,8", "SCORE,MOVES,AFTER"),
        (read_player, ",name=new", "begin with a command"),
        (read_player, "sf,name=a,dept=3", "dept=3: the keys are name, protocol, tc"),
        (read_player, "sf,name=my engine", "no spaces"),
        (read_player, "sf,tc=fast", "tc=fast: write MOVES"),
    ],
)
def test_a_mistake_is_named(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("./sf --threads=2 --layers 8,16", WrittenPlayer("./sf --threads=2 --layers 8,16")),
        ("katago -set 'a=1,depth=2', name=kata", WrittenPlayer("katago -set 'a=1,depth=2'", name="kata")),
        (r"katago -set a=1\,b=2,protocol=gtp", WrittenPlayer(r"katago -set a=1\,b=2", protocol="gtp")),
        ("sf,option.Skill Level=3,Depth=4", WrittenPlayer("sf", limits={"depth": 4}, options={"Skill Level": "3"})),
        (
            r"sf,option.Path=/ann's/a,b c,option.Tune=x=1\,y=2,option.Log=",
            WrittenPlayer("sf", options={"Path": "/ann's/a,b c", "Tune": "x=1,y=2", "Log": ""}),
        ),
    ],
)
def test_commas_spaces_and_equals_signs_stay_in_commands_and_values(text, expected):
    assert read_player(text) == expected


def test_a_players_own_time_replaces_the_common_one_and_leaves_the_other_limits():
    common = SearchLimits(time_control=TimeControl(base_s=10), depth=9)
    assert read_player("sf,movetime=2").limits_within(common) == SearchLimits(movetime_s=2, depth=9)
    assert read_player("sf,tc=inf,depth=0,nodes=5").limits_within(common) == SearchLimits(nodes=5)
