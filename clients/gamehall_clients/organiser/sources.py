"""Fetches the files that an arena's entrants have submitted."""

import os
import tempfile
from base64 import b64decode
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from gamehall_clients.organiser import profiles
from gamehall_clients.organiser.retries import retried
from gamehall_clients.sdk.api import Api
from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.arena.archive import unpack
from gamehall_proto.arena.files import MAX_SENT_BYTES
from gamehall_proto.arena.grade_sheet import INDEX_FILE, SourceFolder, index_rows
from gamehall_proto.errors import HallError
from gamehall_proto.roster.sheets import to_csv


def check_folder_is_free(folder: Path) -> None:
    try:
        if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
            raise ClientError(f"cannot write {folder}: it exists and is no empty folder; give another name")
    except OSError as error:
        raise ClientError(f"cannot write {folder}: {error.strerror}") from None


def write_sources(api: Api, arena: int, sources: Sequence[SourceFolder], folder: Path) -> list[str]:
    """Fill a new or empty folder, which only its owner can read, or else leave it as it was.

    Returns why any submission was left out: one that this machine cannot hold must not cost the others theirs.
    """
    check_folder_is_free(folder)
    found = retried(lambda: profiles.fetch(api, f"/api/arenas/{arena}"))
    index = to_csv(index_rows(sources, {name: profile.full_name for name, profile in found.items()}))
    try:
        folder = folder.resolve()
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".sources-") as scratch:
            (draft := Path(scratch, "all")).mkdir(0o700)
            failures = [why for source in sources if (why := _write(api, arena, source, draft))]
            (draft / INDEX_FILE).write_bytes(index)
            if folder.exists():
                for each in list(draft.iterdir()):
                    each.rename(folder / each.name)
            else:
                draft.rename(folder)
    except OSError as error:
        raise ClientError(f"cannot write {folder}: {error.strerror}") from None
    return failures


def _write(api: Api, arena: int, source: SourceFolder, root: Path) -> str:
    data = _fetch(api, arena, source)
    with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
        try:
            unpack(data, draft := Path(scratch, "one"))
        except (HallError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            return f"version {source.version} of {source.name} could not be unpacked: {cause}"
        (root / source.folder).parent.mkdir(exist_ok=True)
        draft.rename(root / source.folder)
    return ""


def _fetch(api: Api, arena: int, source: SourceFolder) -> bytes:
    ask = partial(api.get, f"/api/arenas/{arena}/source", name=source.name, version=source.version)
    data, part = b"", 0
    while part is not None:
        answer = retried(partial(ask, part=part))
        data, part = data + (piece := b64decode(answer["data"])), answer["more"]
        if not piece or len(data) > MAX_SENT_BYTES:
            raise api.not_a_hall()
    return data
