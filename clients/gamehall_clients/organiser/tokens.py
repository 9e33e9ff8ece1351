"""Registers names. Tokens are made here and are on disk before the hall hears of them, and it gets only hashes."""

import os
import secrets
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from gamehall_clients.organiser import profiles
from gamehall_clients.organiser.roster import MAX_BYTES, read_text
from gamehall_clients.sdk.api import Api, Unavailable, Unreachable
from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.names import key_of
from gamehall_proto.roster.people import MAX_NAMES, Person
from gamehall_proto.roster.profile import Profile
from gamehall_proto.roster.sheets import to_csv, unguarded
from gamehall_proto.roster.table import read_table
from gamehall_proto.tokens import hash_token

Row: TypeAlias = dict[str, str]
"""A row of the file of tokens, by its headings in lower case."""


class Refused(NamedTuple):
    elsewhere: list[str]
    """The names that the hall knows by another token."""
    removed: list[str]


def register(api: Api, people: list[Person], file: Path, *, public: bool = False) -> Refused:
    """A name keeps the token that the file has for it. A refused name keeps its profile: it may be somebody else's."""
    before, existed = read_tokens(file), file.exists()
    wanted = {}
    for person in people:
        known = before.get(key := key_of(person.name), {})
        token = known.get("token") or _new_token()
        wanted[key] = {**known, **_cells_of(person), "name": person.name, "token": token}

    def save(rows: dict[str, Row]) -> None:
        with _saving(file, rows.values()):
            pass
        if not (rows or existed):
            file.unlink()

    save(before | wanted)
    try:
        answer = _post(api, wanted.values(), reissue=False)
    except ClientError as error:
        if isinstance(error, Unreachable) or not isinstance(error, Unavailable):  # The hall has none of the tokens.
            save(before)
        raise
    issued, removed = set(map(key_of, answer["issued"])), answer["removed"]
    if refused := [row["name"] for key, row in wanted.items() if key not in issued]:
        save(before | {key: row for key, row in wanted.items() if key in issued})
    profiles.send(api, [person for person in people if key_of(person.name) in issued], public=public)
    return Refused([name for name in refused if name not in removed], removed)


def reissue(api: Api, name: str, file: Path) -> None:
    """The file keeps the old token unless the hall takes the new one."""
    rows, key = read_tokens(file), key_of(name)
    if key not in rows:
        full_name = next((each["full_name"] for each in profiles.accounts(api) if key_of(each["name"]) == key), "")
        rows[key] = {"name": name, **_cells_of(Person(name, full_name))}
    rows[key]["token"] = _new_token()
    with _saving(file, rows.values()):
        _post(api, [rows[key]], reissue=True)


def remove(api: Api, name: str, file: Path) -> list[int]:
    """The file loses the name's row if the hall agrees. Returns the tournaments from which it is withdrawn."""
    rows = read_tokens(file)
    with _saving(file, rows.values()) if rows.pop(key_of(name), None) else nullcontext():
        return list(api.post("/api/players/remove", {"name": name})["withdrawn_from"])


def read_tokens(file: Path) -> dict[str, Row]:
    """By the key of the name."""
    if not (file.exists() and file.stat().st_size):
        return {}
    try:
        table = read_table(read_text(file))
    except ValueError as error:
        raise ClientError(f"{file}: {error}") from None
    if missing := {"name", "token"} - {heading.casefold() for heading in table.headings}:
        raise ClientError(
            f"{file} has no `{max(missing)}` column, so it is left alone; name another file with --tokens"
        )
    rows: dict[str, Row] = {}
    for line, cells in table.rows:
        row = {unguarded(heading).casefold(): unguarded(cell) for heading, cell in cells.items()}
        if not row["name"] or rows.setdefault(key_of(row["name"]), row) is not row:
            raise ClientError(f"{file}: line {line} has no name, or the name of an earlier line")
    return rows


def read_profiles(file: Path) -> dict[str, Profile]:
    """By name, what the file of tokens says of each person. It may have been edited, so no limit is checked."""
    return {
        row["name"]: Profile.model_construct(
            full_name=row.get("full_name", ""), columns={key: cell for key, cell in row.items() if key != "token"}
        )
        for row in read_tokens(file).values()
    }


def _cells_of(person: Person) -> Row:
    full_name = {"full_name": person.full_name} if person.full_name else {}
    return full_name | {heading.casefold(): cell for heading, cell in person.columns.items()}


def _new_token() -> str:
    """The letter keeps a spreadsheet from reading it as a number."""
    return f"t{secrets.token_hex(16)}"


def _post(api: Api, rows: Iterable[Row], *, reissue: bool) -> Any:
    hashes = {row["name"]: hash_token(row["token"]) for row in rows}
    return api.post("/api/players", {"hashes": hashes, "reissue": reissue})


@contextmanager
def _saving(file: Path, rows: Collection[Row]) -> Iterator[None]:
    """Write a draft that only its owner can read, and put it in the file's place if the block succeeds."""
    if len(rows) > MAX_NAMES:
        raise ClientError(f"{file} would have more than {MAX_NAMES} names; name another file with --tokens")
    headings = list(dict.fromkeys(["name", "token", *(heading for row in rows for heading in row)]))
    content = to_csv([headings, *([row.get(heading, "") for heading in headings] for row in rows)]) if rows else b""
    if len(content) > MAX_BYTES:
        raise ClientError(f"{file} would have more than {MAX_BYTES >> 20} MiB; import fewer names or columns into it")
    try:
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".tokens-") as folder:
            draft = Path(folder, file.name)
            draft.touch(0o600)
            with draft.open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            yield
            draft.replace(file)
    except OSError as error:
        raise ClientError(f"cannot write {file}: {error.strerror}") from None
