"""A real hall's nodes, as a test harms them and watches them come back."""

import json
import re
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from tests.support.halls import PATIENCE_S, wait_until
from tests.system.failover.players import BOARD

MOVE_TIMEOUT_S = 4


def open_hall(halls, settings=None):
    """A hall with two referees and two gateway workers, so that many opponents sit at different ones."""
    nodes = {"referees": 2, "gateways": 2}
    hall = halls.serve({**BOARD, **nodes, "corral.move_timeout_s": MOVE_TIMEOUT_S, **(settings or {})})
    wait_until(lambda: joinings(hall, "gateway") == 2, "both gateway workers")
    wait_until_linked(hall)
    return hall


def joinings(hall, role):
    return len(re.findall(rf"{role}-\S+ joined", hall.log))


def hand_overs(hall):
    return len(re.findall(r"(from referee-\w+ to|taken up again by) referee-\w+", hall.log))


def wait_for_status(hall, condition, what):
    def is_met():
        with closing(HTTPConnection("127.0.0.1", hall.port("web"), timeout=PATIENCE_S)) as connection:
            connection.request("GET", "/api/status")
            response = connection.getresponse()
            return response.status == 200 and condition(json.load(response))

    wait_until(is_met, what)


def wait_until_linked(hall):
    """A referee that has joined gets no game of a gateway's players until that gateway has dialled it."""

    def is_linked(status):
        return not status["trouble"] and not any(node["unlinked"] for node in status["nodes"])

    wait_for_status(hall, is_linked, "links between all referees and gateways")


def shares_of(status):
    return sorted(node["games"] for node in status["nodes"] if node["role"] == "referee")


def wait_for_games(hall, *shares):
    """Until the referees hold these numbers of games, from least to most, and the directory lists just those."""

    def agrees(status):
        return shares_of(status) == list(shares) and (status["games"], status["stranded"]) == (sum(shares), 0)

    wait_for_status(hall, agrees, f"referees with {shares} games")


def wait_until_empty(hall):
    wait_for_status(hall, lambda status: not any(node["games"] for node in status["nodes"]), "every game to be gone")


@contextmanager
def joining(hall, role, count=1):
    """After the block, wait until that many nodes of the role have joined the hall since it began, and are linked."""
    wanted = joinings(hall, role) + count
    yield
    wait_until(lambda: joinings(hall, role) >= wanted, f"a {role} to join")
    wait_until_linked(hall)


@contextmanager
def frozen(*processes):
    for process in processes:
        process.suspend()
    try:
        yield
    finally:
        for process in processes:
            if process.is_running():
                process.resume()
