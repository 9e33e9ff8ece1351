"""XBoard's commands that tell an engine its time."""

import math

from gamehall_clients.programs.engines.time_left import TimeLeft


def control(time: TimeLeft, played: int, *, has_st: bool) -> str:
    """`played` are the engine's own moves so far, with those of the opening."""
    if time.goes_by_clock:
        return f"level {_moves_in_control(time, played)} {_minutes(time.base_s)} {time.increment_s:g}"
    if (budget_s := time.budget_s) >= 1 and has_st and not time.movetime_s % 1:
        return f"st {int(budget_s)}"
    return f"level 1 {_minutes(budget_s)} 0"  # `st` takes whole seconds, but this can be cut short by `time`.


def clocks(time: TimeLeft) -> list[str]:
    own_s, opponent_s = (time.clock_s, time.opponent_s) if time.goes_by_clock else (time.budget_s,) * 2
    opponent_s = opponent_s if opponent_s < math.inf else own_s
    return [f"time {max(1, round(own_s * 100))}", f"otim {max(1, round(opponent_s * 100))}"]


def _moves_in_control(time: TimeLeft, played: int) -> int:
    """An engine counts an opening's moves, and the hall does not. The number given makes its control end with ours.

    That is for an engine that counts from the start of the game. One that counts from `level` only spends less.
    """
    if not time.moves_to_go:
        return 0
    ends_at = played + time.moves_to_go
    return time.moves if time.moves and not ends_at % time.moves else ends_at


def _minutes(time_s: float) -> str:
    minutes, seconds = divmod(max(1, math.ceil(time_s)), 60)
    return f"{minutes}:{seconds:02}" if seconds else str(minutes)
