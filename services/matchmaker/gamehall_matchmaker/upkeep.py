"""What an operator does to the hall as a whole: draining it, and replacing the admin token."""

import logging
from collections.abc import Callable

from gamehall_games.game import Json
from gamehall_matchmaker.archive import Archive
from gamehall_matchmaker.desk import Asker, Desk
from gamehall_matchmaker.directory import Directory
from gamehall_matchmaker.pairing import Pairing

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, desk: Desk, directory: Directory, archive: Archive, pairing: Pairing) -> None:
        self._desk = desk
        self._directory = directory
        self._archive = archive
        self._pairing = pairing
        self.store_admin_token: Callable[[str], None] = lambda token: None
        desk.serve("drain", self._drain, admin=True)
        desk.serve("admin_token.replace", self._replace_admin_token, admin=True)

    def _drain(self, _asker: Asker, draining: bool) -> Json:
        """It is not stored, because a drain ends with the restart that it prepares."""
        if draining != self._directory.draining:
            log.info("draining: no new game starts" if draining else "no longer draining")
            self._directory.draining = draining
            self._pairing.reconsider()
        return {"draining": draining, "games": len(self._directory.games), "unstored": self._archive.backlog}

    def _replace_admin_token(self, _asker: Asker, token: str) -> Json:
        """The caller makes the token, so an answer that is lost cannot lock it out."""
        self.store_admin_token(token)
        self._desk.admin_token = token
        log.info("the admin token is replaced")
        return {}
