from gamehall_competitions.standings import standings
from tests.competitions.scripted import pairings, play_out, play_round, repair, started


def test_the_first_entrant_meets_each_of_the_others_and_its_seats_alternate():
    gauntlet = started("cabde", format="gauntlet")
    play_out(gauntlet)
    assert [match.slots for match in gauntlet.matches.values()] == [(0, 1), (2, 0), (0, 3), (4, 0)]


def test_it_is_ranked_by_points_per_game():
    gauntlet = started("bacd", format="gauntlet", games_per_pairing=2)
    play_out(gauntlet)
    table = [(row.rank, row.name, row.points) for row in standings(gauntlet)]
    assert table == [(1, "a", 2), (2, "b", 4), (3, "c", 0), (3, "d", 0)]
    assert [row.merit for row in standings(gauntlet)] == [1, 4 / 6, 0, 0]


def test_a_latecomer_gets_a_further_round():
    gauntlet = started("ab", format="gauntlet")
    repair(gauntlet, "admit", "admit", "c")
    play_out(gauntlet)
    assert (gauntlet.head.rounds, pairings(gauntlet, 2)) == (2, ["ac"])


def test_an_opponent_that_has_had_its_games_is_not_waited_for():
    gauntlet = started("abc", format="gauntlet")
    play_round(gauntlet)
    assert [entrant.name for entrant in gauntlet.still_playing()] == ["a", "c"]
