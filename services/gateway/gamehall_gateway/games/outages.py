"""The recent times at which the hall could not give a seat back.

A connection can die without a word. Its player then looks as if it were thinking, while it is really trying to resume.
"""

from collections import deque
from typing import Final, NamedTuple

from gamehall_bus.member import Member
from gamehall_gateway.sessions.seat import Seat

MAX_OUTAGES: Final = 64


class Outage(NamedTuple):
    began_at: float
    ended_at: float


class Outages:
    def __init__(self, node: Member) -> None:
        self._node = node
        self._by_registered: dict[bool, deque[Outage]] = {each: deque(maxlen=MAX_OUTAGES) for each in (False, True)}

    def note(self, since: float) -> None:
        """Call it on every tick, with the time of the last."""
        for registered, outages in self._by_registered.items():
            if not self._node.admits(registered=registered):
                began_at = outages.pop().began_at if outages and outages[-1].ended_at == since else since
                outages.append(Outage(began_at, self._node.now))

    def in_turn_s(self, seat: Seat) -> float:
        """How much of its turn a player who seems to be connected could have spent in trying to resume."""
        # An outage for guests is one for registered names too.
        latest = self._by_registered[True]
        if not (seat.session and seat.owes_move and latest and latest[-1].ended_at > seat.prompted_at):
            return 0
        player = seat.journal.opening().seats[seat.index]
        outages = self._by_registered[player.registered] if player.resumable else ()
        return sum(max(0, outage.ended_at - max(outage.began_at, seat.prompted_at)) for outage in outages)
