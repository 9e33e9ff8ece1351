from collections import Counter
from itertools import pairwise
from math import ceil

import pytest

from gamehall_competitions.formats.tables.bracket import bracket
from gamehall_proto.tournament import MAX_ENTRANTS


@pytest.mark.parametrize("seats", range(3, 7))
def test_in_every_bracket_the_best_seeds_go_on_and_those_from_one_table_are_kept_apart(seats):
    half = seats // 2
    for tables in range(1, ceil(MAX_ENTRANTS / seats) + 1):
        rounds = bracket(seats, tables)
        assert rounds[-1] == (tuple(range(seats)),)
        for draw, following in pairwise(rounds):
            assert sorted(seed for table in draw for seed in table) == list(range(seats * len(draw)))
            assert sorted(seed for table in draw for seed in table[:half]) == list(range(half * len(draw)))
            board_of = {seed: board for board, table in enumerate(following) for seed in table}
            together = [Counter(board_of[seed] for seed in table[:half]) for table in draw]
            assert max(max(each.values()) for each in together) == ceil(half / len(following))
