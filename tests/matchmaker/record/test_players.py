"""What the record tells of one player, and the leaderboards."""

import pytest

from gamehall_matchmaker.record import player_results, rating_history
from gamehall_matchmaker.record.player_history import PlayerHistory
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Ending, Forfeit, MatchRules, Opening, Seat
from gamehall_proto.queries.record import GetPlayer, GetPlayerRatings, GetPlayerResults, ListPlayerGames, ListRatings
from gamehall_proto.record_pb2 import Account, Page, ProfileChange, Ruling
from gamehall_proto.tournament import Bout, Entrant, Head, Match, Spec
from tests.support.arena_rows import arena_pages
from tests.support.matches import match_spec

ACCOUNTS = [Account(name=name, token_hash="secret") for name in ("Ann", "Bob", "Cy")]


def game(number, names="Ann Bob", kind="cards", terms=None, **ending):
    """It is rated if all its names are in `ACCOUNTS` and it has no `terms`. Those that end in `-random` are house."""
    known = [each.name for each in ACCOUNTS]
    seats = [Seat(name=name, registered=name in known, house=name.endswith("-random")) for name in names.split()]
    terms = terms or {"rated": all(seat.registered for seat in seats)}
    opening = Opening(game=number, kind=kind, options="{}", seats=seats, **terms).SerializeToString()
    ending = Ending(**{"reason": "points", **ending}).SerializeToString()
    return Result(game=number, entries=[opening], ending=ending, ended_at=1000 + number)


def head_page(number, spec):
    entrants = [Entrant(name=name, slot=slot) for slot, name in enumerate(spec.roster)]
    head = Head(id=number, spec=spec, seed=1, secret="secret", status="running", entrants=entrants)
    return Page(tournament=number, json=head.model_dump_json())


def ask(record, request_type, name="ann", **arguments):
    history = PlayerHistory(record.url, record.folder)
    try:
        return history.handlers()[request_type](request_type(name=name, **arguments))
    finally:
        history._engine.dispose()


def scores(rows):
    return {(row.get("name"), row["kind"]): (row["won"], row["drawn"], row["lost"]) for row in rows}


def outcomes(record, name="ann", **filters):
    return {each["game"]: each["outcome"] for each in ask(record, ListPlayerGames, name, **filters)["games"]}


def test_results_go_by_places_and_each_row_leads_to_its_games(record):
    record.store(
        game(1, winners=[0]),
        game(2, "Bob Ann"),
        game(3, "Bob Ann", "go", winners=[0]),
        game(4, "Cy Ann Bob dan", winners=[0], places=[1, 2, 4, 2]),
        game(5, "Bob Cy", winners=[0]),
        accounts=ACCOUNTS,
    )
    results = ask(record, GetPlayerResults, "ANN")
    assert scores(results["totals"]) == {(None, "cards"): (1, 1, 1), (None, "go"): (0, 0, 1)}
    assert scores(results["opponents"]) == {
        ("Bob", "cards"): (2, 1, 0),
        ("Bob", "go"): (0, 0, 1),
        ("Cy", "cards"): (0, 0, 1),
        ("dan", "cards"): (0, 1, 0),
    }
    assert outcomes(record, opponent="BOB", kind="cards") == {4: "lost", 2: "drawn", 1: "won"}
    first = ask(record, ListPlayerGames, limit=3)
    assert [each["seat"] for each in first["games"]] == [1, 1, 1]
    assert outcomes(record, cursor=first["more"]) == {1: "won"}
    profile = ask(record, GetPlayer, "ANN")
    assert profile["kinds"] == [{"kind": "cards", "games": 3}, {"kind": "go", "games": 1}]
    assert (profile["first_played"], profile["last_played"]) == ("1970-01-01T00:16:41.000Z", "1970-01-01T00:16:44.000Z")
    assert profile["ratings"] == record.history.ratings(ListRatings(player="ann"))["ratings"] != []


