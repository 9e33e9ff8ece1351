"""What an operator does to the hall as a whole: draining it, and replacing the admin token."""

import logging
from collections.abc import Callable

from gamehall_games.game import Json
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.pairing.queues import Pairing
from gamehall_matchmaker.queries.dispatcher import Asker, Desk
from gamehall_matchmaker.record.write_queue import Archive
from gamehall_proto.errors import HallError

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, desk: Desk, directory: Directory, archive: Archive, pairing: Pairing) -> None:
        self._desk = desk
        self._directory = directory
        self._archive = archive
        self._pairing = pairing
        self.store_admin_token: Callable[[str], None] = lambda token: None
        directory.on_draining_changed = self._draining_changed
        desk.serve("drain", self._drain, admin=True)
        desk.serve("admin_token.replace", self._replace_admin_token, admin=True)
        desk.serve("admin_token.check", lambda _asker: {}, admin=True)

    def _drain(self, _asker: Asker, draining: bool) -> Json:
        directory, archive = self._directory, self._archive
        directory.set_draining(draining)
        return {
            "draining": draining,
            "drained": draining and not directory.games and archive.is_idle(),
            "games": len(directory.games),
            "unstored": archive.backlog,
            "trouble": archive.trouble,
        }

    def _draining_changed(self) -> None:
        log.info("draining: no new game starts" if self._directory.draining else "no longer draining")
        self._pairing.reconsider()

    def _replace_admin_token(self, _asker: Asker, token: str) -> Json:
        """The caller makes the token, so an answer that is lost cannot lock it out."""
        try:
            self.store_admin_token(token)
        except OSError as error:
            raise HallError("conflict", f"the hall cannot store a new token: {error.strerror}") from None
        self._desk.admin_token = token
        log.info("the admin token is replaced")
        return {}
