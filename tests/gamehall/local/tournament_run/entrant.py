"""A chess client with no library, that knows one move: `entrant.py text|chess|json MOVE [CRASH-MARK]`.

With a mark, it dies on the first turn that it ever has. If the mark ends in `.hung`, it hangs instead.
"""

import json
import os
import signal
import socket
import sys
from pathlib import Path

protocol, move, *marks = sys.argv[1:]
hall = socket.create_connection((os.environ["HALL_HOST"], int(os.environ["HALL_PORT"])))
lines = (line.strip() for line in hall.makefile(encoding="utf-8"))


def send(line):
    hall.sendall(f"{line}\n".encode())


def play(line):
    if marks and not Path(marks[0]).exists():
        Path(marks[0]).touch()
        print("my first turn, and my last")
        os.kill(os.getpid(), signal.SIGSTOP if marks[0].endswith(".hung") else signal.SIGKILL)
    send(line)


if protocol == "text":
    send("LOGIN anybody")
    for line in lines:
        if line == f"Turn: {os.environ['HALL_NAME']}":
            play(f"MOVE {move}")
elif protocol == "chess":
    send("anybody")
    if next(lines, None) == next(lines, None) == "0":
        play(move)
    print(*lines)
else:
    send(json.dumps({"do": "hello", "version": 1}))
    send(json.dumps({"do": "login", "games": ["chess"]}))
    for message in map(json.loads, lines):
        if message.get("your_turn"):
            play(json.dumps({"do": "move", "position": message["position"], "action": move}))
