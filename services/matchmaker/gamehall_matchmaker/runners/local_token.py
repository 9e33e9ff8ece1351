"""The token of the hall's own runners. It is a file that they read, and the database knows nothing of it."""

import logging
from pathlib import Path
from random import Random
from typing import Final

from gamehall_bus.files import make_private_folder, replace_text
from gamehall_proto.errors import HallError

log = logging.getLogger(__name__)

TOKEN_BYTES: Final = 16


class LocalToken:
    """Keeps the token in memory, which is enough for a simulation."""

    def __init__(self, token: str = "") -> None:
        self.token = token
        """Empty until the hall needs one."""
        self._trouble = ""

    def keep(self, entropy: Random) -> None:
        """Make a token if there is none, and put its file back if that has gone."""
        self.token = self.token or entropy.randbytes(TOKEN_BYTES).hex()
        try:
            self._save(self.token)
        except HallError as error:
            if str(error) != self._trouble:
                log.error("%s; it will keep trying", error)
            self._trouble = str(error)
        else:
            self._trouble = ""

    def replace(self, entropy: Random) -> None:
        """Raises `HallError` if the old one has to stay."""
        self._save(token := entropy.randbytes(TOKEN_BYTES).hex())
        self.token = token

    def _save(self, token: str) -> None:
        pass


class LocalTokenFile(LocalToken):
    def __init__(self, path: Path) -> None:
        self._path = path
        super().__init__(self._read())

    def _read(self) -> str:
        try:
            token = self._path.read_text("utf-8-sig", "replace").strip()
        except OSError:
            return ""
        return token if token.isascii() and token.isalnum() and len(token) >= 2 * TOKEN_BYTES else ""

    def _save(self, token: str) -> None:
        if self._read() == token:
            return
        try:
            make_private_folder(self._path.parent)
            replace_text(self._path, f"{token}\n")
        except OSError as error:
            raise HallError(
                "conflict", f"the hall cannot write its runners' token to {self._path}: {error.strerror}"
            ) from None
