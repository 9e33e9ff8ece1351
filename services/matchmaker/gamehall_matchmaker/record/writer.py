"""Loads what a matchmaker starts from, and stores its batches."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, Final

import sqlalchemy as sa

from gamehall_matchmaker.record import (
    arena_writer,
    match_pages,
    match_programs,
    numbering,
    profiles,
    program_runs,
    schema,
)
from gamehall_matchmaker.record.confirmation import UNCONFIRMED, confirmed_among, needs_confirmation, reason_of
from gamehall_matchmaker.record.daily_pairs import DailyPairs
from gamehall_matchmaker.record.ratings import Outcome, rate, rate_again
from gamehall_matchmaker.record.schema import (
    accounts,
    arena_games,
    arena_players,
    games,
    players,
    rulings,
    runner_tokens,
    runs,
)
from gamehall_matchmaker.record.statements import among, insert, replace
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.endings import is_halls_fault
from gamehall_proto.journal import read_ending
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.names import key_of
from gamehall_proto.places import places_of
from gamehall_proto.record_pb2 import Account, Memory, Page, RunnerToken, Writing
from gamehall_proto.tournament import Match

_GUESTS: Final = games.c.kept == sa.false()
_LAST_POSITION: Final = sa.select(sa.func.max(games.c.position))


class Writer:
    def __init__(self, engine: sa.Engine, max_guest_games: int) -> None:
        self._engine = engine
        self._max_guest_games = max_guest_games
        self._guest_games: int | None = None
        self._daily_pairs = DailyPairs()

    def load(self) -> Memory:
        with self._engine.begin() as connection:
            tokens = connection.execute(sa.select(accounts.c.name, accounts.c.token_hash)).mappings().all()
            pages = match_pages.pages_to_load(connection)
            ended = among(connection, sa.select(games.c.id, games.c.result), games.c.id, _being_played(pages))
            numbers = (games.c.id, rulings.c.game, runs.c.game, arena_games.c.game)
            highest = (sa.select(sa.func.max(id_)).where(id_ < numbering.STEP) for id_ in numbers)
            runners = connection.execute(sa.select(runner_tokens).where(runner_tokens.c.token_hash != "")).all()
            return Memory(
                accounts=[Account(**row) for row in tokens],
                pages=pages,
                endings={row.id: Result.FromString(row.result).ending for row in ended},
                last_game=max(connection.scalar(query) or 0 for query in highest),
                arena_pages=arena_writer.load_pages(connection),
                arena_results=arena_writer.load_results(connection),
                runner_tokens=[RunnerToken(name=row.name, token_hash=row.token_hash) for row in runners],
            )

    def write(self, writing: Writing, now: float) -> None:
        """Store all of it, or raise and store none. `now` dates new tokens, and results that have no date."""
        pages = [
            {"tournament": p.tournament, "round": p.round, "board": p.board, "json": p.json} for p in writing.pages
        ]
        guest_games, self._guest_games = self._guest_games, None
        daily_pairs, self._daily_pairs = self._daily_pairs, DailyPairs()
        with self._engine.begin() as connection:
            if guest_games is None:
                guest_games = connection.scalar(sa.select(sa.func.count()).where(_GUESTS)) or 0
            _set_tokens(connection, accounts, writing.accounts, now)
            _set_tokens(connection, runner_tokens, writing.runner_tokens, now)
            profiles.store(connection, writing.profiles)
            program_runs.store(connection, writing.runs)
            arena_writer.store(connection, writing)
            match_programs.store(connection, writing.match_programs)
            replace(connection, schema.pages, pages)
            replace(connection, rulings, [{"game": r.game, "ruling": r.SerializeToString()} for r in writing.rulings])
            results = numbering.new_results(connection, writing.results)
            added = _add_games(connection, results, now, daily_pairs)
            guest_games += sum(not row["kept"] for row in added)
            rated = [row["id"] for row in added if row["rated"]]
            _follow_rulings(connection, rated + [each.game for each in writing.rulings])
            if guest_games > self._max_guest_games:
                _prune(connection, guest_games - self._max_guest_games)
        self._guest_games, self._daily_pairs = min(guest_games, self._max_guest_games), daily_pairs
        daily_pairs.forget_old_days()

    def newly_at_limit(self, day: int) -> list[str]:
        """The pairs that have had all their rated games of that day. Later calls may leave out those already given."""
        if not self._daily_pairs.has_read(day):
            with self._engine.begin() as connection:
                self._daily_pairs.read(connection, day)
        return self._daily_pairs.take_newly_at_limit(day)


def _being_played(pages: list[Page]) -> list[int]:
    matches = (Match.model_validate_json(page.json) for page in pages if page.round)
    return [bout.game for match in matches for bout in match.bouts if bout.game and not bout.points]


def _set_tokens(
    connection: sa.Connection, table: sa.Table, changed: Sequence[Account | RunnerToken], now: float
) -> None:
    """A token is dated later than the one that it replaces, whatever the clock says."""
    latest = {key_of(account.name): account for account in changed}
    before = {row.name_key: row for row in among(connection, sa.select(table), table.c.name_key, latest)}
    rows = []
    for key, account in latest.items():
        if (old := before.get(key)) is None or old.token_hash != account.token_hash:
            issued_at = max(now, old.issued_at + 1) if old else now
            rows.append(
                {"name_key": key, "name": account.name, "token_hash": account.token_hash, "issued_at": issued_at}
            )
    replace(connection, table, rows)


def _add_games(
    connection: sa.Connection, results: list[Result], now: float, daily_pairs: DailyPairs
) -> list[dict[str, Any]]:
    """Returns their rows."""
    game_rows, player_rows, arena_player_rows = [], [], []
    opened = [(result, Opening.FromString(result.entries[0])) for result in results]
    confirmed = confirmed_among(connection, [result.game for result, opening in opened if opening.arena])
    to_rate: dict[str, list[Outcome]] = {}
    first = 1 + (connection.scalar(_LAST_POSITION) or 0)
    for position, (result, opening) in enumerate(opened, first):
        ending, seats = read_ending(result.ending), opening.seats[:]
        name_keys = list(dict.fromkeys([key_of(seat.name) for seat in seats]))
        rated = opening.rated and not is_halls_fault(ending) and len(name_keys) == len(seats) > 1
        rated = rated and not opening.arena
        ended_at = datetime.fromtimestamp(result.ended_at or now, UTC).timestamp()  # Raises if it is no date
        if rated and not opening.tournament:
            rated = daily_pairs.admit(connection, opening.kind, name_keys, ended_at, opening.daily_limit)
        is_confirmed = result.game in confirmed or not needs_confirmation(opening, ending)
        reason = reason_of(ending) if is_confirmed else UNCONFIRMED
        shared = {"position": position, "kind": opening.kind, "reason": reason}
        tournament, arena = opening.tournament or None, 0 if opening.tournament else opening.arena
        game_rows.append(
            {
                **shared,
                "tournament": tournament,
                "arena": arena,
                "id": result.game,
                "ended_at": ended_at,
                "rated": rated,
                "kept": rated or bool(tournament or arena) or any(seat.registered for seat in seats),
                "result": result.SerializeToString(),
            }
        )
        if arena:
            arena_player_rows += [{**shared, "arena": arena, "name_key": key} for key in name_keys]
        else:
            is_match = opening.HasField("match")
            listed = [match_pages.player_key(opening.tournament, key) if is_match else key for key in name_keys]
            player_rows += [{**shared, "tournament": tournament, "name_key": key} for key in listed]
        if rated:
            to_rate.setdefault(opening.kind, []).append(Outcome(position, name_keys, places_of(ending, len(name_keys))))
    insert(connection, games, game_rows)
    insert(connection, players, player_rows)
    insert(connection, arena_players, arena_player_rows)
    for kind, outcomes in to_rate.items():
        rate(connection, kind, outcomes)
    return game_rows


def _follow_rulings(connection: sa.Connection, touched: list[int]) -> None:
    """A game and its ruling come in either order, and the ratings follow if and when both are there."""
    ruled = sa.select(games.c.kind, games.c.position).join(rulings, rulings.c.game == games.c.id).where(games.c.rated)
    earliest: dict[str, int] = {}
    for row in among(connection, ruled, rulings.c.game, touched):
        earliest[row.kind] = min(row.position, earliest.get(row.kind, row.position))
    for kind, position in earliest.items():
        rate_again(connection, kind, position)


def _prune(connection: sa.Connection, count: int) -> None:
    oldest = sa.select(games.c.position).where(_GUESTS).order_by(games.c.position).limit(count)
    connection.execute(runs.delete().where(runs.c.game.in_(oldest.with_only_columns(games.c.id))))
    for table in (players, games):
        connection.execute(table.delete().where(table.c.position.in_(oldest)))
