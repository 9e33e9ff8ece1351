import pytest

from gamehall_competitions.points import points_for, points_for_ruling


@pytest.mark.parametrize(
    ("places", "forfeited", "missing", "points"),
    [
        ([1, 2], [], [], (1, 0)),
        ([1, 1], [], [], (0.5, 0.5)),
        ([1, 1], [0], [], (0.5, 0.5)),  # Out of time in chess, against a lone king.
        ([3, 1, 4, 2], [], [], (1, 3, 0, 2)),
        ([1, 2, 2, 4], [], [], (3, 1.5, 1.5, 0)),
        ([1, 2, 3, 3], [], [], (3, 2, 0.5, 0.5)),
        ([1, 2, 3, 3], [2, 3], [], (3, 2, 0, 0)),
        ([1, 2, 3], [1], [], (2, 1, 0)),  # It left a battle after another had been wiped out.
        ([1, 2, 3, 4], [], [0], (0, 3, 2, 1)),
        ([1, 2, 3, 4], [3], [0], (0, 3, 2, 0)),
        ([2, 2, 1], [0, 1], [2], (0, 0, 0)),  # Only the absentee's stand-in has played to the end.
        ([1, 1, 1], [], [0, 1, 2], (0, 0, 0)),
    ],
)
def test_a_seat_gets_a_point_for_each_below_it_and_a_half_for_each_level_with_it(places, forfeited, missing, points):
    assert points_for(places, forfeited, missing) == points


def test_an_organiser_may_number_places_with_or_without_gaps():
    assert points_for_ruling([1, 1, 3, 0]) == points_for_ruling([1, 1, 2, 0]) == (2.5, 2.5, 1, 0)
