"""What a run is asked to do, and the data folder in which it does so or has begun to."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Final

from gamehall_clients import ClientError
from gamehall_clients.programs.program import Program
from gamehall_proto.roster.people import Person
from gamehall_proto.tournament import Spec

_FILE: Final = "run.json"


@dataclass(frozen=True)
class Plan:
    people: Sequence[Person]
    programs: Sequence[Program]
    spec: Spec
    concurrency: int
    is_sandboxed: bool
    start_wait_s: float
    start_up_s: float
    has_public_names: bool = False


def first_free_folder() -> Path:
    return next(path for number in count(1) if not (path := Path(f"tournament-{number}")).exists())


def claim_folder(folder: Path, spec: Spec, options: Mapping[str, Any]) -> None:
    """The folder must be new, or hold a run of this tournament. `options` are all the game's, settings included."""
    asked = json.loads(json.dumps(spec.model_dump() | {"options": options}))
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        if not any(folder.iterdir()):
            (folder / _FILE).write_text(json.dumps(asked))
            return
        earlier = dict(json.loads((folder / _FILE).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        raise ClientError(
            f"{folder} is not empty, and holds no run to go on with; give --data-dir a new folder"
        ) from None
    except OSError as error:
        raise ClientError(f"cannot use {folder} as the data folder: {error.strerror}") from None
    if different := next((key for key, value in earlier.items() if asked.get(key) != value), None):
        advice = "to go on with it, give the same roster and flags; or give --data-dir a new folder"
        raise ClientError(f"{folder} holds a tournament with other {_in_words(different)}: {advice}")


@contextmanager
def copies_folder(data_dir: Path) -> Iterator[Path]:
    """A place for the sandbox's copies of the programs. A run that was killed may have left some."""
    folder = data_dir / "copies"
    shutil.rmtree(folder, ignore_errors=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _in_words(field: str) -> str:
    words = {"roster": "entrants, or another order of them", "options": "options of the game"}
    return words.get(field, f"terms (--{field.removesuffix('_s').replace('_', '-')})")
