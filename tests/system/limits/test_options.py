import pytest

from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import World

WEEK_S = 7 * 24 * 3600
CLOCKS = {
    "move_timeout_s": (0, WEEK_S),
    "clock_s": (0, WEEK_S),
    "increment_s": (0, 3600),
    "extension_s": (0, 3600),
    "max_extensions": (0, 100),
}
RANGES = {
    "tictactoe": CLOCKS,
    "chess": CLOCKS,
    "corral": CLOCKS | {"move_timeout_s": (0, 3600), "size": (3, 30), "knights": (1, 255)},
    "go": CLOCKS | {"size": (2, 19), "komi": (-361, 361), "max_moves": (1, 5000)},
    "battle": {
        "width": (12, 64),
        "height": (12, 64),
        "number_of_bases": (1, 8),
        "towns": (0, 10),
        "time_limit_s": (1, 3600),
        "start_after": (0, 3600),
    },
}


@pytest.mark.parametrize("game", RANGES)
@pytest.mark.parametrize(("end", "step"), [(0, -1), (1, 1)], ids=["least", "most"])
def test_a_game_starts_with_every_option_at_one_end_of_its_range_and_none_may_pass_it(game, end, step):
    world = World.hall()
    ann, _ = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    options = {key: ends[end] for key, ends in RANGES[game].items()}
    for key, value in options.items():
        refusal = ann.ask("play", opponent="bob", game=game, options={key: value + step})
        assert refusal["error"] == "bad_options" and key in refusal["message"] and str(value) in refusal["message"]
    ann.do("play", opponent="bob", game=game, options=options)
    assert ann.kinds()[:2] == ["start", "state"]
