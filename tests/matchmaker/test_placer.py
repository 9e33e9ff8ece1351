from collections import Counter

from gamehall_matchmaker.games.placement import MAX_IMBALANCE, Placer

REFEREES = ["r1", "r2", "r3", "r4"]


def place(placer, gateways, games):
    placed = Counter()
    for _ in range(games):
        for gateway in gateways:
            referee = placer.choose(REFEREES, gateway)
            placer.count(referee, 1)
            placed[gateway, referee] += 1
    return placed


def test_each_of_six_gateways_keeps_to_one_or_two_of_four_referees_which_get_equal_shares():
    placer, gateways = Placer(), dict.fromkeys("abcdef", 1000)
    placer.arrange(gateways, REFEREES)
    place(placer, gateways, 100)
    assert len(place(placer, gateways, 900)) == 8
    assert max(placer.load.values()) - min(placer.load.values()) <= 2


def test_a_lone_gateway_uses_every_referee():
    placer = Placer()
    placer.arrange({"busy": 5000, "web": 0}, REFEREES)
    assert set(place(placer, ["busy"], 400).values()) == {100}


def test_a_gateway_that_outgrows_its_neighbours_spills_over():
    placer = Placer()
    placer.arrange(dict.fromkeys("abcd", 1000), REFEREES)
    place(placer, ["a"], 1000)
    assert max(placer.load.values()) <= MAX_IMBALANCE * min(placer.load[referee] for referee in REFEREES) + 1


def test_a_neighbour_that_cannot_serve_the_game_is_passed_over():
    placer = Placer()
    placer.arrange({"a": 1000, "b": 1000}, ["r1", "r2"])
    placer.count("r2", 5)
    assert placer.choose(["r2"], "a") == "r2"
