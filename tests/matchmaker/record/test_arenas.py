"""What the record keeps of arenas, and what it tells whom."""

from base64 import b64decode
from itertools import product
from random import Random

import pytest
import sqlalchemy as sa

from gamehall_matchmaker.record import arena_logs, arena_writer, statements
from gamehall_matchmaker.record.arena_history import ArenaHistory
from gamehall_matchmaker.record.profiles import People
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.arena.spec import KEPT_LOGS, MAX_CHECKS
from gamehall_proto.errors import HallError
from gamehall_proto.journal import LEAVE, MOVE, WAITED, parting
from gamehall_proto.queries.arenas import GetFullArenaNames, GetOwnRun, ListArenaGames, ReadArenaFile
from gamehall_proto.queries.record import ExportGame, ListRatings, ReplayGame
from gamehall_proto.record_pb2 import ArenaFile, ArenaPage, RunnerToken
from tests.support.arena_rows import arena_game, arena_pages
from tests.support.arenas import SimulatedArena
from tests.support.journals import Journal, program_run, result
from tests.support.table_games import picks  # noqa: F401


def reader_of(record):
    return ArenaHistory(record.url, record.folder)


def refusal(ask, *arguments, **more):
    with pytest.raises(HallError) as caught:
        ask(*arguments, **more)
    return caught.value.code


def test_what_is_stored_twice_is_loaded_once(record, monkeypatch):
    monkeypatch.setattr(statements, "ROWS_PER_STATEMENT", 2)
    monkeypatch.setattr(arena_writer, "RESULTS_PART_BYTES", 25)
    pages = [*arena_pages(2), *arena_pages(1), ArenaPage(arena=1, kind="version", number=1, json="{}")]
    games = [arena_game(number, arena=1 + number % 2) for number in range(1, 20)]
    tokens = [RunnerToken(name="Lab", token_hash="a"), RunnerToken(name="old", token_hash="b"), RunnerToken(name="OLD")]
    for some in (games[:3], games[:3], [*games, arena_game(19), arena_game(30, purpose="trial")], games):
        record.store(arena_pages=pages, arena_games=some, runner_tokens=tokens)
    memory = Writer(record.engine, 1).load()
    assert list(memory.arena_pages) == sorted(pages, key=lambda page: (page.arena, page.kind, page.number))
    assert memory.arena_results == {n: b"".join(game.result for game in games if game.arena == n) for n in (1, 2)}
    assert (list(memory.runner_tokens), memory.last_game) == (tokens[:1], 30)


def test_a_file_is_read_in_parts_until_it_is_replaced_or_erased(record):
    reader, place = reader_of(record), {"arena": 1, "version": 7, "kind": "source"}

    def read(part, **other):
        answer = reader.file(ReadArenaFile(**place | other, part=part))
        return b64decode(answer["data"]), answer["more"]

    log = ArenaFile(**place | {"kind": "build_log"}, parts=[b""])
    record.store(arena_files=[ArenaFile(**place, parts=[b"\0a", b"b"]), log])
    assert [read(0), read(1)] == [(b"\0a", 1), (b"b", None)]
    assert {refusal(read, 2), refusal(read, 0, arena=2**52), refusal(read, 0, version=2**52)} == {"not_found"}
    record.store(arena_files=[ArenaFile(**place, parts=[b"c"])])
    assert read(0) == (b"c", None)
    record.store(arena_files=[ArenaFile(**place)])
    assert (refusal(read, 0), read(0, kind="build_log")) == ("not_found", (b"", None))


def test_an_entrants_games_are_listed_under_every_mix_of_filters(record):
    random, reader = Random(0), reader_of(record)
    drawn = {
        game: (random.choice([1, 2]), random.choice(["trial", "ladder", "final"]), random.choice(["Ann", "Bob"]))
        for game in range(1, 41)
    }
    games = [arena_game(n, purpose=why, failed=[who], Ann=version, Bob=1) for n, (version, why, who) in drawn.items()]
    others = [arena_game(50, arena=2), arena_game(51, Ann=0, Bob=1)]
    record.store(arena_pages=arena_pages(), arena_games=games + others)
    for version, purpose, failed in product([None, 2], [None, "ladder"], [False, True]):
        request = ListArenaGames(arena=1, name="ANN", version=version, purpose=purpose, failed=failed, limit=7)
        listed = (page := reader.games(request))["games"]
        while page["more"]:
            listed += (page := reader.games(request.model_copy(update={"cursor": page["more"]})))["games"]
        assert [game["game"] for game in listed] == [
            game
            for game, (its_version, why, who) in reversed(drawn.items())
            if version in (None, its_version) and purpose in (None, why) and (who == "Ann" or not failed)
        ]
    assert refusal(reader.games, ListArenaGames(arena=2**52, name="Ann")) == "not_found"
    assert refusal(reader.games, ListArenaGames(arena=1, name="a\0")) == "bad_name"


