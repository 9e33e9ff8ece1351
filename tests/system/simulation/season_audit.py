"""What must be true of a simulated arena at the end."""

from collections import Counter

import pytest

from gamehall_matchmaker.arenas.pages import Entrant, Version
from gamehall_proto.arena.results import PlayedGame
from gamehall_proto.endings import is_halls_fault
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.places import places_of
from gamehall_proto.tournament import Match
from tests.support.fake_runner import seat_house, source_of
from tests.support.organiser import restart_matchmaker
from tests.system.simulation.season import ARENA, SOUND


def check_season(world, season):
    database = world.database
    names = {entrant.id: entrant.name for entrant in _pages(database, Entrant) if entrant.kind == "person"}
    versions = {(names[each.entrant], each.number): each for each in _pages(database, Version) if each.entrant in names}
    rows = [PlayedGame.model_validate_json(game.json) for game in database.arena_games.values()]
    words = {source_of(text).digest: text.split()[0] for text in season.sent.values()}
    _check_submissions(database, season, versions, words)
    sound = {place for place, version in versions.items() if words[version.digest] in SOUND}
    blamed = [row for row in rows for seat in row.seats if seat.failure and (seat.name, seat.version) in sound]
    assert not blamed, "a sound program was charged a failure"
    _check_games(database, rows)
    if season.final:
        _check_final(database, season.final, rows)
    _check_ladder(world, season, rows)


def _pages(database, page_type):
    pages = database.arena_pages.values()
    return [page_type.model_validate_json(page.json) for page in pages if page.kind == page_type.page_kind]


def _check_submissions(database, season, versions, words):
    for name, number, text in season.acknowledged:
        version, archive = versions.get((name, number)), source_of(text)
        assert version and version.digest == archive.digest, "a submission that was acknowledged is lost"
        assert database.arena_files[ARENA, version.id, "source"] == [archive.data]
    assert max(Counter(version.upload for version in versions.values()).values(), default=1) == 1
    for version in versions.values():
        assert version.submitted_at < season.deadline
        if (word := words[version.digest]) != "flaky":
            assert version.status == ("accepted" if word in SOUND else "failed"), f"{word}: {version}"


def _check_games(database, rows):
    """A piece of work keeps its seed and its seats when it is done again."""
    counted = Counter()
    for row in rows:
        seats = tuple((seat.name, seat.version) for seat in row.seats)
        if row.purpose == "trial":
            counted[seats] += 1
        if result := database.results.get(row.game):
            ending = Ending.FromString(result.ending)
            assert not is_halls_fault(ending), "a game counts though the hall lost a player"
            assert [seat.place for seat in row.seats] == list(places_of(ending, len(seats)))
            counted[seats, Opening.FromString(result.entries[0]).seed] += 1
    assert max(counted.values(), default=1) == 1, "a game counts twice"


def _check_final(database, final, rows):
    pages = [page for page in database.pages.values() if page.tournament == final and page.round]
    bouts = [bout for page in pages for bout in Match.model_validate_json(page.json).bouts]
    assert all(bout.points for bout in bouts)
    played = sorted(row.game for row in rows if row.purpose == "final" and row.has_replay)
    assert sorted(bout.game for bout in bouts if bout.game) == played, "the final counts other games than the record"


def _check_ladder(world, season, rows):
    """A new matchmaker has only the record."""
    in_memory = season.report()
    assert in_memory["games"] == sum(row.purpose == "ladder" for row in rows)
    restart_matchmaker(world)
    seat_house(world, in_memory["game"])
    world.run(1)
    on_record = season.report()
    assert on_record["is_settled"], "the ladder needs more games after a restart"
    before, after = ({row["name"]: row | {"rank": 0} for row in each["ladder"]} for each in (in_memory, on_record))
    assert after == {name: pytest.approx(row, abs=0.9) for name, row in before.items()}, (
        "the ladder is not the record's"
    )
