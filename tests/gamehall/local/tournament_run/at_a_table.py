"""A player of any game that lists its actions: `at_a_table.py stdio|json [HABIT]`.

In the first seat it `crashes`, `swells` or `sleeps` instead of moving. In any seat it `ponders` all the time.
Whatever its habit, it fills its log with characters that JSON must escape.
"""

import json
import os
import signal
import socket
import sys
import threading
import time

protocol, *habits = sys.argv[1:]


def spin():
    while time.process_time() < 20:
        pass


def choose(seat, legal):
    print("\1" * 70_000, "choosing in seat", seat, file=sys.stderr, flush=True)
    if seat == 0 and "crashes" in habits:
        os.kill(os.getpid(), signal.SIGKILL)
    if seat == 0 and {"swells", "sleeps"}.intersection(habits):
        held = b"x" * (100 << 20) if "swells" in habits else b""
        time.sleep(100 + len(held))
    return legal[-1]


if "ponders" in habits:
    threading.Thread(target=spin, daemon=True).start()
if protocol == "stdio":
    for turn in map(json.loads, sys.stdin):
        print(json.dumps(choose(turn["seat"], turn["legal"])), flush=True)
else:
    hall = socket.create_connection((os.environ["HALL_HOST"], int(os.environ["HALL_PORT"])))
    hall.sendall(b'{"do": "hello", "version": 1}\n{"do": "login", "games": ["openspiel.kuhn_poker"]}\n')
    for message in map(json.loads, hall.makefile()):
        if message.get("event") == "start":
            own_seat = message["seat"]
        if message.get("your_turn"):
            move = {"do": "move", "position": message["position"], "action": choose(own_seat, message["legal"])}
            hall.sendall(f"{json.dumps(move)}\n".encode())
