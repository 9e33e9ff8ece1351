"""What the tests of the Swiss and the cup at tables share: fields, luck, and all that can disturb a tournament."""

from collections import Counter
from contextlib import suppress

from gamehall_competitions.points import points_for, points_for_ruling
from gamehall_competitions.tournament import Tournament
from gamehall_proto.errors import HallError
from gamehall_proto.tournament import Head, Match
from tests.competitions.scripted import repair


def field(size):
    """Names in the order of the alphabet, which all come before the house players'."""
    return [f"a{number:03}" for number in range(size)]


def by_luck(dice):
    return lambda *names: points_for([dice.randint(1, len(names)) for _ in names])


def tables_of(tournament, round_):
    return [match for match in tournament.matches.values() if match.round == round_]


def entrants_at(tournament, match):
    """Their names, without the house players."""
    return [holder.name for slot in match.slots if not (holder := tournament.head.holder_of(slot)).house]


def house_by_table(tournament, round_):
    return [len(match.slots) - len(entrants_at(tournament, match)) for match in tables_of(tournament, round_)]


def assert_tables_are_full_and_seats_rotate(tournament):
    """At each table, everybody has had each seat once. Nobody is at two tables of a round."""
    seats = tournament.head.spec.seats
    for round_ in range(1, tournament.head.round + 1):
        tables = tables_of(tournament, round_)
        assert len({slot for match in tables for slot in match.sides}) == seats * len(tables)
        for match in tables:
            had = Counter(each for bout in match.bouts for each in enumerate(bout.entrants))
            assert list(had.values()) == [1] * seats**2


def disturb(tournament, dice):
    """One intervention at random, which may be refused."""
    match = dice.choice(list(tournament.matches.values()))
    names = [tournament.head.holder_of(slot).name for slot in match.slots]
    points = points_for_ruling([dice.randint(0, len(names)) for _ in names])
    leg = dice.randint(1, len(match.bouts))
    interventions = [
        ("withdraw", "withdraw", dice.choice(names)),
        ("admit", "admit", dice.choice([*names, f"late{dice.randrange(99)}"])),
        ("replay", "replay", dice.sample(names, 2), match.round, dice.choice([leg, None])),
        ("result", "set_result", names, points, match.round, leg),
    ]
    with suppress(HallError):
        repair(tournament, *dice.choice(interventions))


def restarted(tournament, pages):
    """Saves what has changed in `pages`, as the hall would, and returns a tournament that knows only those."""
    for place in tournament.unsaved:
        if part := tournament.head if place == (0, 0) else tournament.matches.get(place):
            pages[place] = part.model_dump_json()
    head, *matches = (pages[place] for place in sorted(pages))
    return Tournament(Head.model_validate_json(head), list(map(Match.model_validate_json, matches)))
