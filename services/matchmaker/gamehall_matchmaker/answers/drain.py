"""What an operator does to the hall as a whole: draining it, and replacing the admin token."""

import logging
from collections.abc import Callable

from gamehall_games.game import Json
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.pairing.queues import Queues
from gamehall_matchmaker.queries.dispatcher import Asker, Dispatcher
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_proto.errors import HallError

log = logging.getLogger(__name__)


class Drain:
    def __init__(self, dispatcher: Dispatcher, directory: Directory, write_queue: WriteQueue, queues: Queues) -> None:
        self._dispatcher = dispatcher
        self._directory = directory
        self._write_queue = write_queue
        self._queues = queues
        self.store_admin_token: Callable[[str], None] = lambda token: None
        directory.on_draining_changed = self._draining_changed
        dispatcher.serve("drain", self._drain, admin=True)
        dispatcher.serve("admin_token.replace", self._replace_admin_token, admin=True)
        dispatcher.serve("admin_token.check", lambda _asker: {}, admin=True)

    def _drain(self, _asker: Asker, draining: bool) -> Json:
        directory, write_queue = self._directory, self._write_queue
        directory.set_draining(draining)
        return {
            "draining": draining,
            "drained": draining and not directory.games and write_queue.is_idle(),
            "games": len(directory.games),
            "unstored": write_queue.backlog,
            "trouble": write_queue.trouble,
        }

    def _draining_changed(self) -> None:
        log.info("draining: no new game starts" if self._directory.draining else "no longer draining")
        self._queues.reconsider()

    def _replace_admin_token(self, _asker: Asker, token: str) -> Json:
        """The caller makes the token, so an answer that is lost cannot lock it out."""
        try:
            self.store_admin_token(token)
        except OSError as error:
            raise HallError("conflict", f"the hall cannot store a new token: {error.strerror}") from None
        self._dispatcher.admin_token = token
        log.info("the admin token is replaced")
        return {}
