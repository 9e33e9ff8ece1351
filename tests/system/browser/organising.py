"""What an organiser does over HTTP, to set a scene for a page."""

import json
from urllib.request import Request, urlopen


def admin_token(hall):
    return (hall.folder / "gamehall-data/admin-token").read_text().strip()


def organise(hall, path, **body):
    headers = {"Authorization": f"Bearer {admin_token(hall)}", "Content-Type": "application/json"}
    request = Request(f"http://127.0.0.1:{hall.port('web')}/api/{path}", json.dumps(body).encode(), headers)
    with urlopen(request) as response:
        return json.load(response)


def started(hall, **spec):
    """The number of a new tic-tac-toe tournament, which has been started."""
    number = organise(hall, "tournaments", spec={"game": "tictactoe", **spec})["id"]
    organise(hall, f"tournaments/{number}/start")
    return number


def play_out(*players):
    """Have two line players play their next game of tic-tac-toe, which the second seat wins. Returns its number."""
    starts = [player.hear("start") for player in players]
    first, second = players[::-1] if starts[0]["seat"] else players
    for player in (first, second) * 3 + (first,):
        player.move()
    return starts[0]["game"]