def test_a_run_is_read_only_through_the_askers_own_seat_in_that_arenas_game(record):
    reader = reader_of(record)
    record.store(
        arena_pages=arena_pages(Ref="reference", Cy="person") + arena_pages(2),
        arena_games=[arena_game(1, Ref=1, Ann=3), arena_game(2, arena=2), arena_game(3, Ann=0, Bob=1)],
        runs=[program_run(game, name, f"{name}'s log") for game in (1, 2, 3, 4) for name in ("Ann", "Ref", "Cy")],
    )

    def run(game, name, **who):
        return reader.run(GetOwnRun(arena=1, game=game, name=name), **who)

    own = run(1, "ANN")
    assert (own["game"]["game"], own["seat"], own["run"]["log"], own["log_is_pruned"]) == (1, 1, "Ann's log", False)
    assert {refusal(run, *other) for other in [(2, "Ann"), (3, "Ann"), (4, "Ann"), (1, "Cy"), (1, "X")]} == {
        "not_found"
    }
    assert refusal(run, 1, "ref") == "forbidden"
    assert run(1, "ref", is_organiser=True)["run"]["log"] == "Ref's log"
    assert run(3, "Bob")["run"] is None


def test_logs_are_kept_of_the_latest_games_the_latest_failures_and_finals(record):
    failures, last = range(2, MAX_CHECKS + 4), MAX_CHECKS + KEPT_LOGS + 5
    record.store(arena_pages=arena_pages())
    for numbers in (range(1, 100), range(100, last + 1), range(1, 100)):
        games = [arena_game(n, 1, "ladder" if n > 1 else "final", ["Ann"] if n in failures else []) for n in numbers]
        record.store(arena_games=games, runs=[program_run(n, name, "text") for n in numbers for name in ("Ann", "Bob")])
    reader, latest = reader_of(record), last - KEPT_LOGS + 1
    for name, kept in {"Ann": {1, 4, failures[-1], latest, last}, "Bob": {1, latest, last}}.items():
        for game in (1, 3, 4, failures[-1], latest - 1, latest, last):
            own = reader.run(GetOwnRun(arena=1, game=game, name=name))
            assert (own["run"]["log"], own["log_is_pruned"]) == (("text", False) if game in kept else ("", True))
            assert own["run"]["cpu_ms"] == 1250


def test_a_program_that_does_not_start_costs_no_check_its_log(sqlite, monkeypatch):
    monkeypatch.setattr(arena_logs, "KEPT_LOGS", 1)
    games = [arena_game(n, failed=["Ann"], has_replay=n == 1) for n in range(1, MAX_CHECKS + 3)]
    sqlite.store(arena_pages=arena_pages(), arena_games=games, runs=[program_run(1, "Ann", "text")])
    assert reader_of(sqlite).run(GetOwnRun(arena=1, game=1, name="Ann"))["run"]["log"] == "text"


def test_a_pruned_log_gives_its_space_back(sqlite, monkeypatch):
    monkeypatch.setattr(arena_logs, "KEPT_LOGS", 10)
    for start in range(1, 200, 10):
        numbers = range(start, start + 10)
        runs = [program_run(number, "Ann", "x" * 3000) for number in numbers]
        sqlite.store(arena_games=map(arena_game, numbers), runs=runs)
    with sqlite.engine.begin() as connection:
        assert connection.exec_driver_sql("PRAGMA page_count").scalar() < 150  # Unpruned, each log takes a page.


def test_an_arenas_game_is_never_pruned_nor_rated_and_shows_no_log(sqlite):
    runs = [program_run(1, "Ann", "secret", fault="last logged: secret")]
    games = result(1, arena=1, rated=True), result(2)
    sqlite.store(*games, arena_pages=arena_pages(), arena_games=[arena_game(1)], runs=runs, max_guest_games=0)
    history = sqlite.history
    replay = history.replay(ReplayGame(game=1))
    assert (replay["arena"], replay["winners"], replay["ruling"], replay["rated"]) == (1, [1], None, False)
    assert (sqlite.numbers(arena=1), history.ratings(ListRatings())["ratings"]) == ([1], [])
    pgn, json = (history.export(ExportGame(game=1, format=format))["text"] for format in ("pgn", "json"))
    assert '[Event "Autumn ladder"]' in pgn
    assert replay["runs"] and "secret" not in f"{replay}{pgn}{json}"


@pytest.mark.parametrize("kind", ["chess", "go", "corral"])
def test_a_game_that_no_runner_has_confirmed_does_not_count_and_blames_nobody(sqlite, kind):
    sqlite.store(result(1, kind, [], last=(LEAVE, 0, parting("disconnected", "")), arena=1))
    replay = sqlite.history.replay(ReplayGame(game=1))
    assert (replay["ruling"]["counts"], replay["winners"], replay["forfeits"]) == (False, [], [])
    exports = [sqlite.history.export(ExportGame(game=1, format=format))["text"] for format in replay["formats"]]
    assert all("has not confirmed" in text and "disconnected" not in text for text in [repr(replay), *exports])
    sqlite.store(arena_games=[arena_game(1)])
    replay = sqlite.history.replay(ReplayGame(game=1))
    assert (replay["ruling"], replay["reason"], replay["length"]) == (None, "disconnected", 1)


