"""One process's part in one game: its turns, its answers, and its fault if it has one."""

import json
import time
from typing import Any, Final

from gamehall_clients.programs.launchers.run import QUICK_MOVE_S, Usage
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.stdio import mistakes
from gamehall_clients.programs.stdio.answers import MAX_UNREAD_BYTES, action_in, answer_in
from gamehall_clients.programs.stdio.process import Process
from gamehall_clients.programs.stdio.silence import Silence
from gamehall_clients.programs.stdio.turns import encode_turn, within
from gamehall_clients.sdk.bots import Result, Turn
from gamehall_clients.sdk.notes import action_of
from gamehall_clients.sdk.seat import MoveRefused
from gamehall_proto.runs import Failure, RunReport

GRACE_S: Final = 1
"""For a program to exit once its input has closed."""
MAX_UNSENT_BYTES: Final = 1 << 20
_MAX_ACTION_BYTES: Final = 1 << 15
"""More than the hall takes as an action, but not so much that it would close the connection."""
_MAX_LOGGED_CHARACTERS: Final = 2000
_LOOK_EVERY_S: Final = 0.5
_LOOKS_TO_BE_SURE: Final = 2
_LOOKS_TO_SUSPECT: Final = 6
_MIN_SILENCE_S: Final = 2
_SILENCE_FACTOR: Final = 3
"""In real time, a program has stopped answering if it is silent for this many times as long as ever before."""


class Fault(Exception):
    """The program has printed something wrong. Without a text it has stopped, and `Game.finish` finds out why."""


