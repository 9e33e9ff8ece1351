"""The stage of a tournament that a test has scripted, on a clock that only the test moves."""

import re
import time
from itertools import count
from urllib.parse import parse_qs, urlsplit

from gamehall_competitions.earlier_standings import standings_after
from gamehall_competitions.standings import standings
from gamehall_proto.errors import HallError
from gamehall_proto.tournament import Report
from tests.support.halls import PATIENCE_S

NUMBER = 9000
MOVES = 6
_PAGE_STEPS = 4


def play(tournament, points, rounds=None):
    """Plays on to the end, or to the end of a round. `points(match, leg)` gives a game's, by seat."""
    games = count(1 + max(bout.game for match in tournament.matches.values() for bout in match.bouts))
    while True:
        while due := tournament.due():
            for match, leg in due:
                match.bouts[leg].entrants, match.bouts[leg].game = tournament.line_up(match, leg), next(games)
                tournament.decide(match, leg, points(match, leg), "three in a row")
        if tournament.head.round == rounds:
            return tournament
        if tournament.head.round == tournament.head.rounds or not tournament.next_round():
            tournament.finish()
            return tournament


def first_seat_wins(match, _leg):
    return tuple(reversed(range(len(match.slots))))


class ScriptedStage:
    """Every game is the same few moves of tic-tac-toe, in more than one page."""

    def __init__(self, page):
        self.page = page
        self.tournament = None
        self.stored = None
        """The tournament as the record has it, while that is behind the report."""
        self.full_names = {}
        self.is_away = False
        self.asked = []
        """The path and query of each request for the tournament or a game, since the stage was opened."""
        self._is_opening = False
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.route(re.compile(rf"/api/(tournaments/{NUMBER}|games/\d+)"), self._answer)

    def open(self, tournament, query=""):
        self.tournament = tournament
        self._is_opening = True
        address = f"/tournaments/{NUMBER}/stage?{query}"
        if self.page.url == "about:blank":
            self.page.goto(address)
        else:  # This costs much less than to load the site again.
            self.page.evaluate("(url) => import('/static/js/router.js').then(({ go }) => go(url))", address)
        self.page.locator(".showing").wait_for()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def wait_for(self, condition, step_ms=0):
        """Lets the page draw what it has fetched, and so much time pass at each try. Its boards take 250 ms at most."""
        deadline = time.monotonic() + PATIENCE_S
        while True:  # With no sleep, since the page's requests are answered only during a call of Playwright.
            if step_ms:
                self.page.clock.fast_forward(step_ms)
            else:
                self.redraw()
            if condition():
                return
            assert time.monotonic() < deadline, f"gave up waiting, with {self.texts('.showing')}"

    def wait_for_boards(self):
        self.wait_for(lambda: not self.texts(".showing-tile:not(:has(.small-board))"))

    def redraw(self):
        self.page.evaluate("dispatchEvent(new Event('resize'))")

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def _answer(self, route):
        url = urlsplit(route.request.url)
        if self._is_opening and url.path.endswith(f"/tournaments/{NUMBER}"):  # Earlier requests are the last page's.
            self.asked, self._is_opening = [], False
        self.asked.append(f"{url.path}?{url.query}".rstrip("?"))
        query = {key: int(value) for key, [value] in parse_qs(url.query).items()}
        if self.is_away:
            return route.fulfill(status=503, json={"error": "unavailable", "message": "the matchmaker is down"})
        try:
            return route.fulfill(json=self._read(url.path, query))
        except HallError as error:
            return route.fulfill(status=409, json={"error": "conflict", "message": str(error)})

    def _read(self, path, query):
        tournament = self.tournament
        if path.startswith("/api/games/"):
            return _record(int(path.rpartition("/")[2]), query.get("start", 0))
        if path.endswith("/public-names"):
            return {"names": self.full_names}
        if path.endswith("/standings"):
            rows = standings_after(self.stored or tournament, query["round"])
            return {"standings": [row.model_dump() for row in rows]}
        return Report(
            head=tournament.head.model_copy(update={"id": NUMBER}),
            layout=tournament.format.layout,
            ranked_by=tournament.format.ranked_by,
            matches=list(tournament.matches.values()),
            standings=standings(tournament),
            broken_ties=tournament.format.broken_ties(),
            interventions=tournament.interventions,
        ).model_dump(mode="json")


def _record(game, start):
    def step(number):
        state = {"view": {"board": "XOXOOX"[:number].ljust(9, ".")}, "to_act": [number % 2]}
        move = {"type": "move", "seat": (number - 1) % 2, "notation": f"move {number}"} if number else {"type": "start"}
        return {"step": number, **move, "state": state | {"clocks_ms": [60_000 - 1000 * number, 60_000]}}

    end = min(start + _PAGE_STEPS, MOVES + 1)
    details = {"game": game, "kind": "tictactoe", "players": ["x", "o"], "options": {}, "message": "three in a row"}
    return details | {
        "length": MOVES,
        "steps": list(map(step, range(start, end))),
        "more": end if end <= MOVES else None,
    }
