import importlib
import sys

import pytest

from gamehall_games.conformance import check_game
from gamehall_games.contract import GameFault
from gamehall_games.renderer import MAX_RENDERER_BYTES, read_renderer

SOURCE = "export default function createBoard() {}"


@pytest.fixture
def drawn(tmp_path, monkeypatch):
    """A game in a module of its own, which names `board.js`."""
    lines = ["from gamehall_games.tictactoe import TicTacToe", "class Drawn(TicTacToe):", "    renderer = 'board.js'"]
    (tmp_path / "drawn_game.py").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("drawn_game").Drawn
    del sys.modules["drawn_game"]


def test_a_renderer_lies_beside_the_module_that_names_it(drawn, tmp_path):
    (tmp_path / "board.js").write_text(SOURCE, encoding="utf-8-sig")
    assert read_renderer(type("Variant", (drawn,), {})) == SOURCE


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("other.js", b"", "cannot read"),
        ("../board.js", b"", "name a .js"),
        ("drawn_game.py", b"", "name a .js"),
        ("board.js", SOURCE.encode("utf-16"), "not UTF-8"),
        ("board.js", b"function createBoard() {}", "export default"),
        pytest.param("board.js", bytes(MAX_RENDERER_BYTES + 1), "more than", id="too large"),
    ],
)
def test_the_check_says_why_a_renderer_cannot_be_served(drawn, tmp_path, name, content, cause):
    (tmp_path / "board.js").write_bytes(content)
    drawn.renderer = name
    with pytest.raises(GameFault, match=cause):
        check_game(drawn)
