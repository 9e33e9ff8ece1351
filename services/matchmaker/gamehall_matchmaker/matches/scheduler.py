"""Gets one match's pairs played by the runners, and counts them in the order of their numbers.

Nothing is stored of a pair until it is counted, and then its page and the tally are stored together. So no game waits
for the database, and after a restart or a pause every pair beyond the tally is simply played again. The record can tell
from the pages which games were played in vain.
"""

import heapq
import logging
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Final

from gamehall_competitions.match.counting import count_pair
from gamehall_competitions.match.schedule import is_played_out, terms_and_tally
from gamehall_competitions.tournament import Tournament
from gamehall_matchmaker.games.catalog import Catalog, Terms
from gamehall_matchmaker.matches.openings import Openings
from gamehall_matchmaker.matches.pair import Pair, PairGame
from gamehall_matchmaker.matches.programs import Programs, programs_wanted
from gamehall_matchmaker.matches.seating import HouseObjects, Seating
from gamehall_matchmaker.matches.waits import Wait, absent_house, refusal_by_runners, what_is_lacking
from gamehall_matchmaker.pairing.offers import OpenOffer
from gamehall_matchmaker.runners.runners import Runners
from gamehall_matchmaker.runners.work import CannotStart, Taker
from gamehall_matchmaker.tournaments.base_scheduler import BaseScheduler
from gamehall_matchmaker.tournaments.busy_players import BusyPlayers
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_proto.arena.jobs import Played
from gamehall_proto.endings import forfeits_of
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.match.tally import Tally
from gamehall_proto.queries.matches import FeedMatch
from gamehall_proto.record_pb2 import ProgramRun
from gamehall_proto.tournament import MAX_FAULTS, Intervention

log = logging.getLogger(__name__)

MIN_WINDOW: Final = 64
WINDOW_PER_GAME: Final = 4
"""While one slow pair is not counted, so many more may be played for each game that is allowed at once."""
SETBACKS_TO_TELL_OF: Final = 3
PATIENCE_S: Final = 2
"""For so long, a match that has nothing under way is taken to be starting."""


