"""The organiser's token. It is a file in the data folder, made on the first start."""

import secrets
from pathlib import Path
from typing import Final

from gamehall_bus.errors import StartupError
from gamehall_bus.files import replace_text
from gamehall_proto.errors import HallError
from gamehall_proto.tokens import same_token

FILE_NAME: Final = "admin-token"


class AdminToken:
    """Keeps the token in memory, which is enough for a simulation."""

    def __init__(self, token: str) -> None:
        self._token = token

    def matches(self, given: str) -> bool:
        return same_token(given, self._token)

    def check(self, given: str) -> None:
        if not self.matches(given):
            raise HallError("bad_token", "that is not the hall's admin token" if given else "give the admin token")

    def replace(self, token: str) -> None:
        self._token = token


class AdminTokenFile(AdminToken):
    def __init__(self, data_dir: Path) -> None:
        super().__init__(ensure_admin_token(data_dir))
        self._data_dir = data_dir

    def replace(self, token: str) -> None:
        try:
            write_admin_token(self._data_dir, token)
        except OSError as error:
            raise HallError("conflict", f"the hall cannot store a new token: {error.strerror}") from None
        super().replace(token)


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
