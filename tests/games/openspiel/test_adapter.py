from collections import Counter

import pytest
from pydantic import ValidationError

from gamehall_games.catalog import load_game
from gamehall_games.conformance.check import report_on
from gamehall_games.game import IllegalAction, MalformedAction, Outcome
from gamehall_games.openspiel import adapter
from gamehall_games.stand_ins import takes_stand_ins
from tests.games.openspiel.playing import play, start, views


def test_actions_are_names_and_scores_are_the_returns():
    game = start("connect_four", rows=4, columns=4, x_in_row=3)
    assert game.legal_actions(0) == ["x0", "x1", "x2", "x3"]
    for action in ("x0", "o1", "x0", "o1", "x0"):
        game.apply(game.to_act[0], action)
    assert views(game) == ["....\nx...\nxo..\nxo..\n"] * 3
    assert game.outcome == Outcome((0,), "game_over", (1, -1))


@pytest.mark.parametrize(("action", "refusal"), [("x9", IllegalAction), (0, IllegalAction), (None, MalformedAction)])
def test_action_that_is_not_listed_is_refused(action, refusal):
    with pytest.raises(refusal, match="list of legal actions"):
        start("connect_four").apply(0, action)


@pytest.mark.parametrize(("name", "action"), [("mancala", 1), ("blotto", [0, 3, 7])])
def test_name_that_was_read_as_json_is_still_understood(name, action):
    (game := start(name)).apply(0, action)
    assert game.to_act == (1,)


def test_null_game_of_skat_can_be_bid_with_the_bare_word():
    (game := start("skat")).apply(0, None)
    assert "Game:null" in game.view(0)


def test_simultaneous_action_shows_only_when_all_have_acted():
    game = start("goofspiel", seats=3)
    before = views(game)
    game.apply(2, "[P2]Bid: 13")
    game.apply(0, "[P0]Bid: 1")
    assert (game.to_act, views(game)) == ((1,), before)
    game.apply(1, "[P1]Bid: 2")
    assert game.to_act == (0, 1, 2)
    assert "Win sequence: 2" in game.view(None)


@pytest.mark.parametrize(
    ("name", "options"), [("hearts", {}), ("goofspiel", {"imp_info": True}), ("laser_tag", {"fully_obs": False})]
)
def test_spectator_sees_nothing_of_a_game_with_secrets_even_at_its_end(name, options):
    game = start(name, **options)
    assert game.view(None) == adapter.NOTHING_PUBLIC
    play(game, 5000)
    assert game.outcome
    assert game.view(None) == adapter.NOTHING_PUBLIC


def test_check_finds_no_leak_in_hearts_but_would_find_one():
    hearts = load_game("openspiel.hearts")
    assert report_on(hearts, games=1).leaks == "Looked for leaks to a spectator or seats 0, 1, 2, 3, and found none."
    with pytest.raises(Exception, match=r"hidden state leaks to .*: a redeal turns the view from"):
        report_on(type("Open", (hearts,), {"view": lambda game, _: str(game._state)}), games=1)


def test_every_deal_is_about_equally_likely():
    deals = Counter(tuple(views(start("kuhn_poker", seed=seed))) for seed in range(1200))
    assert len(deals) == 6
    assert all(160 < count < 240 for count in deals.values())


def test_long_game_is_drawn_before_the_hall_would_void_it(monkeypatch):
    monkeypatch.setattr(load_game("openspiel.chinese_checkers"), "most_actions", 10)
    play(game := start("chinese_checkers"), 10)
    assert game.outcome == Outcome((), "move_limit", (0, 0))


def test_players_parameter_gives_the_range_of_seats_and_forfeits_are_left_to_the_hall():
    rules = load_game("openspiel.oh_hell")
    assert (rules.min_seats, rules.max_seats, takes_stand_ins(rules)) == (3, 6, True)
    play(game := start("oh_hell", seats=5), 200)
    assert len(game.outcome.scores) == 5


def test_longest_game_is_exact_for_the_usual_options_and_the_limit_for_others():
    rules = load_game("openspiel.connect_four")
    assert rules.longest(rules.options_type(clock_s=60)) == 42
    assert rules.longest(rules.options_type(rows=16)) == adapter.MOST_ACTIONS


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("bargaining", {"instances_file": "any"}),
        ("hanabi", {"seed": 1}),
        ("kuhn_poker", {"players": 3}),
        ("go", {"board_size": 10**9}),
        ("amazons", {"board_size": 7}),
        ("hex", {"num_cols": 2, "swap": True}),
        ("goofspiel", {"points_order": "sideways"}),
    ],
)
def test_option_that_could_harm_the_hall_is_refused(name, options):
    with pytest.raises(ValidationError, match=next(iter(options))):
        load_game(f"openspiel.{name}").options_type(**options)
