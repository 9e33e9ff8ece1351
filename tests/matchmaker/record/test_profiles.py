"""Full names and the rosters' other columns, in either database."""

import io

from gamehall.local import backups
from gamehall_bus.config.settings import Settings
from gamehall_matchmaker.queries.admin_token import ensure_admin_token
from gamehall_matchmaker.record.profiles import People
from gamehall_proto.queries.arenas import GetFullArenaNames, GetPublicArenaNames, ListArenaProfiles
from gamehall_proto.queries.record import GetFullNames, GetPublicNames, ListAccounts, ListProfiles, ListRatings
from gamehall_proto.record_pb2 import Account, Page, ProfileChange
from gamehall_proto.roster.profile import Profile
from gamehall_proto.tournament import Entrant, Head, Spec
from tests.support.arena_rows import arena_pages
from tests.support.journals import result

ANN = Profile(full_name="Ann Lee", columns={"ID": "007", "Note": "Zoë\n\0"})
BOB = Profile(full_name="Bob Ray", public=True)


def change(name, profile, tournament=0):
    return ProfileChange(tournament=tournament, name=name, json=profile.model_dump_json())


def enter(record):
    """Ann and Bob are registered and in tournament 1."""
    entrants = [Entrant(name="Ann", slot=0), Entrant(name="Bob", slot=1)]
    head = Head(id=1, spec=Spec(game="chess", roster=["Ann", "Bob"]), seed=1, entrants=entrants)
    record.store(
        accounts=[Account(name=name, token_hash=name) for name in ("Ann", "Bob")],
        pages=[Page(tournament=1, json=head.model_dump_json())],
        profiles=[change("ann", ANN), change("Bob", BOB, tournament=1)],
    )
    return People(record.url, record.folder)


def test_a_later_roster_adds_to_a_profile_unless_it_is_of_somebody_else(record):
    people = enter(record)
    record.store(profiles=[change("Ann", Profile(columns={"id": "8"}))])
    assert people.of_entrants(1)["Ann"] == Profile(full_name="Ann Lee", columns={"id": "8", "Note": "Zoë\n\0"})
    record.store(profiles=[change("Ann", other := Profile(full_name="Ann Orr"), tournament=1)])
    assert people.of_entrants(1)["Ann"] == other


def test_an_import_makes_a_full_name_public_only_in_a_tournament_that_has_no_roster(sqlite):
    people = enter(sqlite)
    head = Head(id=2, spec=Spec(game="chess", size=2), seed=1, entrants=[Entrant(name="Ann", slot=0)])
    sqlite.store(
        pages=[Page(tournament=2, json=head.model_dump_json())], profiles=[change("Ann", Profile(public=True))]
    )
    assert [people.public_names(GetPublicNames(tournament=number))["names"] for number in (1, 2)] == [
        {"Bob": "Bob Ray"},
        {"Ann": "Ann Lee"},
    ]


def test_an_arenas_roster_comes_before_a_names_own_profile_and_serves_its_final(record):
    people = enter(record)
    entrants = [Entrant(name="Bob", slot=0), Entrant(name="Ann", slot=1)]
    final = Head(id=2, spec=Spec(game="chess", roster=["Bob", "Ann"]), seed=1, entrants=entrants, arena=1)
    record.store(
        arena_pages=arena_pages(Ref="reference") + arena_pages(2, by_invitation=True),
        pages=[Page(tournament=2, json=final.model_dump_json())],
        profiles=[
            ProfileChange(arena=1, name="ANN", json=Profile(columns={"ID": "8"}, public=True).model_dump_json()),
            *(change(name, BOB) for name in ("Bob", "Ref")),
        ],
    )
    ann = Profile(full_name="Ann Lee", columns=ANN.columns | {"ID": "8"}, public=True)
    expected = {"Ann": ann, "Bob": Profile(full_name="Bob Ray")}
    listed = people.profiles(ListArenaProfiles(arena=1))
    assert listed == {"profiles": [{"name": name, **it.model_dump()} for name, it in expected.items()], "more": None}
    assert people.of_entrants(2) == expected
    assert people.full_names(GetFullArenaNames(arena=1)) == {"names": {"Ann": "Ann Lee", "Bob": "Bob Ray"}}
    assert [people.public_names(GetPublicArenaNames(arena=number))["names"] for number in (1, 2)] == [
        {"Ann": "Ann Lee"},
        {"Bob": "Bob Ray"},
    ]


def test_profiles_come_in_pages(sqlite, monkeypatch):
    monkeypatch.setattr("gamehall_matchmaker.record.profiles.PROFILES_PER_PAGE", 1)
    people = enter(sqlite)
    assert [people.profiles(ListProfiles(tournament=1, page=page)) for page in (1, 2)] == [
        {"profiles": [{"name": "Ann", **ANN.model_dump()}], "more": 2},
        {"profiles": [{"name": "Bob", **BOB.model_dump()}], "more": None},
    ]


def test_a_removed_player_has_no_rank_and_no_public_name_but_keeps_its_games_and_its_row_of_the_sheet(record):
    people = enter(record)
    record.store(result(1, rated=True, registered=("Ann", "Bob")))
    before = record.history.ratings(ListRatings())
    assert people.public_names(GetPublicNames(tournament=1)) == {"names": {"Bob": "Bob Ray"}}
    record.store(accounts=[Account(name="Bob")])
    assert [(row["rank"], row["name"]) for row in record.history.ratings(ListRatings())["ratings"]] == [(1, "Ann")]
    assert (people.public_names(GetPublicNames(tournament=1)), record.numbers(player="Bob")) == ({"names": {}}, [1])
    assert people.full_names(GetFullNames(tournament=1)) == {"names": {"Ann": "Ann Lee", "Bob": "Bob Ray"}}
    record.store(accounts=[Account(name="Bob", token_hash="reissued")])
    assert record.history.ratings(ListRatings()) == before


def back_up(record):
    ensure_admin_token(record.folder)
    backups.back_up(Settings(data_dir=record.folder, record={"url": record.url}), stream := io.BytesIO())
    return io.BytesIO(stream.getvalue())


def test_a_backup_from_before_a_removal_brings_back_neither_the_player_nor_its_profile(sqlite):
    enter(sqlite)
    saved = back_up(sqlite)
    accounts = [Account(name="Ann"), Account(name="Cy", token_hash="new")]
    sqlite.store(accounts=accounts, profiles=[ProfileChange(name="Ann"), change("Cy", Profile(full_name="Cy Orr"))])
    sqlite.engine.dispose()
    backups.restore(Settings(data_dir=sqlite.folder), saved, overwrite=True)
    listed = People("", sqlite.folder).accounts(ListAccounts())["accounts"]
    assert [(each["full_name"], each["removed"]) for each in listed] == [("", True), ("", False), ("Cy Orr", False)]
