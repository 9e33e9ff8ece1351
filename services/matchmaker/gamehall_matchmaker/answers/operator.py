"""What an operator does to the hall as a whole: draining it, and replacing the admin token."""

import logging

from gamehall_games.game import Json
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.queries.admin_token import AdminToken
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_matchmaker.runners.jobs import Jobs
from gamehall_proto.queries.hall import CheckAdminToken, Drain, ReplaceAdminToken

log = logging.getLogger(__name__)


class OperatorAnswers:
    def __init__(self, directory: Directory, write_queue: WriteQueue, jobs: Jobs, admin_token: AdminToken) -> None:
        self._directory = directory
        self._write_queue = write_queue
        self._jobs = jobs
        self._admin_token = admin_token

    def drain(self, _asker: Asker, request: Drain) -> Json:
        directory, write_queue = self._directory, self._write_queue
        directory.set_draining(request.draining)
        return {
            "draining": request.draining,
            "drained": request.draining and not (directory.games or self._jobs.held) and write_queue.is_idle(),
            "games": len(directory.games),
            "jobs": len(self._jobs.held),
            "unstored": write_queue.backlog,
            "trouble": write_queue.trouble,
        }

    def check_admin_token(self, _asker: Asker, _request: CheckAdminToken) -> Json:
        """A request with a wrong token does not get this far."""
        return {}

    def replace_admin_token(self, _asker: Asker, request: ReplaceAdminToken) -> Json:
        """The caller makes the token, so an answer that is lost cannot lock it out."""
        self._admin_token.replace(request.token)
        log.info("the admin token is replaced")
        return {}
