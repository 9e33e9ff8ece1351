"""Where a publication comes from: a running hall, or its database. Either tells only what any visitor may read."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, Final, NamedTuple

from pydantic import TypeAdapter

from gamehall.options.records import ask_hall, failing_to_read
from gamehall_bus.config.settings import Settings
from gamehall_clients.organiser.retries import RETRY_FOLLOW_S, retried
from gamehall_clients.sdk import paging
from gamehall_clients.sdk.api import Api
from gamehall_games.catalog import is_in_family
from gamehall_proto.queries.base import MatchmakerRequest
from gamehall_proto.queries.record import ExportGame, GetPublicNames, ListStoredGames, ReplayGame
from gamehall_proto.queries.tournaments import GetStandings
from gamehall_proto.tournament import Report, Standing

_GAMES_PER_PAGE: Final = 200
_STANDINGS: Final = TypeAdapter(list[Standing])


class Kind(NamedTuple):
    """What the site needs to show a kind of game."""

    about: dict[str, Any]
    """Its entry in `/api/hall`."""
    renderer: str | None
    emblem: str | None


class Source(ABC):
    """Any method may raise `ClientError`. That is `Unavailable` if the fault is not with what was asked for."""

    lag_s: float = 0
    """How far the games and standings may be behind the report."""

    def __init__(self, tournament: int) -> None:
        self.tournament = tournament

    @abstractmethod
    def title(self) -> str:
        """The hall's."""

    def kind(self, name: str) -> Kind | None:
        """As it is installed on this machine, if it is."""
        from gamehall_matchmaker.games.catalog import Catalog

        catalog = Catalog(Settings(extra_games=[name] if is_in_family(name) else []), Random())
        if not (about := catalog.descriptions.get(name)):
            return None
        return Kind(about, catalog.renderers.get(name), catalog.emblems.get(name))

    @abstractmethod
    def report(self) -> Report: ...

    @abstractmethod
    def _ask(self, request: MatchmakerRequest) -> Any: ...

    def public_names(self) -> dict[str, str]:
        return dict(self._ask(GetPublicNames(tournament=self.tournament))["names"])

    def standings(self, round_: int) -> list[Standing]:
        answer = self._ask(GetStandings(tournament=self.tournament, round=round_))
        return _STANDINGS.validate_python(answer["standings"])

    def games(self) -> Iterator[int]:
        """The tournament's games on record, the latest first. Those that were set aside are among them."""

        def page(cursor: int | None = None) -> Any:
            return self._ask(ListStoredGames(tournament=self.tournament, cursor=cursor, limit=_GAMES_PER_PAGE))

        return (int(each["game"]) for each in paging.items(page, "games", "cursor"))

    def replay(self, game: int) -> Iterator[dict[str, Any]]:
        """Each of its pages."""
        return paging.pages(
            lambda start=0: self._ask(ReplayGame(game=game, start=start, details=False)), "steps", "start"
        )

    def export(self, game: int, format: str) -> str:
        return str(self._ask(ExportGame(game=game, format=format, details=False))["text"])


class RunningHall(Source):
    """It waits out the hall's limits, and a restart."""

    lag_s = 10

    def __init__(self, tournament: int, api: Api) -> None:
        super().__init__(tournament)
        self._api = replace(api, token="")
        self._api.check_reachable()
        self._hall = self._get("/api/hall")

    def title(self) -> str:
        return str(self._hall["title"])

    def kind(self, name: str) -> Kind | None:
        if not (about := {**self._hall["games"], **self._hall["other_games"]}.get(name)):
            return super().kind(name)  # A hall may have a family's game on record without knowing of it.
        return Kind(about, self._file(about["renderer"]), self._file(about["emblem"]))

    def report(self) -> Report:
        return Report.model_validate(self._get(f"/api/tournaments/{self.tournament}"))

    def _ask(self, request: MatchmakerRequest) -> Any:
        return retried(partial(ask_hall, self._api, request), RETRY_FOLLOW_S)

    def _get(self, path: str) -> Any:
        return retried(partial(self._api.get, path), RETRY_FOLLOW_S)

    def _file(self, path: str | None) -> str | None:
        return retried(partial(self._api.get_text, path), RETRY_FOLLOW_S) if path else None


class Database(Source):
    """A database has neither the hall's settings nor its games, so those are this machine's."""

    def __init__(self, tournament: int, url: str, data_dir: Path, title: str) -> None:
        # SQLAlchemy is slow to import.
        from gamehall_matchmaker.record.history import History
        from gamehall_matchmaker.record.profiles import People
        from gamehall_matchmaker.record.tournament_history import TournamentHistory

        super().__init__(tournament)
        self._title = title
        self._reading = partial(failing_to_read, url, data_dir)
        self._people = People(url, data_dir)
        readers = History(url, data_dir), TournamentHistory(url, data_dir), self._people
        self._handlers = {
            request: handler
            for reader in readers
            for request, handler in reader.handlers().items()
            if request.access == "public"
        }

    def title(self) -> str:
        return self._title

    def report(self) -> Report:
        from gamehall_matchmaker.tournaments.store import stored_report

        with self._reading():
            return Report.model_validate_json(stored_report(self._people.pages(self.tournament)))

    def _ask(self, request: MatchmakerRequest) -> Any:
        with self._reading():
            return self._handlers[type(request)](request)
