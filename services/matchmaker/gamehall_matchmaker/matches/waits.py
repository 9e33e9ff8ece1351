"""The words for why a match cannot go on."""

from collections.abc import Sequence
from typing import NamedTuple

from gamehall_competitions.match.schedule import terms_and_tally
from gamehall_matchmaker.matches.programs import programs_wanted
from gamehall_matchmaker.runners.runners import Runners
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_proto.escapes import escaped
from gamehall_proto.tournament import Head


class Wait(NamedTuple):
    public: str = ""
    private: str = ""
    """A further sentence for whoever runs the match. It may quote a program or its build."""

    def __str__(self) -> str:
        return f"{self.public} {escaped(self.private)}".strip()


def absent_house(hall: Hall, head: Head, players: Sequence[int]) -> str:
    houses = (terms_and_tally(head)[0].players[each].house for each in players)
    return next((house for house in houses if house and not hall.has_house(house, head.spec.game)), "")


def refusal_by_runners(runners: Runners, head: Head, players: Sequence[int]) -> Wait:
    """If there are runners for the match, and each has given back the program of one of these players."""
    candidates = runners.for_match(head)
    for player in players:
        refusals = [runner.refusal_of(head, player) for runner in candidates]
        if refusals and all(refusals):
            return Wait(f"No runner can run the program of {head.entrants[player].name}.", f"The cause: {refusals[0]}")
    if candidates and not any(runner.can_play(head, players) for runner in candidates):
        return Wait(f"No one runner can run both {' and '.join(head.entrants[each].name for each in players)}.")
    return Wait()


def what_is_lacking(hall: Hall, runners: Runners, head: Head, players: Sequence[int], *, has_opening: bool) -> str:
    """Empty if the runners are merely busy."""
    if trouble := hall.availability.outage() or hall.directory.why_closed() or hall.write_queue.trouble:
        return f"The hall cannot seat players: {trouble}."
    if programs_wanted(head):
        return "The match waits for `gamehall match` to send its programs."
    if not has_opening:
        return "The match waits for `gamehall match`, which has its openings."
    if not runners.for_match(head):
        return "No runner is connected, so the match waits for one."
    house = absent_house(hall, head, players)
    return house and f"The match waits for the house player {house}."
