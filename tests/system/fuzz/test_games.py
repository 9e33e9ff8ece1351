"""Each game's options, actions and export."""

import io
from contextlib import suppress
from unittest.mock import patch

import chess.pgn
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from pydantic_core import from_json, to_json
from sgfmill.sgf import Sgf_game

from gamehall_games.appearance import MAX_SUMMARY_CHARACTERS, MAX_TITLE_CHARACTERS, appearance_of
from gamehall_games.catalog import load_game
from gamehall_games.contract import check_opening, check_state, encode_checked
from gamehall_games.game import Dice, IllegalAction
from gamehall_games.move_list import note_move
from tests.support.table_games import Picks
from tests.system.fuzz.inputs import mostly, spoilt, texts, values
from tests.system.fuzz.messages import ACTIONS, FENS, KINDS, MESSAGES, options_of

_SMALL = {"battle": st.just({"width": 12, "height": 12}), "chess": st.fixed_dictionaries({}, optional={"fen": FENS})}
_PACKED = {
    "battle": MESSAGES["battle"],
    "chess": ACTIONS["chess"].map(str.encode),
    "corral": st.binary(min_size=4, max_size=4),
    "go": ACTIONS["go"].map(str.encode),
}


def new_game(kind, **options):
    rules = load_game(kind)
    return rules(2, rules.options_type(**options), 1)


def views(game):
    return [encode_checked("a view", game.view(seat)) for seat in (None, 0, 1)], game.to_act, game.outcome


@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data(), seed=st.integers(0, 2**64 - 1))
def test_options_are_refused_or_survive_the_journal_and_give_a_game(kind, data, seed):
    rules = load_game(kind)
    try:
        options = rules.options_type.model_validate(data.draw(options_of(kind)))
    except ValidationError:
        return
    assert rules.options_type.model_validate_json(options.model_dump_json()) == options
    game = rules(data.draw(st.integers(rules.min_seats, rules.max_seats)), options, seed)
    check_opening(game)
    game.apply(game.to_act[0], from_json(to_json(game.random_action(game.to_act[0], Dice(seed)))))
    encode_checked("a view", game.view(None))


@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_an_action_is_played_or_refused_without_a_trace(kind, data):
    game = new_game(kind, **{"knights": 2} if kind == "corral" else data.draw(_SMALL.get(kind, st.just({}))))
    action = mostly(ACTIONS[kind], values) | (spoilt(_PACKED[kind]) if kind in _PACKED else st.nothing())
    for each in data.draw(st.lists(action, min_size=3, max_size=8)):
        if game.outcome:
            break
        before, seat = views(game), game.to_act[0]
        try:
            if isinstance(each, bytes):
                encode_checked("the record's action", game.unpack_action(each))
                game.apply_packed(seat, each)
            else:
                with suppress(ValueError):
                    each = from_json(to_json(each))
                game.apply(seat, each)
        except IllegalAction as refusal:
            assert views(game) == before and str(refusal).isprintable() and len(str(refusal)) < 200
        if game.tick_ms:
            game.tick()
        check_state(game, ())


@given(values)
def test_any_action_of_an_open_game_has_a_fit_notation(action):
    assert note_move(type("Open", (Picks,), {"hides_nothing": True})(3, None, 1), 0, action).notation


EMBLEM = b'<?xml version="1.0" encoding="utf-8"?><svg xmlns="http://www.w3.org/2000/svg"><g id="a"/></svg>'


@given(emblem=spoilt(st.just(EMBLEM)), doc=texts, title=values, summary=values, colours=values)
def test_any_appearance_is_used_or_replaced(tmp_path_factory, emblem, doc, title, summary, colours):
    (folder := tmp_path_factory.getbasetemp()).joinpath("emblem.svg").write_bytes(emblem)
    members = {"title": title, "summary": summary, "seat_colours": colours, "emblem": "emblem.svg"}
    rules = type("Odd", (Picks,), members)
    rules.__doc__ = doc
    with patch("inspect.getfile", return_value=folder / "odd.py"), patch("gamehall_games.appearance.log"):
        appearance = appearance_of(rules, "odd")
    assert 0 < len(appearance.title) <= MAX_TITLE_CHARACTERS and len(appearance.summary) <= MAX_SUMMARY_CHARACTERS
    assert (appearance.title + appearance.summary).isprintable() and to_json(appearance)


BRACES = str.maketrans("{}", "()")


def shown(text):
    return "".join(c if c.isprintable() else " " for c in text)


@given(texts, texts, texts, texts)
def test_no_name_changes_what_a_pgn_says(white, black, ending, title):
    (game := new_game("chess")).apply(0, "e4")
    pgn = io.StringIO(game.export([white, black], ending, {"Event": title}))
    read = chess.pgn.read_game(pgn)
    assert [read.headers[tag] for tag in ("White", "Black", "Event")] == [shown(t) for t in (white, black, title)]
    assert "".join("".join(read.end().comments).split()) == "".join(shown(ending).translate(BRACES).split())
    assert [move.uci() for move in read.mainline_moves()] == ["e2e4"]
    assert not read.errors and chess.pgn.read_game(pgn) is None


@given(texts, texts, texts, texts)
def test_no_name_changes_what_an_sgf_says(black, white, ending, title):
    (game := new_game("go")).apply(0, "1-9")
    root, *moves = Sgf_game.from_string(game.export([black, white], ending, {"Event": title})).get_main_sequence()
    assert [root.get(key) for key in ("PB", "PW", "GC", "EV")] == [shown(t) for t in (black, white, ending, title)]
    assert [node.get_move() for node in moves] == [("b", (0, 0))]
