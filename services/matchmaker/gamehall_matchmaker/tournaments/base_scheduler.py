"""What every tournament does with its results and rounds, whoever brings its players to their games."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Mapping
from copy import deepcopy
from datetime import UTC, datetime

from gamehall_competitions.repair import Repair
from gamehall_competitions.tournament import Tournament
from gamehall_competitions.verdicts import enter_ending
from gamehall_matchmaker.games.catalog import Terms
from gamehall_proto.endings import forfeits_of
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.record_pb2 import Ruling
from gamehall_proto.tournament import Intervention, Match

log = logging.getLogger(__name__)


class BaseScheduler(ABC):
    def __init__(self, tournament: Tournament, terms: Terms) -> None:
        self.tournament = tournament
        self.terms = terms
        self.is_in_a_hurry = False
        """A game can now get further, and its programs' cores are idle until it does."""
        self.playing: dict[int, tuple[Match, int]] = {}
        """By game. After a restart, also games that may turn out to be nowhere."""
        for match in tournament.unfinished.values():
            for index, bout in enumerate(match.bouts):
                if bout.game and not bout.points:
                    self.playing[bout.game] = match, index

    @property
    def games_to_begin(self) -> frozenset[int]:
        """The numbers that bouts have been given for games that have not begun."""
        return frozenset()

    @abstractmethod
    def step(self) -> None:
        """Do all that can be done now."""

    @abstractmethod
    def follow(self, intervention: Intervention) -> None:
        """Catch up with an organiser's change to the tournament."""

    def _play_again(self, game: int, ending: Ending) -> None:
        match, index = self.playing.pop(game)
        bout = match.bouts[index]
        bout.faults += ending.reason == "game_fault"
        bout.game, bout.reason = 0, ending.detail if ending.reason == "game_fault" else bout.reason
        if ending.reason not in ("game_fault", "not_started"):
            # It is on record, or its result may yet turn up, and it must not be rated beside its replacement.
            self.tournament.rulings.append(Ruling(game=game, message="the hall lost this game, which was played again"))
        self.tournament.touch(match)

    def _house_that_forfeited(self, game: int, ending: Ending) -> str:
        """Its name, if one did other than by resigning. No entrant has earned what that would bring."""
        (match, index), head = self.playing[game], self.tournament.head
        bout = match.bouts[index]
        assert bout.entrants
        seated = [bout.entrants[each.seat] for each in forfeits_of(ending) if each.reason != "resigned"]
        houses = (head.spec.stand_in if each in bout.missing else head.entrants[each].house for each in seated)
        return next(filter(None, houses), "")

    def _blame_house(self, game: int, house: str) -> None:
        """If that keeps happening, the organiser must decide."""
        match, index = self.playing[game]
        match.bouts[index].faults += 1
        match.bouts[index].reason = f"the house player {house} forfeited"

    def _count(self, game: int, ending: Ending, causes: Mapping[str, str]) -> None:
        """`causes` says why some players' programs were killed, by name."""
        match, index = self.playing.pop(game)
        seated = match.bouts[index].entrants
        assert seated
        ending = _with_causes(ending, [causes.get(self.tournament.head.entrants[each].name) for each in seated])
        if ending.HasField("forfeited") and ending.reason != "resigned":
            self._disqualify(seated[ending.forfeited], ending.detail or ending.reason.replace("_", " "), game)
        enter_ending(self.tournament, match, index, ending)
        self._follow_bracket(match)

    def _disqualify(self, entrant: int, cause: str, game: int) -> None:
        head = self.tournament.head
        if self.tournament.rules.has_cheaters and not head.entrants[entrant].is_out:
            log.info("tournament %d: %s cheated: %s", head.id, head.entrants[entrant].name, cause)
            self.tournament.disqualify(entrant, cause, game)

    def _follow_bracket(self, match: Match) -> None:
        if self.tournament.format.displaced_by(match):
            repair = Repair(self.tournament, "unwind")
            repair.follow_bracket(match)
            self.follow(repair.close(datetime.now(UTC)))

    def _pair_next_round(self) -> None:
        if not self.tournament.next_round():
            repair = Repair(self.tournament, "shorten")
            repair.shorten()
            self.follow(repair.close(datetime.now(UTC), "too few are left to pair another round"))

    def _set_waiting_for(self, waiting_for: str) -> None:
        head = self.tournament.head
        if waiting_for != head.waiting_for:
            head.waiting_for = waiting_for
            self.tournament.touch()

    def _describe_failures(self, due: list[tuple[Match, int]]) -> str:
        if not (failed := [(match, index) for match, index in due if match.bouts[index].needs_organiser]):
            return ""
        (match, index), head = failed[0], self.tournament.head
        names = " v ".join(head.holder_of(slot).name for slot in match.sides)
        others = f" and {len(failed) - 1} more" if len(failed) > 1 else ""
        return f"The organiser must replay or set the result of {names}{others}: {match.bouts[index].reason}"


def _with_causes(ending: Ending, by_seat: list[str | None]) -> Ending:
    """To the hall, a program that was killed has merely disconnected."""
    ending = deepcopy(ending)
    if ending.HasField("forfeited") and (cause := by_seat[ending.forfeited]):
        ending.reason, ending.detail = "protocol_error", cause
    for forfeit in ending.earlier_forfeits:
        if cause := by_seat[forfeit.seat]:
            forfeit.reason, forfeit.detail = "protocol_error", cause
    return ending