class MatchScheduler(BaseScheduler):
    """Its `playing` has only the games that are live."""

    def __init__(
        self, hall: Hall, catalog: Catalog, runners: Runners, tournament: Tournament, terms: Terms, busy: BusyPlayers
    ) -> None:
        super().__init__(tournament, terms)
        self._hall = hall
        self._runners = runners
        self._head = head = tournament.head
        self._seating = Seating(hall, tournament, busy)
        self.programs = Programs(hall.write_queue, tournament)
        self.stored_tally = self.tally
        self._counted = self._fresh = self.tally.pairs
        """The pairs from `_fresh` on have not been handed out."""
        self.openings = Openings(catalog, head.spec, self._counted // len(self.tally.meetings))
        self._concurrency = 1
        self._pairs: dict[int, Pair] = {}
        """Those that are under way, or wait to be counted."""
        self._under_way = 0
        self._again: list[int] = []
        """A heap of the pairs to be played again."""
        self._setbacks: Counter[int] = Counter()
        self._faults: Counter[int] = Counter()
        """Both by pair. A fault is a setback that would probably be the same each time."""
        self._last_setback = ""
        self._busy_at = hall.node.now
        self.wait = Wait(head.waiting_for)

    @property
    def tally(self) -> Tally:
        return terms_and_tally(self._head)[1]

    # For whoever runs the match

    def feed(self, request: FeedMatch) -> None:
        self._concurrency = request.concurrency
        self.openings.add(request.first, request.openings, most=self.openings_wanted)

    @property
    def openings_wanted(self) -> int:
        if self._head.status not in ("open", "running"):
            return 0
        meetings = len(self.tally.meetings)
        return self.openings.wanted((self._fresh + self._concurrency) // meetings, self._head.rounds // meetings)

    # For the tournaments' manager

    def step(self) -> None:
        self.is_in_a_hurry = False
        if self._head.status == "running":
            self._count_pairs()
        if self._head.status == "running":
            self._seating.demand_house()
            self._review_wait()
        elif self._head.is_over:
            self._stop()
            self._set_wait(Wait())
            self.programs.erase()

    def follow(self, intervention: Intervention) -> None:
        self._stop()
        self._set_wait(Wait())

    def game_ended(self, game: int) -> None:
        self.playing.pop(game, None)

    # For the runners

    def next_game(self, runner: Taker) -> PairGame | None:
        """The first game of a pair. The second is its sequel."""
        head, number = self._head, self._next_pair
        if number is None or head.status != "running":
            return None
        terms, tally = terms_and_tally(head)
        # A pair more than can be played is at hand when one ends. A local match's runner takes what it needs.
        if self._under_way > self._concurrency and not terms.is_local:
            return None
        opening, players = self.openings.get(number // len(tally.meetings)), self._players_of(number)
        if opening is None or programs_wanted(head) or absent_house(self._hall, head, players):
            return None
        if not runner.can_play(head, players):
            return None
        if self._again:
            heapq.heappop(self._again)
        else:
            self._fresh += 1
        self._under_way += 1
        self._pairs[number] = pair = Pair(self, head, number, players, opening)
        return pair.games[0]

    def start_game(self, game: PairGame, offers: Mapping[int, OpenOffer]) -> int:
        if len(self.playing) >= self._concurrency:
            return 0
        try:
            game.bout.game = self._seating.start(game, offers)
        except HouseObjects as objection:
            self._halt(Wait(f"The match is paused, because {objection}."))
            raise CannotStart(str(objection)) from None
        if game.bout.game:
            self.playing[game.bout.game] = game.pair.page, game.index
        return game.bout.game

    def finish_game(self, game: PairGame, ending: Ending | None, played: Played) -> None:
        self._seating.forget(game)
        if ending is None:
            name = game.job.seats[played.absent[0]].name
            failure = next((run.failure for run in played.runs if run.name == name), "")
            self._fault(game.pair, f"the program of {name} does not start", failure and f"It {failure}.")
            return
        for forfeit in forfeits_of(ending):
            if forfeit.seat in game.houses and forfeit.reason in ("disconnected", "dropped", "quit"):
                self._fault(game.pair, f"the house player {game.houses[forfeit.seat]} keeps leaving its games")
                return
        for run in played.runs:
            json = run.model_dump_json(exclude={"log"})
            self._hall.write_queue.add_run(ProgramRun(game=game.bout.game, name=run.name, json=json, log=run.log))
        game.enter(ending, played)
        if len(game.pair.results) == 2:
            self._under_way -= 1
            self._hall.write_queue.then(self._hurry)

    def drop_game(self, game: PairGame, ending: Ending | None, why: str) -> None:
        if self._pairs.get(game.pair.number) is not game.pair:
            return
        if ending and ending.reason == "game_fault":
            where = f"last in game {game.bout.game}: the hall's log says why"
            self._fault(game.pair, f"the rules of {self.terms.kind} keep failing, {where}")
        else:
            self._setbacks[game.pair.number] += 1
            self._last_setback = why
            self._play_pair_again(game.pair)

    # The rest

    @property
    def _next_pair(self) -> int | None:
        number = self._again[0] if self._again else self._fresh
        window = MIN_WINDOW + WINDOW_PER_GAME * self._concurrency
        return number if number < min(self._head.rounds, self._counted + window) else None

    def _players_of(self, pair: int) -> tuple[int, int]:
        meetings = self.tally.meetings
        return meetings[pair % len(meetings)].players

    def _count_pairs(self) -> None:
        tournament, head, before = self.tournament, self._head, self._counted
        is_over = self._counted >= head.rounds
        while not is_over and (pair := self._pairs.get(self._counted)) and self._is_on_record(pair):
            meetings = list(self.tally.meetings)
            index = pair.number % len(meetings)
            meetings[index] = count_pair(meetings[index], pair.results)
            head.tally = Tally(meetings=meetings)
            head.round = self._counted = self._counted + 1
            tournament.matches[pair.page.round, pair.page.board] = pair.page
            tournament.touch(pair.page)
            del self._pairs[pair.number], self._setbacks[pair.number], self._faults[pair.number]
            is_over = is_played_out(head)
        if self._counted > before:
            self.openings.forget_before(self._counted // len(self.tally.meetings))
            tournament.touch()
            # The manager saves the tournament later in this turn, and so in the same batch.
            self._hall.write_queue.then(partial(self._note_stored, self.tally))
        if is_over:
            tournament.finish()

    def _is_on_record(self, pair: Pair) -> bool:
        unstored = self._hall.write_queue.results
        return all(game.result and game.bout.game not in unstored for game in pair.games)

    def _note_stored(self, tally: Tally) -> None:
        self.stored_tally = tally

    def _play_pair_again(self, pair: Pair) -> None:
        heapq.heappush(self._again, pair.number)
        self._give_up(pair)

    def _give_up(self, pair: Pair) -> None:
        del self._pairs[pair.number]
        self._under_way -= len(pair.results) < 2
        for game in pair.games:
            self.playing.pop(game.bout.game, None)
            self._seating.forget(game)
            self._runners.take_back(game)

    def _fault(self, pair: Pair, what: str, detail: str = "") -> None:
        self._faults[pair.number] += 1
        self._play_pair_again(pair)
        if self._faults[pair.number] >= MAX_FAULTS:
            self._halt(Wait(f"The match is paused, because {what}.", detail))

    def _halt(self, wait: Wait) -> None:
        log.warning("tournament %d: %s", self._head.id, wait.public)
        self._head.status = "paused"
        self.tournament.touch()
        self._stop()
        self._set_wait(wait)

    def _stop(self) -> None:
        """Forget all that is not counted."""
        for pair in list(self._pairs.values()):
            self._give_up(pair)
        for kept in (self._again, self._setbacks, self._faults, self.openings):
            kept.clear()
        self._fresh, self._busy_at = self._counted, self._hall.node.now

    def _review_wait(self) -> None:
        hall, head, number = self._hall, self._head, self._next_pair
        if self._under_way or number is None:
            self._busy_at = hall.node.now
        wait = Wait()
        if number is not None:
            players = self._players_of(number)
            wait = refusal_by_runners(self._runners, head, players)
            if wait.public:
                self._halt(wait)
                return
            if hall.node.now - self._busy_at >= PATIENCE_S:
                has_opening = number // len(self.tally.meetings) < self.openings.next
                wait = Wait(what_is_lacking(hall, self._runners, head, players, has_opening=has_opening))
        if not wait.public and self._setbacks[self._counted] >= SETBACKS_TO_TELL_OF:
            wait = Wait(f"Pair {self._counted + 1} keeps being cut short, and is tried again: {self._last_setback}.")
        self._set_wait(wait)

    def _set_wait(self, wait: Wait) -> None:
        self.wait = wait
        self._set_waiting_for(wait.public)

    def _hurry(self) -> None:
        self.is_in_a_hurry = True
        self._hall.node.wake_at = self._hall.node.now