class Game:
    def __init__(self, process: Process, log: Log, movetime_s: float = 0) -> None:
        self.fault = ""
        """Completes "the program ...". Anyone may read it, so it has nothing from the log."""
        self._process = process
        self._log = log
        self._movetime_s = movetime_s
        self._turn: Turn | None = None
        self._turns = 0
        self._asked_at = self._slowest_s = self._last_s = 0.0
        self._line = ""
        """The answer to the last turn, once it has come."""
        self._is_stuck = False

    async def decide(self, turn: Turn) -> Any:
        """Raises `Fault`."""
        process, streams = self._process, self._process.run.streams
        streams.drain()
        if stray := self._stray_line():
            raise Fault(stray)
        if streams.unsent_bytes > MAX_UNSENT_BYTES:
            raise Fault("answers without reading its turns: read one line of standard input before each answer")
        self._turn, self._turns, self._line, self._asked_at = turn, self._turns + 1, "", time.monotonic()
        self._log.mark(f"turn {self._turns}")
        streams.write(encode_turn(within(turn, self._movetime_s)))
        self._line = await self._answer()
        self._last_s = time.monotonic() - self._asked_at
        self._slowest_s = max(self._slowest_s, self._last_s)
        if self._last_s > QUICK_MOVE_S and process.run.check_limits():
            raise Fault
        answer = action_of(noted := answer_in(self._line, turn))
        if turn.real_time and not isinstance(answer, list):
            raise Fault(mistakes.not_a_list(self._line, answer, turn))
        if any(len(json.dumps(action)) > _MAX_ACTION_BYTES for action in (answer if turn.real_time else [answer])):
            raise Fault(mistakes.stray_line(self._line, "instead of an answer"))
        return noted

    def explain(self, refusal: MoveRefused) -> str:
        assert self._turn
        answer = action_in(self._line, self._turn)
        return mistakes.refused(self._line, answer, refusal.action, self._turn, refusal.code, str(refusal))

    async def finish(self, name: str, fault: str, kind: Failure, result: Result | None) -> RunReport:
        """End the process. `fault` is what has stopped its game, if that is known, and `kind` goes with it."""
        process, run, log = self._process, self._process.run, self._log
        run.streams.drain()
        limit = run.check_limits() or (process.exit.broken_limit if process.exit else "")
        during = run.take_usage()  # A process that has exited shows no memory.
        exited = "" if fault else self._early_exit()
        last_line = log.last_line() if exited else ""
        if exited:
            fault, kind = exited, "crash"
        elif not (fault or self._turns) and (stray := self._stray_line()):
            fault, kind = stray, "illegal_move"
        silence = None
        if not fault and (when := self._overdue(result)):
            kind = "timeout"
            if self._line or process.output.next_line():
                fault = f"was too slow: its answer to turn {self._turns} came {when}"
            else:
                silence = Silence(process, self._turns, when)
        log.mark("after its input closed")
        await process.end(0 if fault or limit else GRACE_S)
        fault = "" if limit else silence.explain() if silence else fault
        self.fault = limit or fault
        if unused := process.output.take_rest():
            log.mark("on standard output, and not taken as an answer")
            log.write(f"{unused[:_MAX_LOGGED_CHARACTERS]}\n".encode())
        if self.fault:
            log.note(f"the program {self.fault}")
        if fault and last_line:
            fault = f"{fault}. It last logged: {last_line}"
        after = run.take_usage()
        usage = Usage(during.cpu_s + after.cpu_s, max(during.peak_memory_bytes, after.peak_memory_bytes))
        return usage.report(
            name, broken_limit=limit, fault=fault, fault_kind=kind if fault else "crash", log=log.take()
        )

    async def _answer(self) -> str:
        process, output = self._process, self._process.output
        look_at, stuck_looks, idle_looks = time.monotonic() + _LOOK_EVERY_S, 0, 0
        while not (line := output.next_line()):
            if output.is_overfull:
                raise Fault(f"printed a line of more than {MAX_UNREAD_BYTES:,} bytes: answer with one short line")
            if process.exit:
                if process.exit.status == 0 and not process.exit.broken_limit and (line := output.take_rest()):
                    break
                raise Fault
            if stuck_looks == _LOOKS_TO_BE_SURE:
                self._is_stuck = True
                raise Fault
            if time.monotonic() < look_at:
                await process.until_change(look_at - time.monotonic())
                continue
            has_read, activity = not process.unread_bytes(), process.look()
            stuck_looks = stuck_looks + 1 if has_read and activity.needs_input else 0
            idle_looks += has_read and activity.is_idle
            if idle_looks == _LOOKS_TO_SUSPECT:  # The clock may give it minutes, while its author watches.
                idle_looks += 1
                self._log.note(
                    f"it has read turn {self._turns} and seems idle: did it end its answer's line and flush?"
                )
            process.run.streams.drain()  # It may have answered just before the look.
            look_at = time.monotonic() + _LOOK_EVERY_S
        return line

    def _stray_line(self) -> str:
        """For output that no turn has asked for."""
        output = self._process.output
        if not (output.rest or output.is_overfull):
            return ""
        when = f"after its answer {mistakes.quoted(self._line)}" if self._turns else "before its first turn"
        return mistakes.stray_line(output.rest, when)

    def _early_exit(self) -> str:
        """A program may exit after its own last move."""
        ending = self._process.exit
        if not ending or self._line or self._process.output.next_line():
            return ""
        if ending.cannot_run:
            return str(ending)
        when = f"before it answered turn {self._turns}" if self._turns else "before its first turn"
        advice = "its log may say why" if ending.status else "keep reading turns until standard input closes"
        return f"{ending} {when}: {advice}"

    def _overdue(self, result: Result | None) -> str:
        """When an answer was found to be missing, if one was. A game may also end while a program is thinking."""
        if not self._turn:
            return ""
        silent_s = 0 if self._line else time.monotonic() - self._asked_at
        if self._is_stuck:
            return f"after {silent_s:.0f} s"
        if self._turn.real_time:
            has_stopped = silent_s > max(_MIN_SILENCE_S, _SILENCE_FACTOR * self._slowest_s)
            return f"when the game ended, {silent_s:.0f} s later" if has_stopped else ""
        if (time_ms := self._turn.time_ms) is None:
            return ""
        has_lost_on_time = result and result.forfeit == "timeout"
        return f"when its {time_ms:,} ms had run out" if has_lost_on_time or 1000 * silent_s > time_ms else ""
