from gamehall_games.conformance import check_game

from my_game.rules import Rules, RulesOptions


def test_the_game_keeps_its_contract_with_the_hall():
    check_game(Rules)


def test_a_total_over_the_limit_scores_nothing():
    game = Rules(seats=2, options=RulesOptions(rounds=1), seed=1)
    game.secrets = [6, 2]
    game.rolled = [[5, 5], [5, 5]]
    game.apply(0, "stop")
    game.apply(1, "stop")
    assert game.outcome.scores == (0, 12)
    assert game.outcome.winners == (1,)
