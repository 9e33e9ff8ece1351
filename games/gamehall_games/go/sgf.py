"""Writes a game of Go as SGF."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Final

from sgfmill.sgf import Sgf_game

from gamehall_games.exporting import Timing, decimal, plain

_RULES: Final = "Chinese"
"""Each rule set that FF[4] itself names counts territory, allows suicide, or hands over a stone for a pass."""
_RULES_IN_WORDS: Final = "Area scoring, with no stone taken off as dead. Simple ko. Suicide is illegal."
_PROPERTIES: Final = {"Black": "PB", "Event": "EV", "Result": "RE", "Site": "PC", "White": "PW"}


def write_sgf(
    size: int,
    komi: float,
    timings: tuple[Timing, Timing],
    moves: Sequence[tuple[int, int] | None],
    comments: Sequence[str],
    ending: str,
    tags: Mapping[str, str],
) -> str:
    """A move is a row and a column from 0 at the top left, or `None` for a pass. Tags have their names in PGN."""
    record = Sgf_game(size)
    root = record.get_root()
    root.set("KM", komi)
    black, white = timings
    if black == white and (black.clock_s or black.move_timeout_s):
        root.set("TM", black.clock_s)
    overtime = _overtime(black) if black == white else f"Black: {_in_words(black)}; White: {_in_words(white)}"
    texts = {
        **{_PROPERTIES[tag]: text for tag, text in tags.items() if tag in _PROPERTIES},
        "GC": ending,
        "RU": _RULES,
        "C": _RULES_IN_WORDS,
    }
    optional = {"DT": tags.get("Date", "").replace(".", "-"), "RO": _round(tags), "OT": overtime}
    for name, text in (texts | {name: text for name, text in optional.items() if text}).items():
        root.set(name, plain(text))
    node = root
    for colour, move, comment in zip(cycle("bw"), moves, comments):
        node = node.new_child()  # `extend_main_sequence` would walk the whole game each time.
        node.set_move(colour, move and (size - 1 - move[0], move[1]))
        if comment:
            node.set("C", comment)
    node.add_comment_text(plain(ending))
    written: bytes = record.serialise()
    return written.decode()


def _round(tags: Mapping[str, str]) -> str:
    number = tags.get("Round", "-")
    if number in ("-", "?"):
        return ""
    return f"{number} ({tags['TournamentFormat']})" if "TournamentFormat" in tags else number


def _overtime(timing: Timing) -> str:
    """Free text in FF[4]. A plain increment, and a plain limit on each move, are written as Go servers do."""
    if timing.move_timeout_s and not (timing.clock_s or timing.max_extensions):
        return f"1x{decimal(timing.move_timeout_s)} byo-yomi"
    period = f"{decimal(timing.clock_s)} s more every {timing.moves} moves" if timing.clock_s and timing.moves else ""
    increment = f"{decimal(timing.increment_s)} fischer" if timing.clock_s and timing.increment_s else ""
    return ", ".join(filter(None, (period, increment, timing.move_limit_in_words())))


def _in_words(timing: Timing) -> str:
    """`TM` is for both players, so it cannot hold odds."""
    clock = f"{decimal(timing.clock_s)} s" if timing.clock_s else ""
    return ", ".join(filter(None, (clock, _overtime(timing)))) or "no limit"
