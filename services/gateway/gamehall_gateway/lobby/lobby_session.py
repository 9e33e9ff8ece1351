"""A lobby client's place in the hall: what it offers to play, its game, and the games that it watches."""

from functools import lru_cache
from typing import ClassVar, Final

from mypy_extensions import mypyc_attr
from pydantic_core import from_json, to_json

from gamehall_bus.rate_limit import RateLimit
from gamehall_games.game import Json
from gamehall_gateway.lobby.conversation import Conversation, Request
from gamehall_gateway.lobby.host import LobbyHost
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.sessions.events import Ended, Event, GameInfo, Ranked, Started, State, Wait
from gamehall_gateway.sessions.seat import Seat
from gamehall_proto.bus_pb2 import Offer
from gamehall_proto.endings import forfeits_of
from gamehall_proto.errors import HallError, needs_real_time
from gamehall_proto.journal_pb2 import Ending, Forfeit
from gamehall_proto.lobby_pb2 import TournamentOver, Waiting
from gamehall_proto.names import key_of
from gamehall_proto.option_limits import OptionLimits, encode_limits, objection
from gamehall_proto.time_controls import list_time_controls

_ACTIONS: Final = ("move", "resign", "draw")


@mypyc_attr(allow_interpreted_subclasses=True)
class LobbySession(Conversation):
    __slots__ = (
        "accepts",
        "automatic",
        "awaits_login",
        "comments",
        "in_real_time",
        "info",
        "last_place",
        "observing",
        "only",
        "partner",
        "paused",
        "pauses",
        "place",
        "seeks",
        "sought",
        "told_to_wait",
        "turn_began",
    )

    has_login = True
    resumable: ClassVar[bool] = False
    """The protocol gives each seat a token. Without one, only a registered name can come back to its seat."""
    turns_only: ClassVar[bool] = False
    """The protocol is for people, who cannot read ten boards a second."""

    def __init__(self, host: LobbyHost, wire: Wire) -> None:
        super().__init__(host, wire)
        self.accepts: tuple[str, ...] | None = None
        """The games to which the player can be challenged; `None` for all."""
        self.only: OptionLimits = {}
        """What the client said at login that it can take."""
        self.pauses = False
        """After each game, the player is offered for no other until it says that it is ready."""
        self.paused = False
        self.sought = ("", "")
        """The kind and the options of the queue that the player is in."""
        self.automatic = False
        """The player stays in that queue from game to game, and prefers a rematch."""
        self.partner = ""
        self.last_place = 0, 0
        """Its latest game, and its seat there."""
        self.place = 0, 0
        """The table and the slot that the player has, in a game whose players gather at tables."""
        self.told_to_wait = False
        self.info: GameInfo | None = None
        self.in_real_time = False
        """The game of `info` runs on ticks."""
        self.turn_began = 0
        """The position at which the player's turn began."""
        self.observing: tuple[int, ...] = ()
        self.comments: RateLimit | None = None
        self.seeks: RateLimit | None = None
        self.awaits_login = False
        """It has its name from a switch, and its client has yet to log in as it would anywhere."""
        self.set_deadline(host.settings.lobby.login_timeout_s)

    @property
    def is_observer(self) -> bool:
        return self in self.host.observers

    def switched(self) -> None:
        self.awaits_login = True

    def has_logged_in(self) -> bool:
        return self.login is not None and not self.awaits_login

    def expected(self) -> str:
        if not self.has_logged_in():
            return "a line with a login"
        return "a line with a move" if self.seat and self.seat.owes_move else ""

    def is_real_time(self, kind: str) -> bool:
        catalog = self.host.catalog
        return kind in catalog and catalog[kind]["tick_ms"] > 0

    def can_follow(self, kind: str) -> bool:
        return not (self.turns_only and self.is_real_time(kind))

    def playable_games(self) -> list[str]:
        return list(filter(self.can_follow, self.host.catalog if self.accepts is None else self.accepts))

    def can_come_back(self) -> bool:
        return not self.is_in_job() and (self.resumable or bool(self.login and self.login.registered))

    def can_change_gateway(self) -> bool:
        """A real-time game would go on without its player."""
        return self.resumable and self.info is not None and not (self.in_real_time or self.is_in_job())

    def finish_login(self, **more: Json) -> None:
        if (request := self.pending("login")) and self.login and not self.closed:
            self.succeed(request, {"name": self.login.name, "registered": self.login.registered, **more})
            self.become_available()

    def encoded_limits(self) -> str:
        limits = self.only
        if self.turns_only:
            limits = {kind: None for kind in self.host.catalog if not self.can_follow(kind)}
        return encode_limits(limits)

    def end_pause(self) -> None:
        if self.paused:
            self.paused = False
            self.become_available()

    def leave_forfeited_game(self) -> None:
        """A player who is out of a game need not wait for its end. It then hears no more of it."""
        if self.seat and self.seat.gone:
            self.seat.vacate()
            self.info, self.partner, self.place, self.paused = None, "", (0, 0), self.pauses
            self.become_available()

    def become_available(self) -> None:
        if self.paused:
            return
        if self.has_logged_in() and not self.seat and not self.closed and self.may_play():
            self.host.offer(self)

    def offer(self) -> Offer:
        assert self.login
        kind, options = self.sought
        return Offer(
            ticket=self.ticket,
            name=self.login.name,
            login=self.login.login,
            kind=kind,
            options=options,
            accepts=[kind] if kind else self.playable_games(),
            resumable=self.can_come_back(),
            automatic=self.automatic,
            partner=self.partner,
            table=self.place[0],
            slot=self.place[1],
            limits=self.encoded_limits(),
            last_game=self.last_place[0],
            last_seat=self.last_place[1],
            omitted=self.omitted,
        )

    def waiting(self, news: Waiting) -> None:
        self.partner, place = "", (news.table, news.slot)
        if not self.told_to_wait or place != self.place:
            self.told_to_wait, self.place = True, place
            self.tell(Wait(self.sought[0], news.table, news.slot))

    def game_started(self, seat: Seat) -> None:
        if self.pending("login") and self._turns_down(seat):
            self.finish_login()
            return
        info = self.info = seat.journal.info()
        self.in_real_time = self.is_real_time(info.kind)
        if self.request:
            self.finish_login(game=info.game)
        self.told_to_wait = self.awaits_login = False
        self.seeks, self.last_place = None, (info.game, seat.index)
        self.note_game(seat.journal.game)
        if info.game in self.observing:
            self.stop_observing(info.game)
            self.turned_away(info.game, HallError("conflict", "you are playing in that game"))
        if not self.automatic:
            self.sought = "", ""
        if request := self.pending("resume"):
            self._resumed(request, info, seat)
        elif request := self.pending("play"):
            if seat.index == 0 and key_of(info.players[-1]) == key_of(request.arguments["opponent"]):
                self.succeed(request, {"game": info.game})
            else:
                self.fail(request, HallError("busy", "another game has started for you"))
        opening, catalog = seat.journal.opening(), self.host.catalog.get(info.kind, {})
        key, controls = opening.seats[seat.index].key, list_time_controls(opening.match.clocks[:])
        self.tell(Started(info, seat.index, opening.options, catalog, opening.pace_ms, key, opening.untimed, controls))

    def show(self, view: bytes, prompt: bool) -> None:
        seat, info = self.seat, self.info
        assert seat and info
        position = seat.journal.entries.length
        if len(info.players) > 2 and not seat.gone:
            self._look_for_forfeit(seat, view)
        if prompt:
            self.turn_began = position
        if (seat.owes_move or seat.unanswered) and (spent_ms := seat.spent_ms()):
            view = _with_time_spent(view, spent_ms)
        self.wire.write(self.encode_own_state(info, position, view, prompt))

    def encode_own_state(self, info: GameInfo, position: int, state: bytes, your_turn: bool) -> bytes:
        """Every move brings one for each seat, so a protocol may have a quicker way than through an event."""
        return self.encode_event(State(info, position, state, your_turn))

    def accepted(self) -> None:
        if (request := self.request) and request.command in _ACTIONS:
            self.succeed(request)

    def refused(self, code: str, detail: str) -> None:
        if request := self.pending(*_ACTIONS):
            self.fail(request, HallError(code, detail))

    def game_ended(self, seat: Seat, ending: Ending) -> None:
        if self.info is None and self.pending("login"):
            self.finish_login()
            return
        self.refused("no_game", "the game is over")
        if self.notes:
            self.notes.note_forfeit(seat, forfeits_of(ending))
        info, self.info = self.info or seat.journal.info(), None
        if request := self.pending("resume"):
            self._resumed(request, info, seat)
        self.tell(Ended(info, ending, seat.index))
        slots = _slots_in(seat.journal.opening().options) if self.automatic else ()
        self.place = (info.game, slots[seat.index]) if slots else (0, 0)
        is_pair = self.automatic and len(info.players) == 2 and not slots
        self.partner = info.players[1 - seat.index] if is_pair else ""
        self.paused = self.pauses
        self.become_available()

    def game_failed(self, ending: Ending) -> None:
        if self.pending("login"):
            self.finish_login()
        elif request := self.pending("play", "resume"):
            code = "busy" if request.command == "play" else "unavailable"
            self.fail(request, HallError(code, ending.detail or "the game has just ended: ask again"))
            self.become_available()
        else:
            super().game_failed(ending)

    def tournament_over(self, news: TournamentOver) -> None:
        self.tell(Ranked(news.tournament, news.status, news.rank))
        super().tournament_over(news)

    def admitted(self, info: GameInfo, terms: Json) -> None:
        if not self.can_follow(info.kind):
            self.stop_observing(info.game)
            self.turned_away(info.game, needs_real_time(info.kind))
        elif request := self.pending("observe"):
            if not self.login:
                self.clear_deadline()
            self.succeed(request, {"game": info.game, "kind": info.kind, "players": info.players, **terms})

    def turned_away(self, game: int, error: HallError) -> None:
        self._forget_observed(game)
        if (request := self.pending("observe")) and request.arguments["game"] == game:
            self.fail(request, error)

    def see(self, event: Event, encoded: bytes) -> None:
        if type(event) is Ended:
            self._forget_observed(event.info.game)
        self.wire.write(encoded)

    def stop_observing(self, game: int) -> None:
        self._forget_observed(game)
        self.host.unwatch(game, self)

    def expired(self) -> None:
        if not self.has_logged_in():
            self.dismiss(f"no login within {self.host.settings.lobby.login_timeout_s:g} s", "timeout")
        elif request := self.pending("play"):
            self.fail(request, HallError("unavailable", "the game did not start; try again"))

    def close(self, reason: str, detail: str = "") -> None:
        for game in self.observing:
            self.stop_observing(game)
        if self.is_observer and not (self.login or (self.notes and self.notes.wanted_name)):
            self.notes = None  # It is no failed login, and would push those out of the connection log.
        super().close(reason, detail)

    def leave_seat(self, seat: Seat, reason: str, detail: str) -> None:
        if self.can_come_back() and (reason not in ("quit", "kicked") or seat.fresh):
            self.host.keep_seat(seat)
        if self.seat:
            seat.leave(reason, detail)

    def _forget_observed(self, game: int) -> None:
        """An observer that has no login may stay only while it observes, and for the time of a login after that."""
        self.observing = tuple(each for each in self.observing if each != game)
        if not (self.observing or self.login or self.closed):
            self.set_deadline(self.host.settings.lobby.login_timeout_s)

    def _look_for_forfeit(self, seat: Seat, view: bytes) -> None:
        """Learn from the referee's state that the player is out. The search spares most states the parsing."""
        if b'{"seat":%d,"reason":' % seat.index in view:
            forfeits = [Forfeit(**each) for each in from_json(view).get("forfeits", ())]
            if any(each.seat == seat.index for each in forfeits):
                seat.gone, seat.owes_move = True, False
                if self.notes:
                    self.notes.note_forfeit(seat, forfeits)

    def _turns_down(self, seat: Seat) -> bool:
        """Leave a seat that a login has brought, if the player is out of that game or cannot take its options."""
        opening = seat.journal.opening()
        options = from_json(opening.options)
        if seat.gone:
            seat.vacate()
        elif objection("", self.only, opening.kind, options, options):
            self.host.keep_seat(seat)
        return self.seat is None

    def _resumed(self, request: Request, info: GameInfo, seat: Seat) -> None:
        """The seat comes from the referee and the name from the matchmaker, so the seat may be here first."""
        self.succeed(request, {"game": info.game, "name": self.login.name if self.login else info.players[seat.index]})


@lru_cache(maxsize=64)
def _slots_in(options: str) -> tuple[int, ...]:
    return tuple(from_json(options).get("slots") or ())


def _with_time_spent(view: bytes, spent_ms: int) -> bytes:
    """A referee states the time for a whole turn. One that is under way, as after resuming, has less left."""
    state = from_json(view)
    if state.get("time_ms"):
        state["time_ms"] = max(0, state["time_ms"] - spent_ms)
    return to_json(state)
