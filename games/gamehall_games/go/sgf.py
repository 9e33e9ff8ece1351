"""Writes a game of Go as SGF."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Final

from sgfmill.sgf import Sgf_game

from gamehall_games.exporting import decimal, move_limit_in_words, plain
from gamehall_games.game import Options

_RULES: Final = "Chinese"
"""Each rule set that FF[4] itself names counts territory, allows suicide, or hands over a stone for a pass."""
_RULES_IN_WORDS: Final = "Area scoring, with no stone taken off as dead. Simple ko. Suicide is illegal."
_PROPERTIES: Final = {"Black": "PB", "Event": "EV", "Result": "RE", "Site": "PC", "White": "PW"}


def write_sgf(
    size: int,
    komi: float,
    options: Options,
    moves: Sequence[tuple[int, int] | None],
    ending: str,
    tags: Mapping[str, str],
) -> str:
    """A move is a row and a column from 0 at the top left, or `None` for a pass. Tags have their names in PGN."""
    record = Sgf_game(size)
    root = record.get_root()
    root.set("KM", komi)
    if options.clock_s or options.move_timeout_s:
        root.set("TM", options.clock_s)
    texts = {
        **{_PROPERTIES[tag]: text for tag, text in tags.items() if tag in _PROPERTIES},
        "GC": ending,
        "RU": _RULES,
        "C": _RULES_IN_WORDS,
    }
    optional = {"DT": tags.get("Date", "").replace(".", "-"), "RO": _round(tags), "OT": _overtime(options)}
    for name, text in (texts | {name: text for name, text in optional.items() if text}).items():
        root.set(name, plain(text))
    node = root
    for colour, move in zip(cycle("bw"), moves):
        node = node.new_child()  # `extend_main_sequence` would walk the whole game each time.
        node.set_move(colour, move and (size - 1 - move[0], move[1]))
    node.add_comment_text(plain(ending))
    written: bytes = record.serialise()
    return written.decode()


def _round(tags: Mapping[str, str]) -> str:
    number = tags.get("Round", "-")
    if number in ("-", "?"):
        return ""
    return f"{number} ({tags['TournamentFormat']})" if "TournamentFormat" in tags else number


def _overtime(options: Options) -> str:
    """Free text in FF[4]. A plain increment, and a plain limit on each move, are written as Go servers do."""
    if options.move_timeout_s and not (options.clock_s or options.max_extensions):
        return f"1x{decimal(options.move_timeout_s)} byo-yomi"
    increment = f"{decimal(options.increment_s)} fischer" if options.clock_s and options.increment_s else ""
    return ", ".join(filter(None, (increment, move_limit_in_words(options))))