def test_results_follow_rulings_and_leave_out_games_that_do_not_count(sqlite):
    lost_by_the_hall = {"winners": [0], "reason": "hall_fault", "forfeited": 1}
    sqlite.store(
        game(1, winners=[0]),
        game(2, winners=[0]),
        game(3, void=True),
        game(4, **lost_by_the_hall),
        game(5, **lost_by_the_hall),
        game(6, "Ann Bob Cy", winners=[0], earlier_forfeits=[Forfeit(seat=2, reason="hall_fault")]),
        game(7, terms={"arena": 1, "tournament": 1}, winners=[0]),  # Its runner has not confirmed it.
        rulings=[Ruling(game=1, counts=True, winners=[1]), Ruling(game=2), Ruling(game=5, counts=True)],
    )
    assert outcomes(sqlite) == {1: "lost", 2: None, 3: None, 4: None, 5: "drawn", 6: None, 7: None}
    assert scores(ask(sqlite, GetPlayerResults)["opponents"]) == {("Bob", "cards"): (0, 1, 1)}


def test_a_name_in_several_seats_counts_once_by_its_best_place(sqlite):
    sqlite.store(
        game(1, "go-random Ann go-random", winners=[2], places=[3, 2, 1]), game(2, "go-random go-random", winners=[0])
    )
    assert scores(ask(sqlite, GetPlayerResults)["opponents"]) == {("go-random", "cards"): (0, 0, 1)}
    assert outcomes(sqlite, "go-random") == {1: "won", 2: None}


@pytest.mark.parametrize(("limit", "value"), [("MAX_GAMES", 2), ("MAX_BYTES", 100), ("MAX_ROWS", 2)])
def test_a_long_history_is_counted_in_stretches_that_miss_no_game(sqlite, monkeypatch, limit, value):
    monkeypatch.setattr(player_results, limit, value)
    sqlite.store(*(game(number, f"Ann guest{number}", winners=[0]) for number in range(1, 6)))
    stretches = [ask(sqlite, GetPlayerResults)]
    while stretches[-1]["more"]:
        stretches.append(ask(sqlite, GetPlayerResults, cursor=stretches[-1]["more"]))
    assert [[row["name"][-1] for row in each["opponents"]] for each in stretches] == [["5", "4"], ["3", "2"], ["1"]]


def test_each_kind_of_name_is_told_apart_and_nothing_private_is_given(record):
    record.store(
        game(1, "Ann Cy", winners=[0]),
        game(2, "Straße go-random"),
        game(3, "BOB Straße", terms={"tournament": 1}),
        accounts=[*ACCOUNTS[:2], Account(name="Cy")],
        profiles=[ProfileChange(name="Ann", json='{"full_name": "secret"}')],
        pages=[head_page(1, Spec(game="cards", title="Cup", roster=["Bob", "Straße", "Late"]))],
        arena_pages=arena_pages(Par="reference"),
    )
    found = {name: ask(record, GetPlayer, name) for name in ("ann", "bob", "cy", "STRASSE", "go-random", "par", "%")}
    assert [(each["name"], each["status"]) for each in found.values()] == [
        ("Ann", "registered"),
        ("Bob", "registered"),
        ("Cy", "removed"),
        ("Straße", "guest"),
        ("go-random", "house"),
        ("Par", "mark"),
        ("%", "unknown"),
    ]
    assert "secret" not in str(found)
    assert found["ann"]["arenas"] == found["par"]["arenas"] == [{"id": 1, "title": "Autumn ladder", "game": "chess"}]
    assert [each["title"] for each in found["STRASSE"]["tournaments"]] == ["Cup"]
    assert found["cy"]["ratings"] == ask(record, GetPlayerRatings, "cy", kind="cards")["points"] == []
    assert [ask(record, GetPlayerResults, name)["as_guest"] for name in ("ann", "bob")] == [0, 1]
    assert ask(record, GetPlayer, "late", tournament=1)["name"] == "Late"
    assert outcomes(record, "strasse", tournament=1) == {3: "drawn"}
    with pytest.raises(HallError, match="no tournament 1099511627776"):
        ask(record, GetPlayer, tournament=2**40)


