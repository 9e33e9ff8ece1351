"""Writes a game of chess as PGN."""

import textwrap
from collections.abc import Mapping
from typing import Final

import chess
import chess.pgn

from gamehall_games.exporting import RULING, decimal, move_limit_in_words, plain
from gamehall_games.game import Options, Outcome

_RESULTS: Final[dict[tuple[int, ...], str]] = {(0,): "1-0", (1,): "0-1", (): "1/2-1/2"}
_NORMAL: Final = (
    "agreement",
    "checkmate",
    "fifty_moves",
    "insufficient_material",
    "resigned",
    "stalemate",
    "threefold_repetition",
)
_TERMINATIONS: Final = {
    **dict.fromkeys(_NORMAL, "normal"),
    **dict.fromkeys(("disconnected", "dropped", "quit"), "abandoned"),
    **dict.fromkeys((RULING, "kicked"), "adjudication"),
    "hall_fault": "emergency",
    "timeout": "time forfeit",
}
"""Every other reason is a breach of the rules or of a protocol."""
_BRACES: Final = str.maketrans("{}", "()")
_COMMENT_COLUMNS: Final = 74


def write_pgn(
    board: chess.Board, options: Options, outcome: Outcome | None, ending: str, tags: Mapping[str, str]
) -> str:
    """The board's moves, with the ending in words as a comment after the last."""
    record = chess.pgn.Game.from_board(board)
    ours = {
        "Result": _RESULTS[outcome.winners] if outcome else "*",
        "Termination": _TERMINATIONS.get(outcome.reason, "rules infraction") if outcome else "unterminated",
        **_time_tags(options),
    }
    for tag, text in sorted({**tags, **ours}.items()):
        record.headers[tag] = plain(text)  # python-chess escapes quotes and backslashes.
    record.end().comments = [_comment(ending)]
    return f"{record.accept(chess.pgn.StringExporter())}\n"


def _time_tags(options: Options) -> dict[str, str]:
    """`TimeControl` cannot hold both a clock and a limit on each move, nor extensions, nor a period with a fraction.

    The standard has no fraction in an increment either, but engine testers write one, and readers take it.
    """
    if options.clock_s:
        control = decimal(options.clock_s) + (f"+{decimal(options.increment_s)}" if options.increment_s else "")
    else:
        control = f"1/{decimal(options.move_timeout_s)}" if options.move_timeout_s else "-"
    has_fraction = (options.clock_s or options.move_timeout_s) % 1
    tags = {"TimeControl": "?", "ExactTimeControl": control} if has_fraction else {"TimeControl": control}
    if move_limit := move_limit_in_words(options):
        tags["MoveLimit"] = move_limit
    return tags


def _comment(text: str) -> str:
    """A brace would end it, and `[%` would start a command. The indent keeps a line from reading as a tag or escape."""
    inert = plain(text).translate(_BRACES).replace("[%", "[ %")
    return textwrap.fill(inert, _COMMENT_COLUMNS, subsequent_indent=" ", break_on_hyphens=False)