def test_an_arenas_games_but_for_its_finals_are_listed_only_on_request(record):
    games = result(1), result(2, arena=1), result(3, arena=1, tournament=4), result(4, arena=2)
    record.store(*games, arena_games=[arena_game(2), arena_game(3), arena_game(4, arena=2)])
    for more in ({}, {"player": "ann"}, {"kind": "chess", "reason": "checkmate"}, {"since": "1970-01-01"}):
        lists = [record.numbers(**more, **which) for which in ({}, {"arena": 1}, {"tournament": 4}, {"arena": 2**52})]
        assert lists == [[3, 1], [2], [3], []]
    assert refusal(record.numbers, arena=1, tournament=4) == "bad_request"


@pytest.mark.parametrize("filters", [{}, {"kind": "chess"}, {"reason": "quit"}, {"kind": "go", "reason": "quit"}])
@pytest.mark.parametrize("arena", [None, 1])
def test_no_list_walks_through_the_games_of_another_arena(sqlite, filters, arena):
    sqlite.store(result(1))
    searches = []

    def note(connection, _cursor, statement, values, *_):
        if statement.startswith("SELECT games.position"):
            searches.extend(row[-1] for row in connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", values))

    sa.event.listen(sa.Engine, "before_cursor_execute", note)
    try:
        sqlite.numbers(arena=arena, **filters)
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", note)
    [search] = searches
    assert "COVERING INDEX" in search and "(arena=?" in search


@pytest.mark.parametrize("where", [{"arena": 1}, {"tournament": 4}])
def test_a_game_is_found_by_its_reason_only_once_it_is_confirmed(record, where):
    def found():
        reasons = ("disconnected", "unconfirmed")
        return [record.numbers(reason=each, player=name, **where) for each in reasons for name in (None, "ann")]

    record.store(result(1, moves=[], last=(LEAVE, 0, parting("disconnected", "")), **{"arena": 1} | where))
    assert found() == [[], [], [1], [1]]
    assert record.history.replay(ReplayGame(game=1))["forfeits"] == []
    record.store(arena_games=[arena_game(1)])
    assert found() == [[1], [1], [], []]


@pytest.mark.usefixtures("picks")
@pytest.mark.parametrize("deed", [(LEAVE, parting("disconnected", "")), (WAITED, b""), (MOVE, b"1")])
def test_an_unconfirmed_game_at_a_table_is_shown_up_to_its_first_forfeit(sqlite, deed):
    table = Journal("picks", 4, terms={"arena": 1, "stand_ins": True}, move_timeout_s=1)
    table.add(deed[0], table.game.to_act[0], deed[1], elapsed_ms=60_000)
    while not table.game.outcome:
        table.move(seat := table.game.to_act[0], table.game.legal_actions(seat)[0])
    assert table.play.gone
    sqlite.store(table.result())
    assert [step["type"] for step in sqlite.history.replay(ReplayGame(game=1))["steps"]] == ["start"]


def test_the_reader_understands_what_a_matchmaker_stores(sqlite):
    arena = SimulatedArena(reference_marks=["ref"], title="Autumn")
    assert arena.organise("arena.set_profiles", profiles={"ANN": {"full_name": "Ann Lee"}}) == {"stored": 1}
    for name, code in {"ref": "bad_request", "cy": "not_found"}.items():
        assert refusal(arena.organise, "arena.set_profiles", profiles={"bob": {"full_name": "B"}, name: {}}) == code
    game, marks_game = (arena.hand_in(name, "first").trial_game for name in ("ann", "ref"))
    arena.settle()
    stored, reader = arena.world.database, reader_of(sqlite)
    rows = {field: getattr(stored, field).values() for field in ("arena_pages", "arena_games", "runs")}
    sqlite.store(*stored.results.values(), profiles=stored.profiles, **rows)

    assert People("", sqlite.folder).full_names(GetFullArenaNames(arena=1)) == {"names": {"ann": "Ann Lee"}}
    assert [each["game"] for each in reader.games(ListArenaGames(arena=1, name="ann", purpose="trial"))["games"]] == [
        game
    ]
    assert reader.run(GetOwnRun(arena=1, name="ann", game=game))["run"]["log"] == "the log of ann"
    assert refusal(reader.run, GetOwnRun(arena=1, name="ref", game=marks_game)) == "forbidden"
    replay = sqlite.history.replay(ReplayGame(game=game))
    assert (replay["arena"], replay["ruling"]) == (1, None)