def test_a_matchs_engine_and_an_account_of_its_name_share_nothing(record):
    def of_match(number, round_):
        return game(number, terms={"tournament": 1, "round": round_, "board": 1, "match": MatchRules()}, winners=[0])

    pair = Match(round=1, board=1, slots=(0, 1), bouts=[Bout(game=2, points=(1, 0))])
    spec = Spec(**match_spec({"Ann": "first", "Bob": "last"}))
    pages = [head_page(1, spec), Page(tournament=1, round=1, board=1, json=pair.model_dump_json())]
    played_in_vain = of_match(3, 1)
    record.store(game(1, winners=[1]), of_match(2, 1), played_in_vain, pages=pages, accounts=ACCOUNTS[:1])
    assert outcomes(record, opponent="bob") == {1: "lost"}
    assert outcomes(record, opponent="bob", tournament=1) == {2: "won", 3: None}
    assert scores(ask(record, GetPlayerResults)["opponents"]) == {("Bob", "cards"): (0, 0, 1)}
    assert scores(ask(record, GetPlayerResults, tournament=1)["opponents"]) == {("Bob", "cards"): (1, 0, 0)}
    account, engine = ask(record, GetPlayer), ask(record, GetPlayer, tournament=1)
    assert (account["tournaments"], account["matches"], engine["ratings"], engine["status"]) == ([], [], [], "engine")
    assert [each["id"] for each in ask(record, GetPlayer, "bob")["matches"]] == [1]
    with pytest.raises(HallError, match="control character"):
        ask(record, GetPlayerResults, "1\nann")


def test_a_guest_is_told_once_games_have_been_pruned(sqlite):
    sqlite.store(game(1), game(2, "dan eve"), accounts=ACCOUNTS, max_guest_games=1)
    assert not ask(sqlite, GetPlayer, "dan")["pruned"]
    assert PlayerHistory("", sqlite.folder, keeps_guest_games=False).player(GetPlayer(name="dan"))["pruned"]
    sqlite.store(game(3, "dan eve"), max_guest_games=1)
    assert [ask(sqlite, GetPlayer, name)["pruned"] for name in ("dan", "ann")] == [True, False]


def test_the_history_has_the_rating_after_each_game_is_thinned_and_follows_rulings(record, monkeypatch):
    def history():
        return [(each["game"], each["rating"]) for each in ask(record, GetPlayerRatings, kind="cards")["points"]]

    def rating():
        return record.history.ratings(ListRatings(kind="cards", player="ann"))["ratings"][0]["rating"]

    expected = []
    for number in range(1, 9):
        others = game(100 + number, "Bob Cy"), game(200 + number, kind="go"), game(300 + number, "Ann guest")
        record.store(game(number, winners=[number % 3 // 2]), *others)
        expected.append((number, rating()))
    assert history() == expected
    with monkeypatch.context() as patch:
        patch.setattr(rating_history, "MAX_POINTS", 3)
        assert history() == [expected[games - 1] for games in (1, 2, 5, 8)]
    record.store(rulings=[Ruling(game=3), Ruling(game=7, counts=True, winners=[1])])
    ruled = history()
    assert ruled[:2] == expected[:2] and [number for number, _ in ruled] == [1, 2, 4, 5, 6, 7, 8]
    assert ruled[-1][1] == rating() < expected[-1][1]


def test_a_leaderboard_is_searched_and_cut_without_changing_any_rank(record):
    def shown(**filters):
        rows = record.history.ratings(ListRatings(**filters))["ratings"]
        return [(row["kind"], row["name"], row["rank"], row["position"], row["total"]) for row in rows]

    record.store(game(1, "Cy Bob Ann", winners=[0]), game(2, kind="go", winners=[1]), accounts=ACCOUNTS)
    assert shown(kind="cards") == [("cards", "Cy", 1, 1, 3), ("cards", "Ann", 2, 2, 3), ("cards", "Bob", 2, 3, 3)]
    assert shown(search="OB") == [("cards", "Bob", 2, 3, 3), ("go", "Bob", 1, 1, 2)]
    assert shown(top=1) == [("cards", "Cy", 1, 1, 3), ("go", "Bob", 1, 1, 2)]
    assert shown(search="%") == shown(search="_") == []
