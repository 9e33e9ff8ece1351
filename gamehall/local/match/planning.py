"""Turns a match's flags into its plan, and finds every mistake that can be found without a hall."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Final

import click
from pydantic import ValidationError

from gamehall.local.match.games_file import check_games_file
from gamehall.local.match.plan import Plan
from gamehall.local.match.players import Common, Contestant, find_players
from gamehall.options.flags import game_options, is_given, split_assignments
from gamehall.options.limits import LIMIT_FLAGS
from gamehall.options.match import USUAL_GAMES, Openings
from gamehall.options.sandbox import Launching
from gamehall_clients import ClientError
from gamehall_clients.books import Book, chess960_book, open_book
from gamehall_clients.match.local_player import default_concurrency
from gamehall_clients.match.packing import pack_player, snapshot_of
from gamehall_clients.programs.protocols import protocol_named
from gamehall_games.catalog import find_game, load_game
from gamehall_games.contract import GameFault
from gamehall_proto.arena.archive import Archive
from gamehall_proto.match.terms import MAX_CONCURRENCY, MAX_MATCH_GAMES, Adjudication, SearchLimits, Sprt
from gamehall_proto.seats import why_not_seats
from gamehall_proto.tournament import Spec
from gamehall_proto.validation import explain

_MAX_TITLE_CHARACTERS: Final = 100


@dataclass(frozen=True)
class Request:
    """The command's flags."""

    players: tuple[str, ...]
    game: str
    assignments: tuple[str, ...]
    engine_options: tuple[str, ...]
    protocol: str | None
    limits: SearchLimits
    openings: Openings
    sprt: Sprt | None
    games: int | None
    gauntlet: bool
    adjudication: Adjudication
    games_file: Path | None
    as_json: bool
    concurrency: int | None
    launching: Launching


@contextmanager
def planned(request: Request, own_files: Sequence[Path], token: str = "") -> Iterator[Plan]:
    """With a hall's admin `token`, the programs are packed for that hall. Raises `ClientError`.

    `own_files` are what the command writes, so they are no part of a program in whose folder they lie.
    """
    try:
        request = replace(request, game=find_game(request.game))
        options = _options(request)
    except GameFault as fault:
        raise ClientError(str(fault)) from None
    players = find_players(request.players, _common(request))
    _check_terms(request, players)
    if request.games_file:
        _check_output(request.games_file, request)
    ignored = frozenset(path.resolve() for path in (*own_files, request.games_file) if path)
    archives: dict[str, Archive] = {}
    if token:
        entries = [_packed(player, ignored, token, archives) for player in players]
        concurrency = request.concurrency or MAX_CONCURRENCY
    else:
        players = [_with_snapshot(player, ignored) for player in players]
        entries = [_kept(player) for player in players]
        concurrency = _local_concurrency(request, players)
    spec = _spec(request, options, players, entries, is_local=not token)
    book = _book(request, options)
    with nullcontext() if book is None else book:
        yield Plan(spec, players, request.openings, book, archives, concurrency, request.games_file, request.as_json)


def _options(request: Request) -> dict[str, Any]:
    rules, options = load_game(request.game), game_options(request.assignments)
    if objection := why_not_seats(request.game, range(rules.min_seats, rules.max_seats + 1), 2):
        raise ClientError(f"a match's games have two seats, and {objection}")
    if request.openings.chess960:
        if request.game != "chess":
            raise ClientError(f"--chess960 is for chess, not {request.game}")
        options["chess960"] = True
    try:
        rules.options_type.model_validate(options)
    except ValidationError as error:
        raise ClientError(explain(error, lambda keys: f"--option {'.'.join(keys)}".strip())) from None
    return options


def _common(request: Request) -> Common:
    try:
        protocol = protocol_named(request.protocol, request.game) if request.protocol else ""
    except ValueError as error:
        raise ClientError(f"--protocol: {error}") from None
    engine_options = split_assignments("--engine-option", request.engine_options)
    has_no_clock = is_given("tc") and not request.limits.time_control
    return Common(request.game, protocol, request.limits, engine_options, has_no_clock)


