"""Tournaments with no hall: a test says how each game ends."""

from datetime import UTC, datetime
from itertools import count

from gamehall_competitions.points import points_for
from gamehall_competitions.repair import Repair
from gamehall_competitions.spec import read_spec
from gamehall_competitions.standings import standings
from gamehall_competitions.tournament import Tournament
from gamehall_proto.places import places_by
from gamehall_proto.tournament import Head

_numbers = count(1)


def started(names, absent=(), seed=1, **spec):
    spec = read_spec({"game": "go", "roster": list(names), **spec}, lambda _: range(2, 7))
    tournament = Tournament(Head(id=1, seed=seed, spec=spec), [])
    for name in names:
        tournament.enter(name)
    tournament.start()
    for entrant in tournament.head.entrants:
        entrant.seen, entrant.awaited = entrant.name not in absent, entrant.name in absent
    return tournament


def first_in_the_alphabet_wins(*names):
    return points_for([1 + sorted(names).index(name) for name in names])


def play_round(tournament, result=first_in_the_alphabet_wins, absent=()):
    while due := tournament.due():
        for match, index in due:
            bout = match.bouts[index]
            bout.entrants = tournament.line_up(match, index)
            entrants = [tournament.head.entrants[each] for each in bout.entrants]
            assert not any(entrant.cheated for entrant in entrants)
            missing = [seat for seat, each in enumerate(entrants) if each.withdrawn or each.name in absent]
            bout.game = next(_numbers) if len(entrants) - len(missing) > 1 else 0
            points = result(*(each.name for each in entrants)) if bout.game else [0] * len(entrants)
            if missing:
                points = points_for(places_by(points), missing=missing)
                bout.missing = tuple(bout.entrants[seat] for seat in missing if len(entrants) > 2)
            tournament.decide(match, index, points, "")
            if tournament.format.displaced_by(match):
                repair(tournament, "unwind", "follow_bracket", match)


def play_out(tournament, result=first_in_the_alphabet_wins, absent=()):
    """Returns each name's rank."""
    play_round(tournament, result, absent)
    while tournament.head.round < tournament.head.rounds and tournament.next_round():
        play_round(tournament, result, absent)
    tournament.finish()
    return ranks(tournament)


def ranks(tournament):
    return {row.name: row.rank for row in standings(tournament)}


def repair(tournament, action, method, *arguments):
    change = Repair(tournament, action)
    getattr(change, method)(*arguments)
    change.close(datetime(2026, 1, 1, tzinfo=UTC))


def pairings(tournament, round_):
    """As the names of each, in order and joined."""
    matches = [match for match in tournament.matches.values() if match.round == round_]
    return ["".join(sorted(tournament.head.holder_of(slot).name for slot in match.sides)) for match in matches]
