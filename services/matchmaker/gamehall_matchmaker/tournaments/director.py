"""Gets one tournament's games played.

A game's number is stored before the game starts, and only the game with that number counts. So after a restart a
game that is still live is waited for, one that is nowhere is played again, and none counts twice.
"""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress
from typing import Final

from gamehall_bus.node import Node
from gamehall_matchmaker.archive import Archive
from gamehall_matchmaker.directory import Directory
from gamehall_matchmaker.ledger import Ledger
from gamehall_matchmaker.players import Players
from gamehall_matchmaker.rulebook import Terms
from gamehall_matchmaker.tournaments.repair import Repair
from gamehall_matchmaker.tournaments.tournament import Tournament
from gamehall_matchmaker.wishes import Wish, Wishes
from gamehall_proto.endings import describe
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.names import key_of
from gamehall_proto.tournament import Entrant, Intervention, Match

log = logging.getLogger(__name__)

MAX_FAULTS: Final = 3
"""A game whose own code fails this often is scored as a draw."""
LAST_WORD_S: Final = 90
"""Under the strict rules a player can still cheat after its last game, so the end waits this long for it to be free."""


@dataclass(frozen=True, slots=True)
class Hall:
    """The parts of the matchmaker that tournaments use."""

    node: Node
    ledger: Ledger
    archive: Archive
    directory: Directory
    players: Players
    wishes: Wishes
    ready: dict[str, Wish]
    """Entrants' offers, by the key of the name. They are on no shelf."""


