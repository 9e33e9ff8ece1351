"""Writes a game of chess as PGN."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final

import chess

from gamehall_games.chess.options import ChessOptions
from gamehall_games.exporting import RULING, Annotations, Timing, decimal, plain
from gamehall_games.game import ADJUDICATION, Outcome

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
    **dict.fromkeys((ADJUDICATION, RULING, "kicked"), "adjudication"),
    "hall_fault": "emergency",
    "timeout": "time forfeit",
}
"""Every other reason is a breach of the rules or of a protocol."""
_BRACES: Final = str.maketrans("{}", "()")
_COLUMNS: Final = 80
_COMMENT_COLUMNS: Final = 74
_ROSTER: Final = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
    "Result": "*",
}
"""The tags that every game has, in their order."""


def write_pgn(
    options: ChessOptions,
    moves: Sequence[str],
    annotations: Annotations,
    outcome: Outcome | None,
    ending: str,
    tags: Mapping[str, str],
) -> str:
    """The moves are in UCI, and begin with the opening's. The ending in words is a comment after the last."""
    result = _RESULTS[tuple(outcome.winners)] if outcome else "*"
    ours = {
        "Result": result,
        "Termination": _TERMINATIONS.get(outcome.reason, "rules infraction") if outcome else "unterminated",
        **_time_tags(annotations.timing(0, options), annotations.timing(1, options)),
    }
    ordered = _ROSTER | _position_tags(options) | dict(sorted({**tags, **ours}.items()))
    header = "".join(f'[{tag} "{_escaped(text)}"]\n' for tag, text in ordered.items())
    comments = annotations.comments(len(options.moves.split()), len(moves))
    closing = f"{{ {words} }}" if (words := _comment(ending)) else ""
    return f"{header}\n{_wrapped([*_movetext(options.board(), moves, comments), closing, result])}\n"


def _position_tags(options: ChessOptions) -> dict[str, str]:
    if options.chess960:
        return {"FEN": options.fen, "SetUp": "1", "Variant": "Chess960"}
    return {} if options.fen == chess.STARTING_FEN else {"FEN": options.fen, "SetUp": "1"}


def _time_tags(white: Timing, black: Timing) -> dict[str, str]:
    """`TimeControl` cannot hold both a clock and a limit on each move, nor extensions, nor a period with a fraction.

    The standard has no fraction in an increment either, but engine testers write one, and readers take it.
    """
    if white != black:
        tags = {"WhiteTimeControl": _time_control(white), "WhiteMoveLimit": white.move_limit_in_words()}
        tags |= {"BlackTimeControl": _time_control(black), "BlackMoveLimit": black.move_limit_in_words()}
    elif (white.clock_s or white.move_timeout_s) % 1:
        tags = {"TimeControl": "?", "ExactTimeControl": _time_control(white), "MoveLimit": white.move_limit_in_words()}
    else:
        tags = {"TimeControl": _time_control(white), "MoveLimit": white.move_limit_in_words()}
    return {tag: text for tag, text in tags.items() if text}


def _time_control(timing: Timing) -> str:
    if not timing.clock_s:
        return f"1/{decimal(timing.move_timeout_s)}" if timing.move_timeout_s else "-"
    moves = f"{timing.moves}/" if timing.moves else ""
    increment = f"+{decimal(timing.increment_s)}" if timing.increment_s else ""
    return f"{moves}{decimal(timing.clock_s)}{increment}"


def _movetext(board: chess.Board, moves: Sequence[str], comments: Sequence[str]) -> Iterator[str]:
    """A move of Black's has its number only at the start and after a comment."""
    is_interrupted = True
    for move, comment in zip(moves, comments, strict=True):
        if board.turn == chess.WHITE:
            yield f"{board.fullmove_number}."
        elif is_interrupted:
            yield f"{board.fullmove_number}..."
        yield board.san_and_push(chess.Move.from_uci(move))
        if is_interrupted := bool(comment):
            yield f"{{{comment}}}"


def _wrapped(tokens: Iterable[str]) -> str:
    lines, line = [], ""
    for token in filter(None, tokens):
        if line and len(line) + len(token) >= _COLUMNS:
            lines.append(line[:-1])
            line = ""
        line += f"{token} "
    return "\n".join([*lines, line[:-1]])


def _escaped(text: str) -> str:
    return plain(text).replace("\\", "\\\\").replace('"', '\\"')


def _comment(text: str) -> str:
    """A brace would end it, and `[%` would start a command. The indent keeps a line from reading as a tag or escape."""
    inert = plain(text).translate(_BRACES).replace("[%", "[ %")
    return textwrap.fill(inert, _COMMENT_COLUMNS, subsequent_indent=" ", break_on_hyphens=False)