def _check_terms(request: Request, players: Sequence[Contestant]) -> None:
    if request.sprt and len(players) > 2:
        raise ClientError(f"--sprt is a test between two players, not {len(players)}")
    has_limits = request.adjudication != Adjudication() or any(each.limits != SearchLimits() for each in players)
    if has_limits and load_game(request.game).tick_ms:
        raise ClientError(f"{request.game} is played in real time, so it takes no limits and no adjudication")


def _check_output(file: Path, request: Request) -> None:
    if not load_game(request.game).export_format:
        raise ClientError(f"--pgn: {request.game} has no format such as PGN or SGF. `gamehall games export` gives JSON")
    check_games_file(file)
    if request.openings.book and file.resolve() == request.openings.book.resolve():
        raise ClientError("--pgn names the book; give another file")


def _with_snapshot(player: Contestant, ignored: frozenset[Path]) -> Contestant:
    if not (local := player.local):
        return player
    local = replace(local, program=replace(local.program, hidden=local.program.hidden | ignored))
    return replace(player, local=replace(local, snapshot=snapshot_of(local)))


def _kept(player: Contestant) -> dict[str, Any]:
    """The fields of its `Player`, if its files stay where they are."""
    if not player.local:
        return {"house": player.house}
    assert player.local.snapshot
    return {"digest": player.local.snapshot.digest, "options": player.local.options}


def _packed(player: Contestant, ignored: frozenset[Path], token: str, archives: dict[str, Archive]) -> dict[str, Any]:
    """The fields of its `Player`, if it is sent. Its files are added to `archives`."""
    if not player.local:
        return {"house": player.house}
    packed = pack_player(replace(player.local, program=replace(player.local.program, hidden=ignored)), token)
    if packed.note:
        click.echo(packed.note, err=True)
    archives[packed.archive.digest] = packed.archive
    return {"digest": packed.archive.digest, "options": packed.options}


def _spec(
    request: Request,
    options: Mapping[str, Any],
    players: Sequence[Contestant],
    entries: Sequence[Mapping[str, Any]],
    is_local: bool,
) -> Spec:
    names = [player.name for player in players]
    games = request.games or (MAX_MATCH_GAMES if request.sprt else USUAL_GAMES)
    terms = {
        "players": [{**entry, "limits": player.limits} for player, entry in zip(players, entries, strict=True)],
        "games": games + games % 2,
        "sprt": request.sprt,
        "adjudication": request.adjudication,
        "program_limits": {field: getattr(request.launching.limits, field) for field in LIMIT_FLAGS},
        "is_local": is_local,
    }
    fields = {
        "title": " vs ".join(names)[:_MAX_TITLE_CHARACTERS],
        "game": request.game,
        "format": "gauntlet" if request.gauntlet else "league",
        "roster": names,
        "options": options,
        "seed": request.openings.seed,
        "match": terms,
    }
    try:
        return Spec.model_validate(fields)
    except ValidationError as error:
        raise ClientError(explain(error)) from None


def _local_concurrency(request: Request, players: Sequence[Contestant]) -> int:
    launching = request.launching
    sandbox_mb = launching.limits.memory_mb if launching.is_sandboxed else None
    fair = default_concurrency([player.local for player in players], sandbox_mb=sandbox_mb)
    is_timed = any(each.limits.time_control or each.limits.movetime_s for each in players)
    if is_timed and (request.concurrency or 0) > fair:
        click.echo(f"This machine has room for {fair} at once, so the games will slow each other.", err=True)
    return request.concurrency or min(fair, MAX_CONCURRENCY)


def _book(request: Request, options: Mapping[str, Any]) -> Book | None:
    openings = request.openings
    if openings.book:
        return open_book(openings.book, request.game, options, plies=openings.plies, on_progress=_book_progress())
    return chess960_book() if openings.chess960 else None


def _book_progress() -> Callable[[float], None]:
    """A line for each quarter of a long check."""
    told = -1

    def tell(fraction: float) -> None:
        nonlocal told
        if told < (quarters := int(4 * fraction)) < 4:
            told = quarters
            click.echo(f"Checking the book: {fraction:.0%}", err=True)

    return tell
