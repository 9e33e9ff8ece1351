"""The cluster's one secret, from which every key and token is derived."""

import codecs
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_bus.files import make_private_folder

MIN_SECRET_BYTES = 16
MAX_SECRET_BYTES = 4096


def secret_path(settings: Settings) -> Path:
    return settings.bus.secret_file or settings.data_dir / "secret"


def read_secret(path: Path) -> bytes | None:
    """The secret, without whatever an editor put around it. None if the file does not exist yet."""
    try:
        with path.open("rb") as file:
            secret = file.read(2 * MAX_SECRET_BYTES).removeprefix(codecs.BOM_UTF8).strip()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StartupError(f"cannot read the secret in {path}: {error.strerror}") from error
    if not MIN_SECRET_BYTES <= len(secret) <= MAX_SECRET_BYTES:
        raise StartupError(f"the secret in {path} must have {MIN_SECRET_BYTES} to {MAX_SECRET_BYTES} characters")
    return secret


def ensure_secret(path: Path) -> bytes:
    """The secret, made first if there is none. Nobody sees half a file, and of two makers one wins."""
    while (secret := read_secret(path)) is None:
        try:
            make_private_folder(path.parent)
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                print(secrets.token_hex(32), file=draft, flush=True)
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    os.link(draft.name, path.resolve())
        except OSError as error:
            raise StartupError(f"cannot create the secret in {path}: {error.strerror}") from error
    return secret
