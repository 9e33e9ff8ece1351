"""Writes a game of Go as SGF."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Final

from sgfmill.sgf import Sgf_game

_PROPERTIES: Final = {
    "Black": "PB",
    "Date": "DT",
    "Event": "EV",
    "Result": "RE",
    "Round": "RO",
    "Site": "PC",
    "Termination": "GC",
    "White": "PW",
}


def write_sgf(size: int, komi: float, moves: Sequence[tuple[int, int] | None], tags: Mapping[str, str]) -> str:
    """A move is a row and a column from 0 at the top left, or `None` for a pass. Tags have their names in PGN."""
    record = Sgf_game(size)
    root = record.get_root()
    root.set("KM", komi)
    for tag, text in tags.items():
        if tag in _PROPERTIES:
            spelt = text.replace(".", "-") if tag == "Date" else text
            root.set(_PROPERTIES[tag], "".join(c if c.isprintable() else " " for c in spelt))
    node = root
    for colour, move in zip(cycle("bw"), moves):
        node = node.new_child()  # `extend_main_sequence` would walk the whole game each time.
        node.set_move(colour, move and (size - 1 - move[0], move[1]))
    written: bytes = record.serialise()
    return written.decode()
