from functools import reduce

import pytest

from gamehall_competitions.match.counting import CountedGame, count_pair, is_all_the_same
from gamehall_proto.match.tally import Meeting

EMPTY = Meeting(players=(0, 1))
WIN, DRAW, LOSS = CountedGame(1, "e4"), CountedGame(0.5, "d4"), CountedGame(0, "c4")


def after(*pairs):
    return reduce(count_pair, pairs, EMPTY)


def test_a_pair_is_counted_by_its_points():
    meeting = after((WIN, WIN), (WIN, LOSS), (DRAW, DRAW), (DRAW, WIN), (LOSS, DRAW), (WIN, WIN))
    assert (meeting.wins, meeting.draws, meeting.losses, meeting.pentanomial) == (6, 4, 2, (0, 1, 2, 1, 2))
    assert Meeting.model_validate_json(meeting.model_dump_json()) == meeting


def test_forfeits_are_counted_by_player_and_cause_in_a_new_meeting():
    late, crashed = LOSS._replace(forfeits=("timeout", None)), WIN._replace(forfeits=(None, "crash"))
    first = after((late, crashed))
    second = count_pair(first, (late, DRAW._replace(is_adjudicated=True)))
    assert (second.forfeits, second.adjudicated) == (({"timeout": 2}, {"crash": 1}), 1)
    assert (first.forfeits, EMPTY.forfeits) == (({"timeout": 1}, {"crash": 1}), ({}, {}))


@pytest.mark.parametrize(
    ("pairs", "repeats", "is_same"),
    [
        ([], 0, False),
        ([(WIN, DRAW)], 0, False),
        ([(WIN, DRAW), (DRAW, WIN._replace(points=1.0))], 1, True),
        ([(WIN, DRAW), (WIN, LOSS), (WIN, DRAW)], 1, False),
        ([(WIN, DRAW), (WIN._replace(play="f4"), DRAW)], 0, False),
        ([(WIN, DRAW), (WIN._replace(points=0), DRAW)], 0, False),
        ([(CountedGame(1), DRAW)] * 3, 0, False),
    ],
)
def test_a_repeat_has_the_known_play_and_the_results_of_the_first_pair(pairs, repeats, is_same):
    meeting = after(*pairs)
    assert (meeting.repeats, is_all_the_same(meeting)) == (repeats, is_same)


@pytest.mark.parametrize(
    ("plays", "distinct"),
    [
        ("abab", 2),
        ("abcdefg" * 3 + "ab", 7),
        ("abcdefgabcx", 11),
        ("abcdefgaxy" * 2, 10),
        ("abcdefg" * 2 + "x", 15),
        ("aaabaaabaaab", 12),
    ],
)
def test_the_evidence_is_one_pass_for_as_long_as_the_first_pairs_come_again(plays, distinct):
    meeting = after(*((WIN._replace(play=play), DRAW) for play in plays))
    assert (meeting.evidence, meeting.repeats) == ((0, 0, 0, distinct, 0), len(plays) - distinct)


@pytest.mark.parametrize("games", [[WIN], [WIN] * 3, [WIN, CountedGame(2)]])
def test_what_is_no_pair_is_refused(games):
    with pytest.raises(ValueError, match="a pair is two games"):
        count_pair(EMPTY, games)
