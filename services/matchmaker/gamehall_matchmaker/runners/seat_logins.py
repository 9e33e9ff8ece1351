"""The logins of programs that play in jobs.

They are kept apart from the players who are present. So one has its entrant's name without taking it, and no list,
queue, challenge or tournament can find it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_games.game import Json
from gamehall_matchmaker.cluster.durable_state import DurableState
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.games.live_game import Occupant
from gamehall_matchmaker.pairing.offers import Offers, OpenOffer
from gamehall_matchmaker.runners.local_token import TOKEN_BYTES
from gamehall_proto.arena.jobs import GameJob
from gamehall_proto.bus_pb2 import Offer
from gamehall_proto.errors import HallError
from gamehall_proto.lobby_pb2 import Kick, LoggedIn, Logout
from gamehall_proto.tokens import hash_token


@dataclass(slots=True)
class JobLogin:
    """One program's seat in a job, and whoever has logged in for it."""

    offers: Offers
    job: int
    kind: str
    name: str
    token_hash: str
    login: int = 0
    gateway: str = ""
    offer: OpenOffer | None = None
    is_taken: bool = False
    """Its one game has begun."""

    def is_ready(self) -> bool:
        return self.offer is not None and self.offer in self.offers


class SeatLogins:
    def __init__(
        self, node: Node, durable_state: DurableState, directory: Directory, offers: Offers, entropy: Random
    ) -> None:
        self._node = node
        self._durable_state = durable_state
        self._directory = directory
        self._offers = offers
        self._entropy = entropy
        self._by_token: dict[str, JobLogin] = {}
        self._by_login: dict[int, JobLogin] = {}
        self._unwanted: dict[int, str] = {}
        """The gateway of each login that has outlived its job."""

    def is_idle(self) -> bool:
        return not (self._by_token or self._by_login or self._unwanted)

    def open(self, job: GameJob) -> tuple[GameJob, dict[int, JobLogin]]:
        """The job with a token for each program's seat, and those seats."""
        seats, logins = list(job.seats), {}
        for index, seat in enumerate(seats):
            if seat.program:
                token = self._entropy.randbytes(TOKEN_BYTES).hex()
                seats[index] = seat.model_copy(update={"token": token})
                kept = JobLogin(self._offers, job.id, job.game, seat.name, hash_token(token))
                logins[index] = self._by_token[kept.token_hash] = kept
        return job.model_copy(update={"seats": seats}), logins

    def close(self, seats: Iterable[JobLogin]) -> None:
        for seat in seats:
            del self._by_token[seat.token_hash]
            self._dismiss(seat)

    def log_in(self, gateway: str, token: str) -> Json:
        """What the gateway must know, or `None` if it is no seat's token. A later login replaces an earlier one."""
        if (seat := self._by_token.get(hash_token(token))) is None:
            return None
        if seat.is_taken:
            raise HallError("conflict", "this token is for one game, which has begun")
        self._dismiss(seat)
        seat.login, seat.gateway = self._durable_state.next_number(), gateway
        self._by_login[seat.login] = seat
        return {"login": seat.login, "name": seat.name, "job": seat.job}

    def on_logged_in(self, link: Link, logged_in: LoggedIn) -> None:
        self._durable_state.note_number(logged_in.login)
        if logged_in.login not in self._by_login:
            self._unwanted[logged_in.login] = link.peer

    def on_logout(self, _link: Link, logout: Logout) -> None:
        if seat := self._by_login.pop(logout.login, None):
            seat.login = 0

    def on_offer(self, link: Link, message: Offer) -> None:
        seat = self._by_login.get(message.login)
        if seat and not seat.is_taken and seat.kind in (message.kind, *message.accepts):
            occupant = Occupant(
                link.peer, message.ticket, seat.name, message.packed, login=seat.login, omitted=message.omitted
            )
            seat.offer = OpenOffer(occupant, None, self._node.now, accepts=(seat.kind,), limits=message.limits)
            self._offers.add(seat.offer)

    def kick_unwanted(self) -> None:
        """Only once their games are called off, or those would go on record as lost."""
        if not self._unwanted or self._directory.rebuilding:
            return
        playing = {occupant.login for game in self._directory.of_jobs.values() for occupant in game.occupants}
        for login in [login for login in self._unwanted if login not in playing]:
            if link := self._node.peers.get(self._unwanted.pop(login)):
                link.send(Kick(login=login, text="its job is over, or another connection has its seat"))

    def _dismiss(self, seat: JobLogin) -> None:
        if seat.offer and seat.is_ready():
            self._offers.withdraw(*seat.offer.occupant[:2])
        if self._by_login.pop(seat.login, None):
            self._unwanted[seat.login] = seat.gateway
