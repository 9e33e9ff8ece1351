"""The organiser's token. It is a file in the data folder, made on the first start."""

import os
import secrets
from pathlib import Path
from typing import Final

from gamehall_bus.errors import StartupError

FILE_NAME: Final = "admin-token"


def ensure_admin_token(data_dir: Path) -> str:
    path = data_dir / FILE_NAME
    try:
        return (path.read_text().strip() if path.exists() else "") or write_admin_token(data_dir)
    except OSError as error:
        raise StartupError(f"cannot use {path}: {error.strerror}") from error


def write_admin_token(data_dir: Path) -> str:
    """Make a new one, in place of any other."""
    token, draft = secrets.token_hex(16), data_dir / f"{FILE_NAME}.new"
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(f"{token}\n")
    draft.replace(data_dir / FILE_NAME)
    return token
