"""Ratings as they were before each game, the database's owner, and the dates of tokens.

Also, every game with a registered player is kept, and the key of a name leaves out invisible characters.
"""

import json
import logging
import unicodedata
from typing import Any

import sqlalchemy as sa
from alembic import op

from gamehall_proto.bus_pb2 import Result
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.names import key_of, told_apart, visible

revision = "2"
down_revision = "1"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

log = logging.getLogger("gamehall_matchmaker.record")


def upgrade() -> None:
    op.create_table(
        "prior_ratings",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("position", Id, primary_key=True, autoincrement=False),
        sa.Column("name_key", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Double, nullable=False) for name in ("mu", "sigma")),
        sa.Column("games", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table("owner", sa.Column("hall", sa.Text, primary_key=True))
    op.add_column("accounts", sa.Column("issued_at", sa.Double, nullable=False, server_default="0"))
    _keep_games_of_registered_players()
    renamed = _rekey_accounts()
    _rekey_games(renamed)
    _rename_entrants(renamed)


def _run(statement: str, **values: object) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(statement), values)


def _old_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _keep_games_of_registered_players() -> None:
    page = "SELECT position, result FROM games WHERE kept = :no AND position > :last ORDER BY position LIMIT 200"
    last = 0
    while rows := _run(page, no=False, last=last).all():
        for last, data in rows:
            if any(seat.registered for seat in Opening.FromString(Result.FromString(data).entries[0]).seats):
                _run("UPDATE games SET kept = :yes WHERE position = :position", yes=True, position=last)


def _rekey_accounts() -> dict[str, str]:
    """Returns the new name, by its old key, of each account that would share its key with another."""
    rows = _run("SELECT name_key, name, token_hash FROM accounts").all()
    new_names = told_apart(row.name for row in rows)
    changed = [row for row in rows if row.name in new_names or key_of(row.name) != row.name_key]
    for row in changed:
        _run("DELETE FROM accounts WHERE name_key = :key", key=row.name_key)
    for row in changed:
        name = new_names.get(row.name, row.name)
        _run("INSERT INTO accounts VALUES (:key, :name, :hash, 0)", key=key_of(name), name=name, hash=row.token_hash)
    for old, new in new_names.items():
        log.warning("the registered name %a is now %s, with the same token and games: it looked like another", old, new)
    return {_old_key(old): new for old, new in new_names.items()}


def _rekey_games(renamed: dict[str, str]) -> None:
    keys = [key for key in _run("SELECT DISTINCT name_key FROM game_players").scalars() if visible(key) != key]
    of_key = "SELECT position FROM game_players WHERE name_key = :key"
    for position in sorted({position for key in keys for position in _run(of_key, key=key).scalars()}):
        result = Result.FromString(_run("SELECT result FROM games WHERE position = :at", at=position).scalar_one())
        opening = Opening.FromString(result.entries[0])
        for seat in opening.seats:
            seat.name = renamed.get(_old_key(seat.name), seat.name)
        result.entries[0] = opening.SerializeToString()
        _run("UPDATE games SET result = :data WHERE position = :at", data=result.SerializeToString(), at=position)
        _run("DELETE FROM game_players WHERE position = :at", at=position)
        for key in {key_of(seat.name) for seat in opening.seats}:
            row = "SELECT :key, position, kind, reason, tournament FROM games WHERE position = :at"
            _run(f"INSERT INTO game_players {row}", key=key, at=position)


def _rename_entrants(renamed: dict[str, str]) -> None:
    """Guests in one tournament are told apart too, or one connection would have to play itself."""
    heads = "round = 0 AND board = 0"
    for number, encoded in _run(f"SELECT tournament, json FROM tournament_pages WHERE {heads}").all():
        head = json.loads(encoded)
        names = {each["name"]: renamed.get(_old_key(each["name"]), each["name"]) for each in head["entrants"]}
        guests = told_apart(names.values())
        names = {old: guests.get(name, name) for old, name in names.items()}
        if any(old != new for old, new in names.items()):
            head["entrants"] = [each | {"name": names[each["name"]]} for each in head["entrants"]]
            head["spec"]["roster"] = [names.get(name, name) for name in head["spec"]["roster"]]
            change = f"UPDATE tournament_pages SET json = :json WHERE tournament = :number AND {heads}"
            _run(change, json=json.dumps(head), number=number)
