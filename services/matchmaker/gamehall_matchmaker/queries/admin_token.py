"""The organiser's token. It is a file in the data folder, made on the first start."""

import secrets
from pathlib import Path
from typing import Final

from gamehall_bus.errors import StartupError
from gamehall_bus.files import replace_text

FILE_NAME: Final = "admin-token"


def new_admin_token() -> str:
    return secrets.token_hex(16)


def ensure_admin_token(data_dir: Path) -> str:
    path = data_dir / FILE_NAME
    try:
        if not (token := path.read_text("utf-8-sig", "replace").strip() if path.exists() else ""):
            write_admin_token(data_dir, token := new_admin_token())
    except OSError as error:
        raise StartupError(f"cannot use {path}: {error.strerror}") from error
    return token


def write_admin_token(data_dir: Path, token: str) -> None:
    replace_text(data_dir / FILE_NAME, f"{token}\n")
