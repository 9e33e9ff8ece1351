"""The flags of `gamehall match`, in groups that each become one argument of the command."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, Final, TypeAlias

import click

from gamehall.options import match_values as values
from gamehall.options.flags import flags_given
from gamehall_proto.match.terms import MAX_MATCH_GAMES, Adjudication, SearchLimits, Sprt, TimeControl

USUAL_GAMES: Final = 100
_USUAL_LOSS: Final = "600,3"
_USUAL_DRAW: Final = "20,8,34"
_RISK: Final = click.FloatRange(0, 0.5, min_open=True, max_open=True)

_Command: TypeAlias = Callable[..., None]
_Decorator: TypeAlias = Callable[[_Command], _Command]


@dataclass(frozen=True)
class Openings:
    book: Path | None
    is_shuffled: bool
    seed: int | None
    plies: int | None
    chess960: bool


def _read_option(flag: str, read: Callable[[str], Any], metavar: str, text: str) -> _Decorator:
    def callback(_context: click.Context, _parameter: click.Parameter, given: str | None) -> Any:
        try:
            return None if given is None else read(given)
        except ValueError as error:
            raise click.BadParameter(f"{given!r:.60}: {error}") from None

    return click.option(flag, callback=callback, metavar=metavar, help=text)


def _group(name: str, combine: Callable[..., Any], *options: _Decorator) -> _Decorator:
    """`combine` takes the values of those options, by name, and the command gets its result as `name`."""
    parameters = combine.__code__.co_varnames[: combine.__code__.co_argcount]

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def with_group(**arguments: Any) -> None:
            combined = combine(*map(arguments.pop, parameters))
            command(**arguments, **{name: combined})

        for option in reversed(options):
            option(with_group)
        return with_group

    return decorate


def _limits(tc: TimeControl | None, movetime: float | None, nodes: int | None, depth: int | None) -> SearchLimits:
    return SearchLimits(time_control=tc, movetime_s=movetime or 0, nodes=nodes or 0, depth=depth or 0)


def _openings(book: Path | None, order: str | None, seed: int | None, plies: int | None, chess960: bool) -> Openings:
    if plies and not book:
        raise click.UsageError("--plies needs --book")
    if order and not (book or chess960):
        raise click.UsageError("--order needs --book or --chess960")
    is_shuffled = order == "random" if order else seed is not None or not book
    return Openings(book, is_shuffled, seed, plies, chess960)


def _test(sprt: Sprt | None, alpha: float, beta: float, model: str) -> Sprt | None:
    if not sprt:
        if given := flags_given("alpha", "beta", "model"):
            raise click.UsageError(f"{given[0]} needs --sprt")
        return None
    try:
        return values.checked(Sprt, elo0=sprt.elo0, elo1=sprt.elo1, alpha=alpha, beta=beta, model=model)
    except ValueError as error:
        raise click.UsageError(f"--{error}") from None


def _adjudication(
    adjudicate: bool, resign: Adjudication | None, draw: Adjudication | None, max_moves: int
) -> Adjudication:
    usual = [values.read_loss_rule(_USUAL_LOSS), values.read_draw_rule(_USUAL_DRAW)] if adjudicate else []
    rules = [rule.model_dump(exclude_unset=True) for rule in (*usual, resign, draw) if rule]
    return Adjudication(max_moves=max_moves or 0, **{key: value for rule in rules for key, value in rule.items()})


takes_limits: Final = _group(
    "limits",
    _limits,
    _read_option("--tc", values.read_time_control, "MOVES/SECONDS+INCREMENT", "Such as 10+0.1, 40/60 or 2:30+1."),
    _read_option("--movetime", values.read_movetime, "SECONDS", "For each move, such as 0.1 or 100ms."),
    _read_option("--nodes", values.read_nodes, "N", "The most nodes to search for a move."),
    _read_option("--depth", values.read_depth, "N", "The most plies to search for a move."),
)
takes_openings: Final = _group(
    "openings",
    _openings,
    click.option("--book", type=Path, metavar="FILE", help="Openings: EPD or PGN, or SGF for Go. It may be a folder."),
    click.option(
        "--order",
        type=click.Choice(["sequential", "random"], case_sensitive=False),
        help="Of the openings.  [default: sequential for a book, unless there is a --seed]",
    ),
    click.option("--seed", type=click.IntRange(0, 2**53 - 1), metavar="N", help="For that order, and the games' luck."),
    click.option("--plies", type=click.IntRange(1), metavar="N", help="The most to play of each opening."),
    click.option("--chess960", is_flag=True, help="Play Chess960. Without a book, each pair has one of its starts."),
)
takes_test: Final = _group(
    "sprt",
    _test,
    _read_option("--sprt", values.read_bounds, "ELO0,ELO1", "Play until it is clear which the first player gains."),
    click.option("--alpha", type=_RISK, default=0.05, metavar="P", help="The risk of a wrong `stronger`."),
    click.option("--beta", type=_RISK, default=0.05, metavar="P", help="The risk of a wrong `not stronger`."),
    click.option(
        "--model",
        type=click.Choice(["normalized", "logistic"], case_sensitive=False),
        default="normalized",
        help="The kind of Elo in --sprt.",
    ),
)
takes_adjudication: Final = _group(
    "adjudication",
    _adjudication,
    click.option("--adjudicate", is_flag=True, help=f"Short for --resign {_USUAL_LOSS} --draw {_USUAL_DRAW}."),
    _read_option(
        "--resign",
        values.read_loss_rule,
        "SCORE,MOVES",
        "A player loses once it has seen SCORE centipawns against it for MOVES moves.",
    ),
    _read_option(
        "--draw",
        values.read_draw_rule,
        "SCORE,MOVES,AFTER",
        "A draw once both have seen at most SCORE for MOVES moves, after move AFTER.",
    ),
    click.option("--max-moves", type=click.IntRange(1, 100_000), metavar="N", help="A draw after so many moves."),
)
games_option: Final = click.option(
    "--games",
    type=click.IntRange(1, MAX_MATCH_GAMES),
    metavar="N",
    help=f"The most for any two players. An odd number is rounded up.  [default: {USUAL_GAMES}; no cap with --sprt]",
)
