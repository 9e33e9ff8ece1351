import importlib
import sys

import pytest

from gamehall_games.appearance import MAX_EMBLEM_BYTES, Appearance, appearance_of, appearance_warnings
from gamehall_games.catalog import game_names, load_game
from gamehall_games.conformance.check import report_on
from tests.games.openspiel.playing import HOSTED
from tests.support.table_games import Picks

SVG = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'
DEFAULT = Appearance("Last stone", "Take stones, e.g. two at a time.", None, ())


@pytest.fixture
def rules(tmp_path, monkeypatch):
    """A game in a module of its own."""
    source = f'''from {Picks.__module__} import Picks
class Stones(Picks):
    """Take `stones`, e.g. two
    at a time. The last wins."""'''
    (tmp_path / "stones_game.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("stones_game").Stones
    del sys.modules["stones_game"]


def test_every_game_that_comes_with_the_hall_has_its_own_appearance(caplog):
    for kind in game_names():
        title, summary, emblem, _ = appearance_of(rules := load_game(kind), kind)
        assert (title, summary, emblem[:4]) == (rules.title, rules.summary, "<svg")
    for kind in (f"openspiel.{name}" for name in HOSTED):
        title, summary, *_ = appearance_of(load_game(kind), kind)
        assert "_" not in title and summary.endswith(".") and "The view" not in summary
    assert not caplog.text


def test_every_game_that_comes_with_the_hall_states_its_rules():
    """They are its docstring, which compiling its module would lose."""
    assert [kind for kind in game_names() if len((load_game(kind).__doc__ or "").split()) < 10] == []


def test_the_defaults_come_from_the_name_the_docstring_and_the_seats_names(rules):
    assert appearance_of(rules, "last_stone") == appearance_of(rules, "family.last-stone") == DEFAULT
    rules.seat_names, rules.max_seats = ("Red", "Yellow", "Blue"), 3
    assert appearance_of(rules, "last_stone").seat_colours == ("red", "yellow", "blue")


def test_a_variant_inherits_the_emblem_and_the_colours_but_not_the_words():
    chess = appearance_of(load_game("chess"), "chess")
    variant = appearance_of(type("Atomic", (load_game("chess"),), {}), "atomic")
    assert variant == chess._replace(title="Atomic", summary="")


def test_members_that_a_game_uses_for_something_else_are_left_alone(rules, caplog):
    rules.title, rules.summary = property(lambda game: 1 / 0), lambda game: "3 left"
    rules.emblem, rules.seat_colours = "♞", {0: "R"}
    assert not appearance_warnings(rules)
    assert (appearance_of(rules, "last_stone"), caplog.text) == (DEFAULT, "")


def test_the_interface_hides_nothing_that_a_game_inherits_from_elsewhere():
    class Reporting:
        def summary(self):
            return "mine"

    assert type("Both", (Picks, Reporting), {})(3, None, 1).summary() == "mine"


@pytest.mark.parametrize(
    ("attributes", "file", "cause"),
    [
        ({"title": "x" * 41}, "", "title must be at most 40"),
        ({"summary": "a\x1b[2J"}, "", "summary must be at most 160 printable"),
        ({"seat_colours": ["#fff", "url(/x)"]}, "", "seat_colours has 'url"),
        ({"seat_colours": ("R", "Y")}, "", "seat_colours has 'R'"),
        ({"seat_colours": ["#fff\n"]}, "", "seat_colours has"),
        ({"seat_colours": ["#fff", None]}, "", "seat_colours has None"),
        ({"seat_colours": ["#fff"] * 7}, "", "more than 6"),
        ({"emblem": "e.png"}, "", "name a .svg"),
        ({"emblem": "../e.svg"}, "", "name a .svg"),
        ({"emblem": "\0.svg"}, "", "no file can be called"),
        ({"emblem": "other.svg"}, "", "is it in the game's wheel"),
        ({"emblem": "e.svg"}, "<svg", "not XML"),
        ({"emblem": "e.svg"}, "<svg/>", "xmlns"),
        ({"emblem": "e.svg"}, '<!DOCTYPE svg [<!ENTITY a "b">]>' + SVG, "entities"),
        ({"emblem": "e.svg"}, SVG.format("<script/>"), "only a picture"),
        ({"emblem": "e.svg"}, SVG.format('<g onload="x()"/>'), "only a picture"),
        pytest.param({"emblem": "e.svg"}, SVG.format(" " * MAX_EMBLEM_BYTES), "more than", id="too large"),
    ],
)
def test_a_bad_part_is_logged_and_replaced_and_warned_of(rules, tmp_path, caplog, attributes, file, cause):
    (tmp_path / "e.svg").write_text(file)
    for name, value in attributes.items():
        setattr(rules, name, value)
    assert appearance_of(rules, "last_stone") == DEFAULT
    assert cause in caplog.text
    [warning] = appearance_warnings(rules)
    assert cause in warning


def test_a_game_that_means_something_else_by_these_names_still_conforms(rules):
    class Older(rules):
        max_seats, seat_colours, emblem, summary = 3, ("R", "Y"), "lion.png", "A long text. " * 20

        def __init__(self, seats, options, seed):
            super().__init__(seats, options, seed)
            self.title = "champion"

    assert len(report_on(Older, games=1).warnings) == 3
