"""A script that loads a player's file and answers for its `move`, a line of JSON each way.

It starts once a game, so it imports nothing of Gamehall's.
"""

import json
import os
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType


def _load(path: str) -> Callable[..., object]:
    sys.argv = [path]
    sys.path.insert(0, str(Path(path).parent))
    module = sys.modules["go_player"] = ModuleType("go_player")
    module.__file__ = path
    SourceFileLoader(module.__name__, path).exec_module(module)
    move = getattr(module, "move", None)
    if not callable(move):
        raise TypeError("it has no function move(stone, boards)")
    return move  # type: ignore[no-any-return]


def _serve(path: str) -> None:
    with os.fdopen(os.dup(0)) as questions, os.fdopen(os.dup(1), "w", buffering=1) as answers:
        # Whatever the player reads or prints, by any means, stays out of the conversation.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        try:
            move = _load(path)
            print("{}", file=answers)
            while (line := questions.readline().strip()) not in ("", "quit"):
                action = move(*json.loads(line))
                print(json.dumps({"action": action if isinstance(action, str) else repr(action)}), file=answers)
        except BaseException as error:
            print(json.dumps({"error": f"{type(error).__name__}: {error}"}), file=answers)
            questions.readline()  # An exit now could be reported in place of its cause.


if __name__ == "__main__":
    _serve(sys.argv[1])
