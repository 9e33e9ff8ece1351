from collections import Counter

from gamehall_matchmaker.games.placement import MAX_IMBALANCE, RefereePlacement

REFEREES = ["r1", "r2", "r3", "r4"]


def place(referee_placement, gateways, games):
    placed = Counter()
    for _ in range(games):
        for gateway in gateways:
            referee = referee_placement.choose(REFEREES, gateway)
            referee_placement.count(referee, 1)
            placed[gateway, referee] += 1
    return placed


def test_each_of_six_gateways_keeps_to_one_or_two_of_four_referees_which_get_equal_shares():
    referee_placement, gateways = RefereePlacement(), dict.fromkeys("abcdef", 1000)
    referee_placement.arrange(gateways, REFEREES)
    place(referee_placement, gateways, 100)
    assert len(place(referee_placement, gateways, 900)) == 8
    assert max(referee_placement.load.values()) - min(referee_placement.load.values()) <= 2


def test_a_lone_gateway_uses_every_referee():
    referee_placement = RefereePlacement()
    referee_placement.arrange({"busy": 5000, "web": 0}, REFEREES)
    assert set(place(referee_placement, ["busy"], 400).values()) == {100}


def test_a_gateway_that_outgrows_its_neighbours_spills_over():
    referee_placement = RefereePlacement()
    referee_placement.arrange(dict.fromkeys("abcd", 1000), REFEREES)
    place(referee_placement, ["a"], 1000)
    assert (
        max(referee_placement.load.values())
        <= MAX_IMBALANCE * min(referee_placement.load[referee] for referee in REFEREES) + 1
    )


def test_a_neighbour_that_cannot_serve_the_game_is_passed_over():
    referee_placement = RefereePlacement()
    referee_placement.arrange({"a": 1000, "b": 1000}, ["r1", "r2"])
    referee_placement.count("r2", 5)
    assert referee_placement.choose(["r2"], "a") == "r2"


def test_a_gateway_that_is_filling_up_keeps_to_few_referees():
    referee_placement = RefereePlacement()
    referee_placement.arrange(dict.fromkeys("abcd", 1000), REFEREES)
    for referee, games in zip(REFEREES, (1600, 1000, 1000, 1000), strict=True):
        referee_placement.count(referee, games)
    assert place(referee_placement, ["a"], 200) == {("a", "r2"): 200}
