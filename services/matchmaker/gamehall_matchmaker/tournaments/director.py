"""Gets one tournament's games played.

A game's number is stored before the game starts, and only the game with that number counts. So after a restart a
game that is still live is waited for, one that is nowhere is played again, and none counts twice.
"""

import logging
from dataclasses import dataclass, replace
from typing import Final

from gamehall_bus.node import Node
from gamehall_matchmaker.archive import Archive
from gamehall_matchmaker.directory import Directory
from gamehall_matchmaker.ledger import Ledger
from gamehall_matchmaker.players import Players
from gamehall_matchmaker.rulebook import Terms
from gamehall_matchmaker.tournaments.tournament import Tournament
from gamehall_matchmaker.wishes import Wish, Wishes
from gamehall_proto.endings import describe
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.names import key_of
from gamehall_proto.tournament import Entrant, Match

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
        for match, index in tournament.due():
            if game := match.bouts[index].game:
                self.playing[game] = match, index

    def entrant_with(self, key: str) -> int | None:
        """The entrant whom a player with this name would be."""
        for index, entrant in enumerate(self.tournament.head.entrants):
            if not (entrant.house or entrant.cheated) and key_of(entrant.name) == key:
                return index
        return None

    def is_present(self, entrant: Entrant) -> bool:
        return key_of(entrant.house or entrant.name) in self._hall.players.present

    def restart_waits(self) -> None:
        self._absent_since.clear()
        self._due_since.clear()

    def step(self) -> None:
        """Do all that can be done now."""
        tournament, directory = self.tournament, self._hall.directory
        for game in [game for game in self.playing if game not in directory.games]:
            finished = directory.recent.get(game)
            self.game_ended(game, Ending.FromString(finished.ending) if finished else Ending(void=True))
        if tournament.head.status != "running" or directory.draining:
            self.restart_waits()
            return
        if not (due := tournament.due()):
            self._end_round()
            due = tournament.due()
        self._note_absences()
        for match, index in due:
            if match.bouts[index].game not in self.playing:
                self._arrange(match, index)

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
            self.disqualify(bout.entrants[ending.forfeited], ending.detail or ending.reason.replace("_", " "))
        first, second = (float(seat in ending.winners) for seat in (0, 1))
        tournament.decide(match, index, (0.5, 0.5) if first == second else (first, second), reason)

    def disqualify(self, entrant: int, cause: str) -> None:
        head = self.tournament.head
        if self.tournament.is_strict and not head.entrants[entrant].cheated:
            log.info("tournament %d: %s cheated: %s", head.id, head.entrants[entrant].name, cause)
            self.tournament.disqualify(entrant, cause)

    def _end_round(self) -> None:
        tournament, head = self.tournament, self.tournament.head
        self._due_since.clear()
        if head.round < head.rounds:
            tournament.next_round()
        elif not tournament.is_strict or self._have_all_finished():
            tournament.finish()

    def _have_all_finished(self) -> bool:
        players = [each for each in self.tournament.head.entrants if not (each.house or each.cheated)]
        are_free = all(self._offers_of(player) or not self.is_present(player) for player in players)
        return are_free or self._hall.node.now - self._last_game_at > LAST_WORD_S

    def _note_absences(self) -> None:
        for index, entrant in enumerate(self.tournament.head.entrants):
            if self.is_present(entrant):
                self._absent_since.pop(index, None)
            else:
                self._absent_since.setdefault(index, self._hall.node.now)

    def _arrange(self, match: Match, index: int) -> None:
        tournament, hall, bout = self.tournament, self._hall, match.bouts[index]
        seated = tournament.line_up(match, index)
        entrants = [tournament.head.entrants[entrant] for entrant in seated]
        wishes = self._wishes_for(entrants)
        if not all(wishes):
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
        spec, entrants = tournament.head.spec, tournament.head.entrants
        waited_s = now - self._due_since.setdefault((match.round, match.board, index), now)
        late = [entrant for entrant, is_missing in zip(seated, missing, strict=True) if is_missing]
        absent = [
            each for each in late if each in self._absent_since and now - self._absent_since[each] >= spec.absent_wait_s
        ]
        if absent != late and waited_s < max(spec.busy_wait_s, spec.absent_wait_s):
            return
        bout = match.bouts[index]
        self._numbered.pop(bout.game, None)
        bout.entrants, bout.game = seated, 0
        reason = f"{' and '.join(entrants[entrant].name for entrant in late)} did not show up"
        tournament.decide(match, index, (float(not missing[0]), float(not missing[1])), reason)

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
