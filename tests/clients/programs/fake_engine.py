"""A UCI engine that misbehaves as told: `fake_engine.py FAULT FOLDER`. It has a child, and notes both ids."""

import os
import subprocess
import sys
import time
from pathlib import Path

fault, folder = sys.argv[1], Path(sys.argv[2])
child = subprocess.Popen(["sleep", "300"])
with (folder / "pids").open("a") as pids:
    print(os.getpid(), child.pid, file=pids)

for line in sys.stdin:
    with (folder / "heard").open("a") as heard:
        heard.write(line)
    match line.split()[0], fault:
        case "uci", _:
            print("option name Wild type check default true\nuciok", flush=True)
        case "isready", _:
            print("readyok", flush=True)
        case "go", "crash":
            sys.exit(3)
        case "go", "hang":
            time.sleep(300)
        case "go", "flood":
            print("x" * (2 << 20), end="", flush=True)
        case "go", _:
            print("bestmove", fault, flush=True)
