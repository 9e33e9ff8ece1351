"""Gets one final's games played by the runners.

A game counts only when its runner has vouched for it, and that is stored together with its result. So after a restart,
any game that has a number and no result is played again. Nobody is waited for against a clock: only a program that
does not start loses a game without playing it.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import Final

from gamehall_competitions.deals import deal_of
from gamehall_competitions.repair import Repair
from gamehall_competitions.tournament import Tournament
from gamehall_competitions.verdicts import enter_walkover
from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.arenas.deferred import NotYet
from gamehall_matchmaker.arenas.finals.game import FinalGame
from gamehall_matchmaker.arenas.results import record_game
from gamehall_matchmaker.games.catalog import Terms
from gamehall_matchmaker.pairing.offers import OpenOffer
from gamehall_matchmaker.runners.runners import Runners
from gamehall_matchmaker.runners.work import CannotStart, CanRun
from gamehall_matchmaker.tournaments.attendance import Attendance
from gamehall_matchmaker.tournaments.base_scheduler import BaseScheduler
from gamehall_matchmaker.tournaments.busy_players import BusyPlayers
from gamehall_matchmaker.tournaments.calls import place_of
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_matchmaker.tournaments.starter import Starter
from gamehall_proto.arena.jobs import Played
from gamehall_proto.calls import Place
from gamehall_proto.endings import without_details
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.names import key_of
from gamehall_proto.tournament import NO_SHOW, Intervention, Match

SETBACKS_TO_TELL_OF: Final = 3


class FinalScheduler(BaseScheduler):
    def __init__(
        self,
        hall: Hall,
        tournament: Tournament,
        terms: Terms,
        busy_players: BusyPlayers,
        runners: Runners,
        find_arena: Callable[[], Arena],
        save: Callable[[Tournament], None],
    ) -> None:
        super().__init__(tournament, terms)
        self._hall = hall
        self._find_arena = find_arena
        self._runners = runners
        self._save = save
        self._attendance = Attendance(hall, tournament, busy_players)
        self._starter = Starter(hall, tournament, terms, on_stored=self._hurry)
        self._games: dict[Place, FinalGame] = {}
        """Those that are due or under way."""
        self._absent: dict[Place, set[int]] = {}
        """The entrants whose programs did not start for a game at a table, which the others then play."""
        self._setbacks: Counter[Place] = Counter()
        """How often each of the games to come was handed out in vain."""
        self._last_setback = ""
        self._field_revision = -1
        for game in list(self.playing):
            self._play_again(game, Ending(void=True))

    @property
    def games_to_begin(self) -> frozenset[int]:
        return self._starter.games_to_begin

    @cached_property
    def _arena(self) -> Arena:
        """Raises `NotYet` in the first turns after a restart."""
        return self._find_arena()

    # For the tournaments' manager

    def step(self) -> None:
        tournament, head = self.tournament, self.tournament.head
        self.is_in_a_hurry = False
        if head.is_over:
            return
        try:
            self._withdraw_those_who_cannot_play()
        except NotYet:
            return
        if head.status != "running":
            self._set_waiting_for("")
            return
        if not tournament.due():
            self._attendance.end_round()
            if head.round < head.rounds:
                self._pair_next_round()
            else:
                tournament.finish()
        for match, index in (due := tournament.due()):
            if place_of(match, index) not in self._games and not match.bouts[index].needs_organiser:
                self._arrange(match, index)
        for game in self._games.values():
            if game.is_ready and not game.number:
                self._demand_house(game)
        self._set_waiting_for(self._describe_failures(due) or self._describe_wait() or self._describe_setbacks())

    def follow(self, intervention: Intervention) -> None:
        """A game that has begun is played out, unless it can no longer count."""
        self._absent.clear()
        for number in intervention.set_aside:
            self.playing.pop(number, None)
            self._starter.forget(number)
        if self.tournament.head.is_over:
            self.playing.clear()
        self._take_back([game for game in self._games.values() if game.number not in self.playing])
        self._setbacks.clear()

    # For the runners

    def next_game(self, can_run: CanRun) -> FinalGame | None:
        for game in self._games.values():
            if not (game.is_handed_out or self._absent_house(game)):
                game.is_handed_out = all(can_run(self._arena.id, each.id) for each in game.versions if each)
                game.was_passed_over = not game.is_handed_out
                if game.is_handed_out:
                    return game
        return None

    def start_game(self, game: FinalGame, offers: Mapping[int, OpenOffer]) -> int:
        hall = self._hall
        if self.tournament.line_up(game.match, game.index) != game.seated:
            raise CannotStart("one of its players has been replaced")
        for seat, offer in offers.items():
            if objection := hall.offers.objection(offer, self.terms):
                raise CannotStart(objection, seat)
        if house := self._absent_house(game):
            raise CannotStart(f"the house player {house} has gone")
        game.is_ready = True
        of_house = iter(hall.offers_for([each for each in game.players if each.house], self.terms))
        found = list(filter(None, (offers.get(seat) or next(of_house) for seat in range(len(game.players)))))
        if len(found) < len(game.players):
            return 0
        if self._starter.start(game.match, game.index, found, game.missing, starts_afresh=True):
            game.number = game.bout.game
            self.playing[game.number] = game.match, game.index
        self._save(self.tournament)
        return game.number

    def count_game(self, game: FinalGame, number: int, ending: Ending | None, played: Played) -> None:
        if ending and (house := self._house_that_forfeited(number, ending)):
            self._blame_house(number, house)
            self.drop_game(game, None, game.bout.reason)
            return
        del self._setbacks[place := self._forget(game)]
        seats = [(player.name, version) for player, version in zip(game.players, game.versions, strict=True)]
        # The list of an entrant's games is public at once, and a forfeit's words may tell of a sealed game's cards.
        told = without_details(ending) if ending and deal_of(game.match, game.index) else ending
        record_game(self._hall.write_queue, self._arena, "final", number, seats, told, played)
        if ending:
            self._absent.pop(place, None)
            causes = {run.name: f"the program {run.broken_limit}" for run in played.runs if run.broken_limit}
            self._count(number, ending, causes)
        else:
            self.playing.pop(game.number, None)
            self._absent.setdefault(place, set()).update(game.seated[seat] for seat in played.absent)
            self._arrange(game.match, game.index)
        self._save(self.tournament)

    def drop_game(self, game: FinalGame, ending: Ending | None, why: str) -> None:
        self._setbacks[self._forget(game)] += 1
        self._last_setback = why
        if game.number in self.playing:
            self._play_again(game.number, ending if ending and ending.void else Ending(void=True))
            self._save(self.tournament)

    # The rest

    def _arrange(self, match: Match, index: int) -> None:
        """Offer the game to the runners, or decide it without play. At a table, house players sit in."""
        head, place = self.tournament.head, place_of(match, index)
        seated, absent = self.tournament.line_up(match, index), self._absent.get(place, set())
        missing = tuple(each for each in seated if head.entrants[each].withdrawn or each in absent)
        others = [head.entrants[each] for each in seated if each not in missing]
        if len(others) < 2 or (head.spec.has_tables and all(each.house for each in others)):
            self._walk_over(match, index, missing, NO_SHOW if absent else "withdrew")
        else:
            players = self._starter.players(match, index, missing)
            self._games[place] = FinalGame(self, self._arena, match, index, seated, missing, players)

    def _walk_over(self, match: Match, index: int, missing: Sequence[int], why: str) -> None:
        self._absent.pop(place_of(match, index), None)
        self._starter.forget(match.bouts[index].game)
        enter_walkover(self.tournament, match, index, missing, "" if self.tournament.head.spec.has_tables else why)
        self._follow_bracket(match)
        self._hurry()

    def _withdraw_those_who_cannot_play(self) -> None:
        arena, head = self._arena, self.tournament.head
        if self._field_revision == arena.field_revision:
            return
        self._field_revision = arena.field_revision
        for entrant in [each for each in head.entrants if not (each.house or each.is_out)]:
            if not arena.can_play(version := arena.version(arena.entrant(entrant.name), entrant.version)):
                self._take_back([game for game in self._games.values() if version in game.versions])
                repair = Repair(self.tournament, "withdraw")
                repair.withdraw(entrant.name)
                # The note is public, and a disqualification is not.
                self.follow(repair.close(datetime.now(UTC), "its version is no longer on the arena's ladder"))

    def _take_back(self, games: list[FinalGame]) -> None:
        for game in games:
            if game.is_handed_out:
                self._runners.take_back(game)
            else:
                self._forget(game)

    def _forget(self, game: FinalGame) -> Place:
        del self._games[place := place_of(game.match, game.index)]
        self._attendance.restart_wait(place)
        self._hurry()
        return place

    def _demand_house(self, game: FinalGame) -> None:
        """House players start no other game meanwhile, and their casual ones are soon called off."""
        for entrant, player in zip(game.seated, game.players, strict=True):
            if player.house:
                self._hall.offers.house_in_demand.add(key_of(player.house))
                self._attendance.free(place_of(game.match, game.index), player, entrant)

    def _absent_house(self, game: FinalGame) -> str:
        houses = (each.house for each in game.players if each.house)
        return next((house for house in houses if not self._hall.has_house(house, self.terms.kind)), "")

    def _describe_wait(self) -> str:
        if not (waiting := [game for game in self._games.values() if not game.is_handed_out]):
            return ""
        if trouble := self._hall.availability.outage() or self._hall.directory.why_closed():
            return f"The hall cannot seat players: {trouble}."
        if not self._runners.count:
            return "No runner is connected, so the final waits for one."
        for game in waiting:
            if house := self._absent_house(game):
                return f"A game waits for the house player {house}."
            if game.was_passed_over:
                programs = [seat.program for seat in game.job.seats if seat.program]
                for program in programs:
                    if self._runners.nobody_can_run(self._arena.id, program.version):
                        # This is public, and a runner's words may quote the program's build.
                        return f"No runner can run the program of {program.name}: the runners' logs say why."
                return f"A game waits for a runner that can run {' and '.join(each.name for each in programs)}."
        return ""

    def _describe_setbacks(self) -> str:
        for place, game in self._games.items():
            if self._setbacks[place] >= SETBACKS_TO_TELL_OF:
                names = " v ".join(each.name for each in game.players)
                return f"The game {names} keeps being cut short, and is tried again: {self._last_setback}."
        return ""

    def _hurry(self) -> None:
        self.is_in_a_hurry = True
        self._hall.node.wake_at = self._hall.node.now
