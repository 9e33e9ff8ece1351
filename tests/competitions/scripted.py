"""Tournaments with no hall: a test says how each game ends."""

from datetime import UTC, datetime
from itertools import count

from gamehall_competitions.repair import Repair
from gamehall_competitions.spec import read_spec
from gamehall_competitions.standings import standings
from gamehall_competitions.tournament import Tournament
from gamehall_proto.tournament import Head

_numbers = count(1)


def started(names, absent=(), seed=1, **spec):
    spec = read_spec({"game": "go", "roster": list(names), **spec})
    tournament = Tournament(Head(id=1, seed=seed, spec=spec), [])
    for name in names:
        tournament.enter(name)
    tournament.start()
    for entrant in tournament.head.entrants:
        entrant.seen, entrant.awaited = entrant.name not in absent, entrant.name in absent
    return tournament


def first_in_the_alphabet_wins(first, second):
    return (1, 0) if first < second else (0, 1)


def play_round(tournament, result=first_in_the_alphabet_wins, absent=()):
    while due := tournament.due():
        for match, index in due:
            bout = match.bouts[index]
            bout.entrants = tournament.line_up(match, index)
            entrants = [tournament.head.entrants[each] for each in bout.entrants]
            assert not any(entrant.cheated for entrant in entrants)
            here = tuple(int(not (each.withdrawn or each.name in absent)) for each in entrants)
            bout.game = next(_numbers) if all(here) else 0
            tournament.decide(match, index, result(*(each.name for each in entrants)) if all(here) else here, "")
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
