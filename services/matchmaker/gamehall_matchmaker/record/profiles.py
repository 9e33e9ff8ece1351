"""Stores and reads what rosters say about people. It is in no game or tournament page, so no public answer has it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

import sqlalchemy as sa
from pydantic_core import from_json

from gamehall_games.game import Json
from gamehall_matchmaker.queries.paging import Paging
from gamehall_matchmaker.record.schema import accounts, arena_profiles, pages, profiles
from gamehall_matchmaker.record.source import Handlers, Source
from gamehall_matchmaker.record.statements import among, page_of_rows, replace
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of
from gamehall_proto.queries.record import GetFullNames, GetPublicNames, ListAccounts, ListProfiles
from gamehall_proto.record_pb2 import Page, ProfileChange
from gamehall_proto.roster.profile import Profile
from gamehall_proto.tournament import Head

OWN: Final = 0
"""In place of a tournament's number, for a registered name's own profile."""
PROFILES_PER_PAGE: Final = 32


class _Roster(NamedTuple):
    """Where the profiles of one tournament or arena are."""

    table: sa.Table
    column: str
    number: int

    @property
    def place(self) -> dict[str, int]:
        return {self.column: self.number}


def _of_tournament(number: int) -> _Roster:
    return _Roster(profiles, "tournament", number)


def _of_arena(number: int) -> _Roster:
    return _Roster(arena_profiles, "arena", number)


def store(connection: sa.Connection, changes: Sequence[ProfileChange]) -> None:
    by_roster = defaultdict(list)
    for change in changes:
        by_roster[_of_arena(change.arena) if change.arena else _of_tournament(change.tournament)].append(change)
    for roster, ours in by_roster.items():
        latest = _read(connection, roster, [change.name for change in ours])
        for change in ours:
            key = key_of(change.name)
            if change.json:
                latest[key] = Profile.model_validate_json(change.json).over(latest.get(key, Profile()))
            elif latest.pop(key, None):
                connection.execute(roster.table.delete().filter_by(**roster.place, name_key=key))
        rows = [{**roster.place, "name_key": key, "json": it.model_dump_json()} for key, it in latest.items()]
        replace(connection, roster.table, rows)


class People(Source):
    """Each query gives one bounded page of JSON, or raises `HallError`. Only `public_names` is for everybody."""

    def handlers(self) -> Handlers:
        return {
            ListAccounts: self.accounts,
            ListProfiles: self.profiles,
            GetFullNames: self.full_names,
            GetPublicNames: self.public_names,
        }

    def accounts(self, request: ListAccounts) -> Json:
        query = sa.select(accounts.c.name, accounts.c.token_hash).order_by(accounts.c.name_key)
        with self._reading() as connection:
            rows, more = page_of_rows(connection, query, Paging(request.page))
            own = _read(connection, _of_tournament(OWN), [row.name for row in rows], with_columns=False)
        shown = [
            {"name": row.name, "removed": not row.token_hash}
            | own.get(key_of(row.name), Profile()).model_dump(exclude={"columns"})
            for row in rows
        ]
        return {"accounts": shown, "more": more}

    def profiles(self, request: ListProfiles) -> Json:
        """Those of one page of the entrants. Some may have none."""
        head, paging = self._head(request.tournament), Paging(request.page, PROFILES_PER_PAGE)
        found = self._of(head, slice(paging.start, paging.end), with_columns=True).items()
        shown = [{"name": name, **profile.model_dump()} for name, profile in found]
        return {"profiles": shown, "more": paging.more(len(_names(head)))}

    def full_names(self, request: GetFullNames) -> Json:
        found = self._of(self._head(request.tournament), with_columns=False).items()
        return {"names": {name: profile.full_name for name, profile in found if profile.full_name}}

    def public_names(self, request: GetPublicNames) -> Json:
        found = self._of(self._head(request.tournament), with_columns=False).items()
        return {"names": {name: profile.full_name for name, profile in found if profile.public and profile.full_name}}

    def of_entrants(self, tournament: int) -> dict[str, Profile]:
        """By name, in the order of entry."""
        return self._of(self._head(tournament), with_columns=True)

    def pages(self, tournament: int) -> list[Page]:
        """All that is stored of a tournament."""
        with self._reading() as connection:
            return _pages(connection, tournament)

    def _head(self, tournament: int) -> Head:
        with self._reading() as connection:
            [head] = _pages(connection, tournament, pages.c.round == 0, pages.c.board == 0)
        return Head.model_validate_json(head.json)

    def _of(self, head: Head, part: slice = slice(None), *, with_columns: bool) -> dict[str, Profile]:
        """What the tournament's own roster said comes before the name's own profile."""
        names = _names(head)[part]
        with self._reading() as connection:
            entered, own = (
                _read(connection, _of_tournament(each), names, with_columns=with_columns) for each in (head.id, OWN)
            )
            gone = sa.select(accounts.c.name_key).where(accounts.c.token_hash == "")
            removed = {row.name_key for row in among(connection, gone, accounts.c.name_key, map(key_of, names))}
        found = {}
        for name, key in zip(names, map(key_of, names), strict=True):
            if key in entered or key in own:
                first, second = entered.get(key, Profile()), own.get(key, Profile())
                both = first.over(second)
                # Whoever lists the entrants also decides whether their full names are public.
                is_public = first.public if head.spec.roster or key in entered else second.public
                found[name] = both.model_copy(update={"public": is_public and key not in removed})
        return found


def _names(head: Head) -> list[str]:
    return [each.name for each in head.entrants if not each.house]


def _pages(connection: sa.Connection, tournament: int, *conditions: sa.ColumnElement[bool]) -> list[Page]:
    query = sa.select(pages).where(pages.c.tournament == sa.literal(tournament, sa.BigInteger), *conditions)
    if not (found := [Page(**row) for row in connection.execute(query).mappings()]):
        raise HallError("not_found", f"there is no tournament {tournament}")
    return found


def _read(
    connection: sa.Connection, roster: _Roster, names: Iterable[str], *, with_columns: bool = True
) -> dict[str, Profile]:
    """By the key of the name. A record of a format before 3 has none."""
    if not sa.inspect(connection).has_table(roster.table.name):
        return {}
    query = sa.select(roster.table).filter_by(**roster.place)
    rows = among(connection, query, roster.table.c.name_key, map(key_of, names))
    left_out: dict[str, Json] = {} if with_columns else {"columns": {}}
    return {row.name_key: Profile.model_validate(from_json(row.json) | left_out) for row in rows}
