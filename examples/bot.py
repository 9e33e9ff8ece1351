"""One game of tic-tac-toe at random, with no library: python bot.py [HOST [PORT]]"""

import json
import random
import socket
import sys

host = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1"
port = int(sys.argv[2]) if len(sys.argv) > 2 else 7406

with socket.create_connection((host, port)) as hall:

    def send(**request):
        hall.sendall(json.dumps(request).encode() + b"\n")

    send(do="hello", version=1)
    send(do="login", games=["tictactoe"])
    send(do="seek", game="tictactoe")
    for message in map(json.loads, hall.makefile("rb")):
        if "error" in message:
            sys.exit(message["message"])
        elif message.get("your_turn"):
            send(do="move", position=message["position"], action=random.choice(message["legal"]))
        elif message.get("event") == "end":
            print(f"{message['result']}: {message['message']}")
            break
