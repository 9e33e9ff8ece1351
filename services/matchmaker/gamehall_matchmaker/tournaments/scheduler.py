"""Gets the games played of a tournament whose entrants log in.

A game's number is stored before the game starts, and only the game with that number counts. So after a restart a
game that is still live is waited for, one that is nowhere is played again, and none counts twice.
"""

from collections.abc import Iterable
from functools import partial

from gamehall_competitions.estimate import LAST_WORD_S
from gamehall_competitions.tournament import Tournament
from gamehall_matchmaker.games.catalog import Terms
from gamehall_matchmaker.tournaments.arranger import Arranger
from gamehall_matchmaker.tournaments.attendance import Attendance
from gamehall_matchmaker.tournaments.base_scheduler import BaseScheduler
from gamehall_matchmaker.tournaments.busy_players import BusyPlayers
from gamehall_matchmaker.tournaments.calls import Calls, place_of
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_matchmaker.tournaments.outages import OutagePause
from gamehall_matchmaker.tournaments.starter import Starter
from gamehall_proto.endings import forfeits_of, is_halls_fault
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.names import key_of
from gamehall_proto.tournament import Intervention


class Scheduler(BaseScheduler):
    def __init__(self, hall: Hall, tournament: Tournament, terms: Terms, busy_players: BusyPlayers) -> None:
        super().__init__(tournament, terms)
        self._hall = hall
        self.outage_pause = OutagePause(tournament, hall.is_present)
        self.calls = Calls()
        self._attendance = Attendance(hall, tournament, busy_players)
        self._starter = Starter(hall, tournament, terms, on_stored=self._hurry_if_on_call)
        self._arranger = Arranger(hall, tournament, terms, self._attendance, self.calls, self._starter)
        self._unstored_held: set[int] = set()
        """Their calls must stand until the result is stored, or a matchmaker that crashed would discard it."""
        self._last_game_at = 0.0
        self._set_aside = {game for each in tournament.interventions for game in each.set_aside}
        """Games that do not count, but may still be keeping their players busy."""

    @property
    def games_to_begin(self) -> frozenset[int]:
        return self._starter.games_to_begin

    def entrant_with(self, key: str) -> int | None:
        """The entrant whom a player with this name would be."""
        for index, entrant in enumerate(self.tournament.head.entrants):
            if not (entrant.house or entrant.is_out) and key_of(entrant.name) == key:
                return index
        return None

    def is_live(self, game: int) -> bool:
        return game in self.playing or game in self._set_aside or game in self._unstored_held

    def follow(self, intervention: Intervention) -> None:
        self._attendance.restart_waits()
        self._set_aside.update(intervention.set_aside)
        for game in intervention.set_aside:
            self.playing.pop(game, None)
            self._starter.forget(game)

    def step(self) -> None:
        tournament, directory = self.tournament, self._hall.directory
        self.is_in_a_hurry, self._arranger.absent_house = False, ""
        self._attendance.note_presence()
        if outage := self._hall.availability.outage():
            self.outage_pause.had_outage = True
            waiting_for = f"The hall cannot seat players: {outage}." if tournament.head.status != "open" else ""
        else:
            waiting_for = self.outage_pause.review()
        if outage or waiting_for:
            # No game is given up for lost yet: a node that is still away may have its result.
            self._set_waiting_for(waiting_for)
            self._attendance.restart_waits()
            return
        while game := next((each for each in self.playing if not (each in directory.games or each in self.calls)), 0):
            finished = directory.recent.get(game)
            self.game_ended(game, Ending.FromString(finished.ending) if finished else Ending(void=True))
        self._set_aside = {game for game in self._set_aside if game in directory.games}
        if tournament.head.status != "running" or directory.why_closed():
            self._set_waiting_for("")
            self._attendance.restart_waits()
            return
        if self.calls.holds_a_breach:
            return
        if not (due := tournament.due()):
            self._end_round()
            due = tournament.due()
        at_play = self._players_of([*self.playing, *self._set_aside])
        for match, index in due:
            if tournament.head.is_on_call and not self.calls.lets_start(tournament, match, index):
                self._attendance.restart_wait(place_of(match, index))
            elif match.bouts[index].game not in self.playing and not match.bouts[index].needs_organiser:
                if self._arranger.arrange(match, index, at_play):
                    self.playing[match.bouts[index].game] = match, index
                elif match.bouts[index].points:
                    self._follow_bracket(match)
        house = self._arranger.absent_house
        self._set_waiting_for(
            self._describe_failures(due) or (house and f"A table waits for the house player {house}.")
        )

    def game_ended(self, game: int, ending: Ending) -> None:
        head = self.tournament.head
        if head.is_on_call and (forfeits_of(ending) or (head.holds_results and not ending.void)):
            count, discard = partial(self._count_held, game, ending), partial(self._settle, game, Ending(void=True))
            self.calls.hold(game, count, discard, place_of(*self.playing[game]))
        else:
            self._settle(game, ending)

    def _count_held(self, game: int, ending: Ending) -> None:
        self._settle(game, ending)
        self._unstored_held.add(game)
        self._hall.write_queue.then(partial(self._unstored_held.discard, game))

    def _settle(self, game: int, ending: Ending) -> None:
        if game not in self.playing:  # The organiser has set it aside while it was held.
            return
        self._last_game_at = self._hall.node.now
        if not (ending.void or is_halls_fault(ending)):
            house = self._house_that_forfeited(game, ending)
            if not house or self._can_cheat(house):
                self._count(game, ending, self.calls.causes)
                return
            self._blame_house(game, house)
        self._attendance.restart_wait(place_of(*self.playing[game]))
        self._play_again(game, ending)

    def _can_cheat(self, house: str) -> bool:
        """The strict rules judge a default player that the organiser has brought as they judge an entrant."""
        return self.tournament.rules.has_cheaters and house == self.tournament.head.spec.default_player

    def player_failed(self, entrant: int, cause: str) -> None:
        """It broke its protocol. That is no offence in a game that is set aside, or between games in a pause."""
        tournament = self.tournament
        key = key_of(tournament.head.entrants[entrant].name)
        is_resting = tournament.head.status == "paused" and key not in self._players_of(self.playing)
        if not tournament.rules.has_cheaters or is_resting or key in self._players_of(self._set_aside):
            return
        bouts = (bout for match in tournament.matches.values() for bout in match.bouts)
        begun = (bout for bout in bouts if bout.points or bout.game in self.playing)
        game = max((bout.game for bout in begun if entrant in (bout.entrants or ())), default=0)
        if tournament.head.is_on_call:
            self.calls.hold(key, partial(self._disqualify, entrant, cause, game), discard=lambda: None)
        else:
            self._disqualify(entrant, cause, game)

    def _hurry_if_on_call(self) -> None:
        self.is_in_a_hurry = self.tournament.head.is_on_call

    def _players_of(self, games: Iterable[int]) -> set[str]:
        live = self._hall.directory.games
        return {key_of(occupant.name) for game in games if game in live for occupant in live[game].occupants}

    def _disqualify(self, entrant: int, cause: str, game: int) -> None:
        super()._disqualify(entrant, self.calls.causes.get(self.tournament.head.entrants[entrant].name, cause), game)

    def _end_round(self) -> None:
        tournament, head = self.tournament, self.tournament.head
        self._attendance.end_round()
        if head.round < head.rounds:
            self._pair_next_round()
        elif not tournament.rules.has_cheaters or self._have_all_finished():
            tournament.finish()

    def _have_all_finished(self) -> bool:
        players = [each for each in self.tournament.head.entrants if not (each.house or each.is_out)]
        are_free = all(
            self._hall.offers_of(player, self.terms) or not self._hall.is_present(player) for player in players
        )
        return are_free or self._hall.node.now - self._last_game_at > LAST_WORD_S
