"""Puts a publication together: a copy of the site, and files that hold what the site would ask a hall for."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import islice
from pathlib import Path
from typing import Final, NamedTuple

from pydantic_core import to_json

from gamehall.publishing import layout
from gamehall.publishing.folder import Draft, replacing_publication
from gamehall.publishing.game_lists import GameLists
from gamehall.publishing.pages import Pages
from gamehall.publishing.public_report import public_report, public_standings
from gamehall.publishing.replays import write_game
from gamehall.publishing.sources import Kind, Source
from gamehall_clients import ClientError
from gamehall_proto.tournament import Report

MAX_GAMES: Final = 200_000
"""Only a match can have more."""
_LOOK_AGAIN_S: Final = 0.2

Track = Callable[[Sequence[int], str], Iterable[int]]
"""Goes through some work, of which it is told the name, and may show how far it has got."""


class Outcome(NamedTuple):
    games: int
    files: int
    size: int
    complaints: list[str]
    """One line for each thing that is lacking."""


def publish(source: Source, folder: Path, title: str = "", track: Track = lambda items, _: items) -> Outcome:
    """Raises `ClientError`, and then any earlier publication is as it was. `title` takes the place of the hall's."""
    report = source.report()
    _check_is_over(report)
    head, title, complaints = report.head, title or source.title(), list[str]()
    with replacing_publication(folder) as draft:
        games = _stored_games(source, report)
        if not (kind := source.kind(head.spec.game)):
            complaints.append(f"the game {head.spec.game} is not installed")
        full_names = source.public_names()
        pages = Pages(title, report, full_names, kind)
        lists = GameLists(draft, pages, head.entrants)
        endings: dict[int, str] = {}
        for number in track(games, "Games"):
            if game := write_game(source, number, draft, complaints.append):
                draft.write(layout.game_page(number), pages.game(game))
                lists.add(game)
                endings[number] = game.ending
        with_games = lists.finish()
        rounds = range(0 if head.spec.match else head.round + 1)
        for round_ in track(rounds, "Rounds"):
            rows = public_standings(source.standings(round_))
            draft.write(layout.standings(round_), to_json({"round": round_, "standings": rows}))
        complaints += _absences(report, games)
        contents = {
            "tournament": head.id,
            "has_stage": pages.has_stage,
            "rounds": len(rounds) - 1,
            "missing_games": sorted(_mentioned(report) - endings.keys()),
            "lists": [("", layout.game_list(None))]
            + [(head.entrants[each].name, layout.game_list(each)) for each in with_games],
        }
        draft.write(layout.CONTENTS, to_json(contents))
        draft.write(layout.REPORT, to_json(public_report(report, endings)))
        draft.write(layout.NAMES, to_json({"names": full_names}))
        draft.write(layout.TABLE, pages.table(with_games))
        if pages.has_stage:
            draft.write(layout.STAGE, pages.stage())
        _write_hall(draft, title, head.spec.game, kind)
        _copy_site(draft, files("gamehall_browser"), layout.STATIC)
        _check_is_unchanged(report, source.report())
    return Outcome(len(endings), draft.files, draft.size, complaints)


def _check_is_over(report: Report) -> None:
    head = report.head
    if not head.is_over:
        raise ClientError(
            f"tournament {head.id} is {head.status}, and only one that is over can be published; "
            "let it finish, or end it with `gamehall tournament cancel`"
        )


def _stored_games(source: Source, report: Report) -> list[int]:
    """A hall says that a tournament is over a moment before it has stored the end."""
    give_up_at = time.monotonic() + source.lag_s
    while True:
        games = list(islice(source.games(), MAX_GAMES + 1))
        if len(games) > MAX_GAMES:
            raise ClientError(f"tournament {report.head.id} has more than {MAX_GAMES:,} games, the most to publish")
        if time.monotonic() >= give_up_at or (not any(_absences(report, games)) and _has_results(source, report)):
            return games
        time.sleep(_LOOK_AGAIN_S)


def _has_results(source: Source, report: Report) -> bool:
    with suppress(ClientError):
        return bool(report.head.spec.match) or source.standings(report.head.round) == report.standings
    return False


def _check_is_unchanged(before: Report, after: Report) -> None:
    """Once it is over, only the organiser can change it."""
    if after.interventions != before.interventions:
        raise ClientError(f"the organiser changed tournament {before.head.id} meanwhile; publish it again")


def _mentioned(report: Report) -> set[int]:
    """The games that its page leads to."""
    played = {bout.game for match in report.matches for bout in match.bouts}
    return played.union(*(each.set_aside for each in report.interventions)) - {0}


def _absences(report: Report, games: Sequence[int]) -> Iterator[str]:
    """A game that was called off before its end is not kept, so only those with a result are missed."""
    counted = {bout.game for match in report.matches for bout in match.bouts if bout.game and bout.points}
    absent = sorted(counted.difference(games))
    yield from (f"game {game} is left out: it is not on record" for game in absent)
    if (tally := report.head.tally) and (others := 2 * tally.pairs - len(games) - len(absent)) > 0:
        yield f"at least {others:,} of the match's earlier games are left out: they are not on record"


def _write_hall(draft: Draft, title: str, name: str, kind: Kind | None) -> None:
    """Of all that a hall says of itself, only its title and this one game."""
    games: dict[str, dict[str, object]] = {}
    if kind:
        games[name] = kind.about | {"renderer": None, "emblem": None, "house": []}
        for key, file, text in ("renderer", layout.RENDERER, kind.renderer), ("emblem", layout.EMBLEM, kind.emblem):
            if text:
                draft.write(file, text)
                games[name][key] = file
    draft.write(layout.HALL, to_json({"title": title, "games": games, "other_games": {}}))


def _copy_site(draft: Draft, folder: Traversable, to: str) -> None:
    for each in folder.iterdir():
        if each.is_dir():
            _copy_site(draft, each, f"{to}/{each.name}")
        elif each.name.endswith((".js", ".css", ".svg")):
            draft.write(f"{to}/{each.name}", each.read_bytes())
