"""A stored game as one seat played it: the turns that it was put, and what it did in each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from gamehall_clients.sdk.bots import Table, Turn
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.sdk.feed import Feed
from gamehall_clients.sdk.paging import pages

Replay = Callable[..., Any]
"""`replay(seat=..., start=...)` is a page of one game's replay. It may block, and raise `ClientError`."""


@dataclass(frozen=True)
class Loss:
    """How a seat gave its game up, or was put out of it."""

    reason: str
    detail: str = ""


@dataclass
class RecordedTurn:
    number: int
    """From 1, as the program's log counts."""
    step: int
    """The step of the replay after which the turn began."""
    turn: Turn
    earlier: Sequence[Any] = ()
    """The steps since the seat's last turn began, from which the rules can reach this position. Empty in real time."""
    outcome: Literal["accepted", "late", "refused", "draw", "nothing"] = "nothing"
    """What became of its answer. With `draw` it accepted an offer instead of moving."""
    action: Any = None
    """The accepted, late or refused one."""
    inputs: list[Any] = field(default_factory=list)
    """In real time, the actions that arrived before the next tick."""
    loss: Loss | None = None


class RecordedGame:
    """Making one fetches the first page. Raises `ClientError` if the record cannot show the game's positions."""

    def __init__(self, replay: Replay, seat: int) -> None:
        self._replay, self._seat = replay, seat
        self.details = details = self._page()
        """The first page of the replay."""
        self.table = Table.from_event({**details, "seat": seat})
        self.tick_ms: int = details.get("tick_ms", 0)
        self.loss_between_turns: Loss | None = None
        """Known once `turns` has ended."""

    def turns(self) -> Iterator[RecordedTurn]:
        """Pages are fetched as they are needed, so a game of any length takes little memory."""
        return self._ticks() if self.tick_ms else self._turns()

    def _turns(self) -> Iterator[RecordedTurn]:
        """Neither an offer of a draw, more time nor a rival's simultaneous move puts a turn again."""
        seat, count = self.table.seat, 0
        waiting: RecordedTurn | None = None
        earlier: list[Any] = []
        for step in self._steps():
            state, is_own = step["state"], step.get("seat") == seat
            earlier.append({key: value for key, value in step.items() if key != "state"})
            if waiting and is_own:
                self._note_answer(waiting, step)
            elif is_own and step["type"] == "leave":
                self.loss_between_turns = Loss(step["reason"], step["detail"])
            if waiting and state and (state["your_turn"] or seat not in state["to_act"]):
                yield waiting
                waiting = None
            if state and state["your_turn"]:
                count += 1
                waiting, earlier = RecordedTurn(count, step["step"], self.table.turn(state), earlier), []
        if waiting:
            yield waiting

    def _note_answer(self, recorded: RecordedTurn, step: Any) -> None:
        details, seat = self.details, self.table.seat
        if step["type"] == "leave":
            recorded.loss = Loss(step["reason"], step["detail"])
        elif step["step"] == details["length"] and (details["forfeit"] or {}).get("seat") == seat:
            recorded.loss = Loss(
                details["reason"], "" if details["reason"] == "timeout" else details["forfeit"]["detail"]
            )
        elif "reason" in step:  # The game went on without it.
            recorded.loss = Loss(step["reason"], "" if step["reason"] == "timeout" else step["detail"])
        if "action" in step:
            recorded.action = step["action"]
            recorded.outcome = "refused" if step["type"] != "move" else "late" if recorded.loss else "accepted"
        elif step["type"] == "draw" and step["step"] == details["length"] and not recorded.loss:
            recorded.outcome = "draw"

    def _ticks(self) -> Iterator[RecordedTurn]:
        """A turn for every tick. What a seat did after a tick is in the next step."""
        seat, feed, count = self.table.seat, Feed(self.table.kind), 0
        waiting: RecordedTurn | None = None
        for step in self._steps():
            for deed in step.get("deeds", ()):
                if deed["seat"] == seat:
                    self._note_deed(waiting, deed)
            if waiting:
                yield waiting
                waiting = None
            if not (state := step["state"]) or seat not in state["to_act"]:
                return
            feed.add(state)
            if "changes" in state:
                count += 1
                turn = self.table.turn({**feed.read(), "legal": state.get("legal")})
                waiting = RecordedTurn(count, step["step"], turn)
        if waiting:
            yield waiting

    def _note_deed(self, recorded: RecordedTurn | None, deed: Any) -> None:
        if deed["type"] == "move" and recorded:
            recorded.inputs.append(deed["action"])
        elif deed["type"] == "leave" and recorded:
            recorded.loss = Loss(deed["reason"], deed["detail"])
            if "action" in deed:
                recorded.outcome, recorded.action = "refused", deed["action"]
        elif deed["type"] == "leave":
            self.loss_between_turns = Loss(deed["reason"], deed["detail"])

    def _steps(self) -> Iterator[Any]:
        for page in pages(lambda start=0: self._page(start) if start else self.details, "steps", "start"):
            yield from page["steps"]

    def _page(self, start: int = 0) -> Any:
        page = self._replay(seat=self._seat, start=start)
        if page["trouble"]:
            raise ClientError(f"the record has no positions for game {page['game']}, because {page['trouble']}")
        return page
