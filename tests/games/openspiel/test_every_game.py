import json
import tomllib
import zlib
from pathlib import Path
from typing import get_args

import pytest

from gamehall_games.catalog import load_game
from gamehall_games.conformance.check import check_game
from gamehall_games.contract import check_opening
from gamehall_games.game import TableOptions
from gamehall_games.openspiel.rules import KINDS, LISTED
from gamehall_proto.names import check_name, random_player
from tests.games.openspiel.playing import HOSTED, play, start

SLOW = {
    *("chess", "chinese_checkers", "crazyhouse", "dark_chess", "go", "gomoku", "hive", "kriegspiel", "laser_tag"),
    *("mnk", "xiangqi", "yacht"),
}
QUICK = [name for name in HOSTED if name not in SLOW]
FINGERPRINTS = tomllib.loads((Path(__file__).parent / "fingerprints.toml").read_text())


def test_at_least_75_games_are_put_to_the_conformance_check():
    assert len(QUICK) >= 75


@pytest.mark.parametrize("name", QUICK)
def test_game_conforms(name):
    assert check_game(load_game(f"openspiel.{name}"), games=1)


def fingerprint(name):
    game = start(name)
    return [game.rules_version, zlib.crc32(json.dumps(play(game, 100)).encode())]


def test_every_game_plays_as_it_did_under_its_rules_version():
    """A game that differs needs a higher `rules_version` in games.toml, or its stored games would replay wrongly."""
    assert {name: fingerprint(name) for name in HOSTED} == FINGERPRINTS


def extreme(field, end):
    if field.annotation in (int, float):
        return (field.metadata[0].ge, field.metadata[1].le)[end]
    return (get_args(field.annotation) or (False, True))[end]


@pytest.mark.parametrize("end", [0, -1], ids=["least", "most"])
def test_every_game_can_be_played_with_extreme_options_at_every_number_of_seats(end):
    for name in HOSTED:
        rules = load_game(f"openspiel.{name}")
        own = {
            key: field for key, field in rules.options_type.model_fields.items() if key not in TableOptions.model_fields
        }
        for seats in range(rules.min_seats, rules.max_seats + 1):
            check_opening(game := start(name, seats, **{key: extreme(field, end) for key, field in own.items()}))
            assert len(play(game, 6)) > 1


def test_list_of_games_names_only_real_parameters_and_none_that_the_hall_uses():
    for name, listed in LISTED.items():
        parameters = KINDS[name].parameter_specification.keys()
        assert {*listed.get("options", ()), *listed.get("defaults", ()), *listed.get("fixed", ())} <= parameters
        assert parameters.isdisjoint(TableOptions.model_fields)


def test_every_game_has_a_house_player_of_its_own():
    assert len({check_name(random_player(f"openspiel.{name}")) for name in HOSTED}) == len(HOSTED)


def test_manual_lists_every_game():
    manual = (Path(__file__).parents[3] / "docs/reference/openspiel.md").read_text()
    assert [name for name in KINDS if f"`{name}`" not in manual] == []
