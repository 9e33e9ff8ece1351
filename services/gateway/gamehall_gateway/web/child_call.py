"""Calls a function in a process of its own.

A thread would share the interpreter with the loop that serves the players, and could not be stopped.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

from gamehall_proto.errors import HallError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def call_in_child(
    timeout_s: float, function: Callable[Arguments, Result], /, *given: Arguments.args, **named: Arguments.kwargs
) -> Result:
    """This blocks. Raises `TimeoutError`, or `HallError`, which may be the function's."""
    command, call = [sys.executable, "-P", "-m", __name__], pickle.dumps((function, given, named))
    try:
        # In a session of its own, it does not take the Ctrl-C that is meant for the hall.
        ended = subprocess.run(
            command, input=call, stdout=subprocess.PIPE, timeout=timeout_s, check=True, start_new_session=True
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    except OSError as error:
        raise HallError("unavailable", f"the web port cannot start a process: {error.strerror}") from None
    except subprocess.CalledProcessError as error:
        raise HallError("unavailable", f"a process of the web port ended with status {error.returncode}") from None
    result, refusal = pickle.loads(ended.stdout)
    if refusal:
        raise HallError(*refusal)
    return cast(Result, result)


def _answer() -> None:
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as answer:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A game's own code may print.
        function, given, named = pickle.load(sys.stdin.buffer)
        try:
            pickle.dump((function(*given, **named), None), answer)
        except HallError as error:
            pickle.dump((None, (error.code, str(error))), answer)


if __name__ == "__main__":
    _answer()
