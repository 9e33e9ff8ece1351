"""A match in the record: its pages, its games and its programs."""

from base64 import b64decode

import pytest

from gamehall_matchmaker.record import backup, database, match_history, match_pages
from gamehall_matchmaker.record.match_history import MatchHistory
from gamehall_matchmaker.record.profiles import People
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import MatchRules, Unrated
from gamehall_proto.match.tally import Meeting, Tally
from gamehall_proto.queries.matches import ExportPairs, ReadMatchProgram
from gamehall_proto.queries.record import ListStoredGames
from gamehall_proto.record_pb2 import MatchProgramPart, Page, ProfileChange
from gamehall_proto.tournament import Bout, Entrant, Head, Match
from tests.support.journals import result
from tests.support.matches import match_spec
from tests.support.stored_games import outside, run

DIGEST = "a" * 64


def head_page(pairs, status="running"):
    spec = match_spec({"Ann": "first", "Bob": "last"}, "chess", games=1000, title="Ann v Bob")
    tally = Tally(meetings=[Meeting(players=(0, 1), wins=pairs, losses=pairs, pentanomial=(0, 0, pairs, 0, 0))])
    entrants = [Entrant(name="Ann", slot=0), Entrant(name="Bob", slot=1)]
    head = Head(id=1, spec=spec, seed=1, status=status, entrants=entrants, tally=tally, round=pairs, rounds=500)
    return Page(tournament=1, json=head.model_dump_json())


def game(number, round_, **terms):
    players = ("Ann", "Bob") if number % 2 else ("Bob", "Ann")
    terms |= {"tournament": 1, "round": round_, "board": 1, "match": MatchRules(), "unrated": Unrated.MATCH}
    return result(number, players=players, **terms)


def store_match(record, pairs):
    pages, rounds = [head_page(pairs)], range(1, pairs + 1)
    for round_ in rounds:
        bouts = [Bout(entrants=(leg, 1 - leg), game=2 * round_ - 1 + leg, points=(0, 1)) for leg in (0, 1)]
        pair = Match(round=round_, board=1, slots=(0, 1), bouts=bouts)
        pages.append(Page(tournament=1, round=round_, board=1, json=pair.model_dump_json()))
    games = [game(2 * round_ - 1 + leg, round_) for round_ in rounds for leg in (0, 1)]
    record.store(*games, pages=pages, max_guest_games=1)


def test_a_long_match_is_exported_in_pages_and_only_its_latest_pairs_are_loaded(record, monkeypatch):
    monkeypatch.setattr(match_history, "PAIRS_PER_PAGE", 2)
    monkeypatch.setattr(match_pages, "LATEST_PAIRS", 2)
    store_match(record, pairs := 5)
    history, text, first, pages = MatchHistory(record.url, record.folder), "", 0, 0
    while (page := history.export(ExportPairs(tournament=1, first=first)))["text"]:
        text, first, pages = text + page["text"], page["next"], pages + 1
    assert page["next"] == pairs and pages > 1
    checked = outside("pgn-extract", "-s", text=text)
    rounds = [line for line in checked.stdout.splitlines() if line.startswith("[Round")]
    assert rounds == [f'[Round "{1 + number // 2}"]' for number in range(2 * pairs)] and not checked.stderr
    assert text.count('[Event "Ann v Bob"]') == 2 * pairs
    loaded = sorted(page.round for page in Writer(record.engine, 1).load().pages)
    assert loaded == [0, 4, 5]


def test_a_game_that_was_played_in_vain_does_not_count(sqlite):
    def in_vain():
        return {each["game"] for each in sqlite.history.games(ListStoredGames())["games"] if each["ruling"]}

    store_match(sqlite, 1)
    sqlite.store(game(11, round_=1), game(13, round_=2))
    assert in_vain() == {11}
    sqlite.store(pages=[head_page(1, "finished")])
    assert in_vain() == {11, 13}


def test_a_game_with_a_deal_is_sealed_until_its_pair_is_counted_or_the_match_is_over(sqlite):
    def sealed():
        return {each["game"] for each in sqlite.history.games(ListStoredGames())["games"] if each["sealed"]}

    store_match(sqlite, 1)
    sqlite.store(game(11, round_=1, deal=1), game(13, round_=2, deal=2), pages=[head_page(1, "paused")])
    assert sealed() == {13}
    sqlite.store(pages=[head_page(1, "finished")])
    assert not sealed()


def test_a_matchs_games_and_names_are_not_those_of_a_like_named_player(sqlite):
    store_match(sqlite, 1)
    sqlite.store(result(5), profiles=[ProfileChange(name="Ann", json='{"full_name": "Ann Lee"}')])
    assert (sqlite.numbers(player="ann"), sqlite.numbers(player="ann", tournament=1)) == ([5], [2, 1])
    assert People(sqlite.url, sqlite.folder).of_entrants(1) == {}


def test_a_stopped_halls_match_has_a_grade_sheet_of_all_its_games(sqlite):
    store_match(sqlite, 1)
    sqlite.store(pages=[head_page(300)])
    assert "1,Ann,300,300,0,300" in run(sqlite, "tournament", "export", 1).stdout


def test_a_program_survives_a_backup_and_goes_with_its_match(record, tmp_path):
    def read(part, url=record.url, folder=record.folder):
        answer = MatchHistory(url, folder).program(ReadMatchProgram(tournament=1, digest=DIGEST, part=part))
        return b64decode(answer["data"]), answer["more"]

    for sent in ([b"a", b"b", b"c"], [b"\0", b"\xff"]):
        parts = [MatchProgramPart(tournament=1, digest=DIGEST, part=part, data=data) for part, data in enumerate(sent)]
        record.store(match_programs=parts)
    (copy := tmp_path / "copy").mkdir()
    with backup.snapshot(database.url_of(record.url, record.folder)) as (revision, rows):
        backup.replace_record(database.url_of("", copy), revision, rows)
    assert [read(part, "", copy) for part in (0, 1)] == [(b"\0", 1), (b"\xff", None)]
    record.store(match_programs=[MatchProgramPart(tournament=1)])
    with pytest.raises(HallError, match="its match is over"):
        read(0)
