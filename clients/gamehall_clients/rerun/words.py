"""Puts a comparison into lines for a terminal."""

import json
from collections.abc import Iterator
from typing import Any, Final

from gamehall_clients.rerun.compare import Answer, Comparison
from gamehall_clients.rerun.inputs import Input
from gamehall_clients.rerun.recorded import Loss, RecordedGame, RecordedTurn
from gamehall_clients.terminal.boards import RENDERERS
from gamehall_proto.escapes import escaped, shortened
from gamehall_proto.time_controls import HANG_GUARD_MS

_MAX_QUOTED_CHARACTERS: Final = 2000
_LOSSES: Final = {
    "timeout": "ran out of time",
    "resigned": "resigned",
    "quit": "left",
    "disconnected": "disconnected",
    "hall_fault": "lost its connection through the hall's fault",
}
EVERY_TICK: Final = (
    "This game is in real time, and the record does not say which ticks the program was shown together. "
    "So here it gets a turn for every tick."
)


def heading(game: RecordedGame) -> Iterator[str]:
    table = game.table
    others = ", ".join(name for seat, name in enumerate(table.players) if seat != table.seat) or "nobody"
    yield escaped(f"Game {table.game}: {table.kind}, as {table.players[table.seat]} against {others}.")
    if game.tick_ms:
        yield f"{EVERY_TICK} Its inputs are compared in order, whatever their ticks. Even the same program may differ."
    if game.details.get("match"):
        yield "This game is from a match. Any --depth, --nodes or engine options that it had cannot be repeated here."
        if table.options["move_timeout_s"] * 1000 == HANG_GUARD_MS:
            yield f"Without that limit, an engine may think for up to {HANG_GUARD_MS // 1000} s over each move."


def findings(game: RecordedGame, comparison: Comparison) -> Iterator[str]:
    if difference := comparison.inputs:
        yield f"\nInput {difference.number} differs."
        yield f"Then: {_input(difference.then, 'arrived after')}"
        yield f"Now:  {_input(difference.now, 'in answer to')}"
    for answer in comparison.answers:
        yield ""
        if recorded := answer.recorded:
            yield _title(answer, recorded)
            yield from _position(game, recorded)
            if recorded.loss or not game.tick_ms:
                yield f"Then: {escaped(_then(recorded))}"
        else:
            yield "Before the first turn:"
        yield f"Now:  {escaped(_now(answer))}"
    yield ""
    yield from map(escaped, _summary(game, comparison))


def _title(answer: Answer, recorded: RecordedTurn) -> str:
    verb = "lost the game" if recorded.loss else "fails" if answer.outcome in ("refused", "failed") else "differs"
    return f"Turn {recorded.number} {verb}. It came after step {recorded.step} of `games show`."


def _position(game: RecordedGame, recorded: RecordedTurn) -> Iterator[str]:
    """The view of a real-time game is too large to read."""
    kind, view, seats = game.table.kind, recorded.turn.view, game.details["seats"]
    if kind in RENDERERS:
        lines = RENDERERS[kind](escaped(view["board"]), seats[game.table.seat])
        yield from lines.splitlines()
    elif isinstance(view, str):
        yield from (f"  {escaped(line)}" for line in shortened(view, _MAX_QUOTED_CHARACTERS).splitlines())
    elif not game.tick_ms:
        yield f"  {_quoted(view)}"


def _then(recorded: RecordedTurn) -> str:
    action, loss = _quoted(recorded.action), _loss(recorded.loss) if recorded.loss else ""
    return {
        "accepted": action,
        "late": f"{action}, which came too late",
        "refused": f"{action}, which was refused. It {loss}",
        "draw": "it accepted a draw",
        "nothing": f"no move. It {loss}" if loss else "the turn ended before it had moved",
    }[recorded.outcome]


def _loss(loss: Loss) -> str:
    return _LOSSES.get(loss.reason, "forfeited") + (f": {loss.detail}" if loss.detail else "")


def _now(answer: Answer) -> str:
    action, recorded = _quoted(answer.action), answer.recorded
    if answer.outcome == "failed":
        return answer.why
    if answer.outcome == "resigned":
        return f"it resigns: {answer.why}" if answer.why else "it resigns"
    if answer.outcome == "refused":
        was_refused = recorded and recorded.outcome == "refused"
        what = "the same refused move" if was_refused and answer.is_repeated else "which would be refused"
        return f"{action}, {what}{' too' if was_refused and not answer.is_repeated else ''}: {answer.why}"
    what = "which is legal" if answer.outcome == "legal" else "which cannot be checked here"
    if recorded and recorded.loss and recorded.loss.reason == "timeout" and recorded.turn.time_ms is not None:
        what += f", after {1000 * answer.took_s:,.0f} ms of the {recorded.turn.time_ms:,} that it had"
    return f"{action}, {'the same move, ' if answer.is_repeated else ''}{what}"


def _input(sent: Input | None, when: str) -> str:
    return f"{_quoted(sent.action)}, {when} tick {sent.tick}" if sent else "no further input"


def _summary(game: RecordedGame, comparison: Comparison) -> Iterator[str]:
    same = count(comparison.same_actions, "input" if game.tick_ms else "move")
    turns = count(comparison.turns, "turn")
    if comparison.is_same:
        yield f"No difference: the program repeated {same} in {turns}."
    else:
        yield f"The program repeated {same} in {turns}."
    if not comparison.is_complete and comparison.answers[-1].outcome in ("legal", "unchecked"):
        yield "To go on with the rest of the recorded game, give --keep-going."
    if loss := game.loss_between_turns:
        yield f"Then, while it was not its turn, it {_loss(loss)}."
    if not comparison.has_rules and not comparison.is_same:
        yield (
            f"This game's rules are not installed here in the hall's version, so only a move in `legal` counts as "
            f"legal, and only the same spelling as the same. Install the plug-in for {game.table.kind} to mend that."
        )


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _quoted(value: Any) -> str:
    return shortened(json.dumps(value), _MAX_QUOTED_CHARACTERS)
