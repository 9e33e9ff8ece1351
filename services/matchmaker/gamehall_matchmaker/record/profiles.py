"""Stores and reads what rosters say about people. It is in no game or page, so no public answer has it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Final, NamedTuple

import sqlalchemy as sa
from pydantic_core import from_json

from gamehall_games.game import Json
from gamehall_matchmaker.queries.paging import Paging
from gamehall_matchmaker.record import arena_pages, match_pages
from gamehall_matchmaker.record.schema import accounts, arena_profiles, pages, profiles
from gamehall_matchmaker.record.source import Handlers, Source
from gamehall_matchmaker.record.statements import among, page_of_rows, replace
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of
from gamehall_proto.queries.arenas import AboutArena, GetFullArenaNames, GetPublicArenaNames, ListArenaProfiles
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


class _Entrants(NamedTuple):
    names: list[str]
    rosters: list[_Roster]
    """The one that counts most is first."""
    is_open: bool
    """People enter by themselves."""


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
            ListArenaProfiles: self.profiles,
            GetFullArenaNames: self.full_names,
            GetPublicArenaNames: self.public_names,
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

    def profiles(self, request: ListProfiles | ListArenaProfiles) -> Json:
        """Those of one page of the entrants. Some may have none."""
        entrants, paging = self._entrants(request), Paging(request.page, PROFILES_PER_PAGE)
        found = self._of(entrants, slice(paging.start, paging.end), with_columns=True).items()
        shown = [{"name": name, **profile.model_dump()} for name, profile in found]
        return {"profiles": shown, "more": paging.more(len(entrants.names))}

    def full_names(self, request: GetFullNames | GetFullArenaNames) -> Json:
        found = self._of(self._entrants(request), with_columns=False).items()
        return {"names": {name: profile.full_name for name, profile in found if profile.full_name}}

    def public_names(self, request: GetPublicNames | GetPublicArenaNames) -> Json:
        found = self._of(self._entrants(request), with_columns=False).items()
        return {"names": {name: profile.full_name for name, profile in found if profile.public and profile.full_name}}

    def of_entrants(self, tournament: int) -> dict[str, Profile]:
        """By name, in the order of entry."""
        with self._reading() as connection:
            entrants = _in_tournament(connection, tournament)
        return self._of(entrants, with_columns=True)

    def pages(self, tournament: int) -> list[Page]:
        """Those that a tournament's report is made from."""
        with self._reading() as connection:
            head = _head(connection, tournament)
            return match_pages.pages_to_load(connection, pages.c.tournament == head.id)

    def _entrants(self, request: AboutArena | ListProfiles | GetFullNames | GetPublicNames) -> _Entrants:
        with self._reading() as connection:
            if isinstance(request, AboutArena):
                return _in_arena(connection, request.arena)
            return _in_tournament(connection, request.tournament)

    def _of(self, entrants: _Entrants, part: slice = slice(None), *, with_columns: bool) -> dict[str, Profile]:
        """What the rosters said comes before the name's own profile."""
        names, rosters = entrants.names[part], [*entrants.rosters, _of_tournament(OWN)]
        with self._reading() as connection:
            *entered, own = (_read(connection, roster, names, with_columns=with_columns) for roster in rosters)
            gone = sa.select(accounts.c.name_key).where(accounts.c.token_hash == "")
            removed = {row.name_key for row in among(connection, gone, accounts.c.name_key, map(key_of, names))}
        found = {}
        for name, key in zip(names, map(key_of, names), strict=True):
            if said := [each[key] for each in (*entered, own) if key in each]:
                merged = reduce(Profile.over, said)
                # Whoever lists the entrants also decides whether their full names are public.
                may_be_public = entrants.is_open or any(key in each for each in entered)
                found[name] = merged.model_copy(
                    update={"public": merged.public and may_be_public and key not in removed}
                )
        return found


def _in_tournament(connection: sa.Connection, tournament: int) -> _Entrants:
    """A final also has its arena's roster. A match's names are no people's."""
    head = _head(connection, tournament)
    names = [each.name for each in head.entrants if not (each.house or head.spec.match)]
    if not head.arena:
        return _Entrants(names, [_of_tournament(tournament)], is_open=not head.spec.roster)
    arena = _in_arena(connection, head.arena)
    people = set(arena.names)
    return _Entrants(
        [name for name in names if name in people], [_of_tournament(tournament), *arena.rosters], arena.is_open
    )


def _in_arena(connection: sa.Connection, arena: int) -> _Entrants:
    is_open = arena_pages.spec_of(connection, arena)["by_invitation"]
    return _Entrants(arena_pages.people_in(connection, arena), [_of_arena(arena)], is_open)


def _head(connection: sa.Connection, tournament: int) -> Head:
    if (head := match_pages.head_of(connection, tournament)) is None:
        raise HallError("not_found", f"there is no tournament {tournament}")
    return head


def _read(
    connection: sa.Connection, roster: _Roster, names: Iterable[str], *, with_columns: bool = True
) -> dict[str, Profile]:
    """By the key of the name. A record of an early format has none."""
    if not sa.inspect(connection).has_table(roster.table.name):
        return {}
    query = sa.select(roster.table).filter_by(**roster.place)
    rows = among(connection, query, roster.table.c.name_key, map(key_of, names))
    left_out: dict[str, Json] = {} if with_columns else {"columns": {}}
    return {row.name_key: Profile.model_validate(from_json(row.json) | left_out) for row in rows}
