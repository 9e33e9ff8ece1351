"""Registers names. Tokens are made here and are on disk before the hall hears of them, and it gets only hashes."""

import hashlib
import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gamehall_clients.api import Api
from gamehall_clients.dial import ClientError
from gamehall_clients.organiser.roster import MAX_BYTES, MAX_NAMES, Entry, read_roster
from gamehall_clients.organiser.sheets import to_csv, unguarded
from gamehall_proto.names import key_of


def register(api: Api, roster: list[Entry], file: Path) -> list[str]:
    """A name keeps the token that the file has for it. Returns those that the hall knows by another token."""
    before = read_tokens(file)
    wanted = {}
    for entry in roster:
        known = before.get(key := key_of(entry["name"]), {})
        wanted[key] = {**known, **entry, "token": known.get("token") or _new_token()}
    with _saving(file, (before | wanted).values()):
        pass
    issued = set(map(key_of, _post(api, wanted.values(), reissue=False)))
    if refused := [entry["name"] for key, entry in wanted.items() if key not in issued]:
        with _saving(file, (before | {key: entry for key, entry in wanted.items() if key in issued}).values()):
            pass
    return refused


def reissue(api: Api, name: str, file: Path) -> None:
    """The file keeps the old token unless the hall takes the new one."""
    entries, key = read_tokens(file), key_of(name)
    entries[key] = {"name": name, **entries.get(key, {}), "token": _new_token()}
    with _saving(file, entries.values()):
        _post(api, [entries[key]], reissue=True)


def read_tokens(file: Path) -> dict[str, Entry]:
    """By the key of the name."""
    rows = read_roster(file, unguarded) if file.exists() and file.stat().st_size else []
    if rows and "token" not in rows[0]:
        raise ClientError(f"{file} has no `token` column, so it is left alone; name another file with --tokens")
    return {key_of(row["name"]): row for row in rows}


def _new_token() -> str:
    """The letter keeps a spreadsheet from reading it as a number."""
    return f"t{secrets.token_hex(16)}"


def _post(api: Api, entries: Iterable[Entry], *, reissue: bool) -> list[str]:
    hashes = {entry["name"]: hashlib.sha256(entry["token"].encode()).hexdigest() for entry in entries}
    return list(api.post("/api/players", {"hashes": hashes, "reissue": reissue})["issued"])


@contextmanager
def _saving(file: Path, entries: Iterable[Entry]) -> Iterator[None]:
    """Write a draft that only its owner can read, and put it in the file's place if the block succeeds."""
    rows = list(entries)
    if len(rows) > MAX_NAMES:
        raise ClientError(f"{file} would have more than {MAX_NAMES} names; name another file with --tokens")
    headings = list(dict.fromkeys(["name", "token", *(heading for row in rows for heading in row)]))
    text = to_csv([headings, *([row.get(heading, "") for heading in headings] for row in rows)]) if rows else ""
    if len(content := text.encode()) > MAX_BYTES:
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