class Director:
    def __init__(self, hall: Hall, tournament: Tournament, terms: Terms) -> None:
        self._hall = hall
        self.tournament = tournament
        self._terms = terms
        self.playing: dict[int, tuple[Match, int]] = {}
        """By game. After a restart, also games that may turn out to be nowhere."""
        self._numbered: dict[int, bool] = {}
        """Games that have a number but have not started, and whether that number is stored."""
        self._absent_since: dict[int, float] = {}
        self._due_since: dict[tuple[int, int, int], float] = {}
        self._last_game_at = 0.0
        self._set_aside = {game for each in tournament.interventions for game in each.set_aside}
        """Games that do not count, but may still be keeping their players busy."""
        for match in tournament.unfinished.values():
            for index, bout in enumerate(match.bouts):
                if bout.game and not bout.points:
                    self.playing[bout.game] = match, index

    def entrant_with(self, key: str) -> int | None:
        """The entrant whom a player with this name would be."""
        for index, entrant in enumerate(self.tournament.head.entrants):
            if not (entrant.house or entrant.is_out) and key_of(entrant.name) == key:
                return index
        return None

    def is_present(self, entrant: Entrant) -> bool:
        return key_of(entrant.house or entrant.name) in self._hall.players.present

    def restart_waits(self) -> None:
        self._absent_since.clear()
        self._due_since.clear()

    def follow(self, intervention: Intervention) -> None:
        """Catch up with a change to the books."""
        self.restart_waits()
        self._set_aside.update(intervention.set_aside)
        for game in intervention.set_aside:
            self.playing.pop(game, None)
            self._numbered.pop(game, None)

    def step(self) -> None:
        """Do all that can be done now."""
        tournament, directory = self.tournament, self._hall.directory
        while game := next((game for game in self.playing if game not in directory.games), 0):
            finished = directory.recent.get(game)
            self.game_ended(game, Ending.FromString(finished.ending) if finished else Ending(void=True))
        self._set_aside = {game for game in self._set_aside if game in directory.games}
        self._note_presence()
        if tournament.head.status != "running" or directory.draining:
            self.restart_waits()
            return
        if not (due := tournament.due()):
            self._end_round()
            due = tournament.due()
        at_play = self._players_of([*self.playing, *self._set_aside])
        for match, index in due:
            if match.bouts[index].game not in self.playing:
                self._arrange(match, index, at_play)

    def game_ended(self, game: int, ending: Ending) -> None:
        tournament = self.tournament
        match, index = self.playing.pop(game)
        bout = match.bouts[index]
        assert bout.entrants
        self._last_game_at = self._hall.node.now
        bout.faults += ending.reason == "game_fault"
        if (ending.void or ending.reason == "hall_fault") and bout.faults < MAX_FAULTS:
            bout.game = 0
            self._due_since.pop((match.round, match.board, index), None)
            tournament.touch(match)
            return
        reason = describe(ending, [tournament.head.entrants[entrant].name for entrant in bout.entrants])
        if ending.HasField("forfeited") and ending.reason != "resigned":
            self._disqualify(bout.entrants[ending.forfeited], ending.detail or ending.reason.replace("_", " "), game)
        first, second = (float(seat in ending.winners) for seat in (0, 1))
        self._decide(match, index, (0.5, 0.5) if first == second else (first, second), reason)

    def player_failed(self, entrant: int, cause: str) -> None:
        """It broke its protocol. That is no offence in a game that is set aside, or between games in a pause."""
        tournament = self.tournament
        key = key_of(tournament.head.entrants[entrant].name)
        is_resting = tournament.head.status == "paused" and key not in self._players_of(self.playing)
        if not tournament.is_strict or is_resting or key in self._players_of(self._set_aside):
            return
        bouts = (bout for match in tournament.matches.values() for bout in match.bouts)
        begun = (bout for bout in bouts if bout.points or bout.game in self.playing)
        self._disqualify(
            entrant, cause, max((bout.game for bout in begun if entrant in (bout.entrants or ())), default=0)
        )

    def _players_of(self, games: Iterable[int]) -> set[str]:
        live = self._hall.directory.games
        return {key_of(sitter.name) for game in games if game in live for sitter in live[game].sitters}

    def _decide(self, match: Match, index: int, points: tuple[float, float], reason: str) -> None:
        self.tournament.decide(match, index, points, reason)
        if self.tournament.displaced_by(match):
            repair = Repair(self.tournament, "unwind")
            repair.follow_bracket(match)
            self.follow(repair.close())

    def _disqualify(self, entrant: int, cause: str, game: int) -> None:
        head = self.tournament.head
        if self.tournament.is_strict and not head.entrants[entrant].is_out:
            log.info("tournament %d: %s cheated: %s", head.id, head.entrants[entrant].name, cause)
            self.tournament.disqualify(entrant, cause, game)

    def _end_round(self) -> None:
        tournament, head = self.tournament, self.tournament.head
        self._due_since.clear()
        if head.round < head.rounds:
            tournament.next_round()
        elif not tournament.is_strict or self._have_all_finished():
            tournament.finish()

    def _have_all_finished(self) -> bool:
        players = [each for each in self.tournament.head.entrants if not (each.house or each.is_out)]
        are_free = all(self._offers_of(player) or not self.is_present(player) for player in players)
        return are_free or self._hall.node.now - self._last_game_at > LAST_WORD_S

    def _note_presence(self) -> None:
        for index, entrant in enumerate(self.tournament.head.entrants):
            if self.is_present(entrant):
                self._absent_since.pop(index, None)
                if not entrant.seen:
                    entrant.seen = True
                    self.tournament.touch()
            else:
                self._absent_since.setdefault(index, self._hall.node.now)

    def _arrange(self, match: Match, index: int, at_play: set[str]) -> None:
        tournament, hall, bout = self.tournament, self._hall, match.bouts[index]
        seated = tournament.line_up(match, index)
        entrants = [tournament.head.entrants[entrant] for entrant in seated]
        wishes = self._wishes_for(entrants)
        if any(withdrawn := [entrant.withdrawn for entrant in entrants]):
            self._forfeit(match, index, seated, withdrawn, "withdrew")
        elif any(key_of(entrant.name) in at_play for entrant in entrants):
            # The tournament itself is keeping a player busy, so nobody's wait has begun.
            self._due_since.pop((match.round, match.board, index), None)
        elif not all(wishes):
            self._wait_or_forfeit(match, index, seated, [wish is None for wish in wishes])
        elif bout.game not in self._numbered or bout.entrants != seated:
            self._numbered.pop(bout.game, None)
            game = bout.game = hall.ledger.next_number()
            bout.entrants, self._numbered[game] = seated, False
            tournament.touch(match)
            hall.archive.then(lambda: self._number_stored(game))
        elif self._numbered[bout.game]:
            # A house player sits under the name of the default player that it plays for.
            table = [
                replace(wish, sitter=wish.sitter._replace(name=entrant.name))
                for wish, entrant in zip(wishes, entrants, strict=True)
                if wish
            ]
            if hall.wishes.start(self._terms, table, game=bout.game, tournament=tournament.head.id):
                del self._numbered[bout.game]
                self.playing[bout.game] = match, index

    def _number_stored(self, game: int) -> None:
        if game in self._numbered:
            self._numbered[game] = True

    def _wait_or_forfeit(self, match: Match, index: int, seated: tuple[int, int], missing: list[bool]) -> None:
        """Only when every missing player has had its wait: one who is merely slow to reconnect loses nothing."""
        tournament, now = self.tournament, self._hall.node.now
        spec = tournament.head.spec
        waited_s = now - self._due_since.setdefault((match.round, match.board, index), now)
        late = [entrant for entrant, is_missing in zip(seated, missing, strict=True) if is_missing]
        absent = [
            each for each in late if each in self._absent_since and now - self._absent_since[each] >= spec.absent_wait_s
        ]
        if absent == late or waited_s >= max(spec.busy_wait_s, spec.absent_wait_s):
            self._forfeit(match, index, seated, missing, "did not show up")

    def _forfeit(self, match: Match, index: int, seated: tuple[int, int], missing: list[bool], why: str) -> None:
        bout, entrants = match.bouts[index], self.tournament.head.entrants
        self._numbered.pop(bout.game, None)
        bout.entrants, bout.game = seated, 0
        names = " and ".join(entrants[entrant].name for entrant in compress(seated, missing))
        self._decide(match, index, (float(not missing[0]), float(not missing[1])), f"{names} {why}")

    def _wishes_for(self, entrants: list[Entrant]) -> list[Wish | None]:
        chosen: list[Wish | None] = []
        for entrant in entrants:
            chosen.append(next((wish for wish in self._offers_of(entrant) if wish not in chosen), None))
        return chosen

    def _offers_of(self, entrant: Entrant) -> list[Wish]:
        hall = self._hall
        if entrant.house:
            offers = [wish for wish in hall.wishes.available.get(key_of(entrant.house), ()) if wish.house]
        else:
            offers = [wish] if (wish := hall.ready.get(key_of(entrant.name))) and wish in hall.wishes else []
        return [wish for wish in offers if self._terms.kind in wish.accepts]
