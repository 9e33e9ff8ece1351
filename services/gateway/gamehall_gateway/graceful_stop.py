"""A gateway that has been told to stop: players who can resume go to another gateway, and the rest finish their games.

A seat is given up only while the hall could take its player back at once. Its journal stays here until the next gateway
has a copy, so the game also survives a referee that stops in the same moment, as it may during an upgrade.
"""

from collections.abc import Collection
from typing import Final

from gamehall_bus.member import Member
from gamehall_gateway.games.journals import Journals
from gamehall_gateway.sessions.session import Session

FAREWELL: Final = "this gateway is stopping; connect again"
SETTLE_S: Final = 0.5
"""By then the matchmaker has said whether any gateway stays. Several are often told to stop together."""
RESUME_WAIT_S: Final = 5.0
"""For the players who were sent away. The referee keeps the seats of those who take longer."""
MOVED_PER_TICK: Final = 200
"""Each resume is a hand-over, and the matchmaker makes only so many."""


class GracefulStop:
    def __init__(self, node: Member, sessions: Collection[Session], journals: Journals) -> None:
        self._node = node
        self._sessions = sessions
        self._journals = journals
        self._began_at = self._wait_from = node.now

    def tick(self) -> None:
        """Dismiss each client that has no reason to stay."""
        node = self._node
        now, can_resume = node.now, node.admits(registered=True) and node.settings.lobby.resume_grace_s > 0
        room = MOVED_PER_TICK if can_resume and now >= self._began_at + SETTLE_S else 0
        if not can_resume:
            self._wait_from = now
        for session in list(self._sessions):
            if not (session.seat or session.is_in_job() or session.is_ending_a_game()):
                session.dismiss(FAREWELL)
            elif room and session.can_change_gateway():
                session.dismiss(FAREWELL)
                room, self._wait_from = room - 1, now

    def is_over(self) -> bool:
        now = self._node.now
        if now >= self._began_at + self._node.settings.gateway.finish_s:
            return True
        return not self._sessions and (now >= self._wait_from + RESUME_WAIT_S or not self._journals.awaits_a_resume())
