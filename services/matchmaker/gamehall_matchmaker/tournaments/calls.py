"""Lets whoever runs the entrants' programs decide when each game starts, and blames no entrant for that caller's end.

When the caller is stopped or killed, its programs all drop their connections. So a forfeit or a breach of protocol
counts only once the caller has asked twice more: the first of those requests may have been under way already.
A caller that checks each game's fairness between its requests can have all results wait in this way.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gamehall_competitions.tournament import Tournament
from gamehall_proto.calls import Call, Place, Schedule, ScheduledGame
from gamehall_proto.tournament import Match


def place_of(match: Match, index: int) -> Place:
    return match.round, match.board, index + 1


@dataclass
class _Held:
    count: Callable[[], None]
    discard: Callable[[], None]
    place: Place | None
    is_asked: bool = False


class Calls:
    def __init__(self) -> None:
        self.open: dict[Place, Call] = {}
        """The games that may start."""
        self.causes: dict[str, str] = {}
        """Why the caller has killed some players' programs, by name."""
        self._held: dict[object, _Held] = {}
        """At most one for each game and each entrant."""

    def __contains__(self, key: object) -> bool:
        return key in self._held

    @property
    def holds_a_breach(self) -> bool:
        """It may change who plays next."""
        return any(not held.place for held in self._held.values())

    def lets_start(self, tournament: Tournament, match: Match, index: int) -> bool:
        if not (call := self.open.get(place_of(match, index))):
            return False
        return call.players == [tournament.head.entrants[each].name for each in tournament.line_up(match, index)]

    def hold(
        self, key: object, count: Callable[[], None], discard: Callable[[], None], place: Place | None = None
    ) -> None:
        """Put a verdict off. One about a game is discarded if the caller no longer stands by that game's call."""
        self._held.setdefault(key, _Held(count, discard, place))

    def renew(self, calls: Sequence[Call]) -> None:
        """Take a request's calls in place of the earlier ones."""
        self.open = {call.place: call for call in calls if not call.game}
        self.causes = {name: f"the program {why}" for call in calls for name, why in call.broken_limits.items()}
        fair = {call.place for call in calls if not call.was_unfair}
        for key, held in list(self._held.items()):
            if held.place and held.place not in fair:
                self._held.pop(key).discard()
            elif held.is_asked:
                self._held.pop(key).count()
            held.is_asked = True

    def discard_all(self) -> None:
        while self._held:
            self._held.popitem()[1].discard()


def schedule(tournament: Tournament, calls: Sequence[Call], is_live: Callable[[int], bool]) -> Schedule:
    """`is_live` says of a game's number whether it has begun and still keeps its players."""
    entrants = tournament.head.entrants
    due = {}
    for match, index in tournament.due() if tournament.head.status == "running" else ():
        if not ((bout := match.bouts[index]).needs_organiser or is_live(bout.game)):
            place, seated = place_of(match, index), [entrants[each] for each in tournament.line_up(match, index)]
            due[place] = ScheduledGame(
                place=place,
                players=[each.name for each in seated],
                withdrawn=[each.name for each in seated if each.withdrawn],
                default_players=[each.name for each in seated if each.house],
            )

    def answer(call: Call) -> ScheduledGame:
        round_, board, leg = call.place
        if call.place in due and not call.game:
            return due[call.place].model_copy(update={"is_over": due[call.place].players != call.players})
        bouts = match.bouts if (match := tournament.matches.get((round_, board))) else []
        bout = bouts[leg - 1] if 1 <= leg <= len(bouts) else None  # A repair may have taken it away.
        game = call.game or (bout.game if bout and (bout.points or is_live(bout.game)) else 0)
        if bout is None or bout.game != game:
            return ScheduledGame(place=call.place, players=[], game=game, is_over=not is_live(game))
        return ScheduledGame(
            place=call.place,
            players=[entrants[each].name for each in bout.entrants or ()],
            game=game,
            is_over=not is_live(game),
            reason=bout.reason if bout.points else "",
            forfeits={entrants[each].name: reason for each, reason in bout.forfeits.items()},
            absent=[entrants[each].name for each in bout.absentees],
        )

    return Schedule(due=list(due.values()), called=list(map(answer, calls)), is_over=tournament.head.is_over)
