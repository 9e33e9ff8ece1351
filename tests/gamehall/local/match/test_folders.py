import pytest

from gamehall.local.match.folders import MATCHES, claim_folder
from gamehall_clients import ClientError


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def claim(given=None, games=10, afresh=False):
    return claim_folder(given, ["../new", "old"], "0123456789abcdef", games, afresh=afresh)


def nonce(**terms):
    with claim(**terms) as (_, bookmark):
        return bookmark.nonce


def test_an_unfinished_match_goes_on_unless_it_is_to_start_afresh():
    with claim() as (_, bookmark):
        bookmark.save()
    assert nonce(games=4) == bookmark.nonce
    with claim(afresh=True) as (_, fresh):
        assert fresh.nonce != fresh.abandoned == bookmark.nonce


def test_a_damaged_bookmark_is_named_and_a_fresh_match_replaces_it():
    with claim() as (folder, _):
        (folder / "match-0123456789abcdef.json").write_text("{")
    with pytest.raises(ClientError, match="is damaged"):
        nonce()
    assert nonce(afresh=True)


@pytest.mark.parametrize(("undecided_at", "games", "goes_on"), [(None, 20, False), (10, 10, False), (10, 20, True)])
def test_a_finished_match_goes_on_only_if_it_was_undecided_and_gets_more_games(undecided_at, games, goes_on):
    with claim() as (_, bookmark):
        bookmark.note_end(undecided_at)
    assert (nonce(games=games) == bookmark.nonce) == goes_on


def test_the_same_match_twice_at_once_has_two_folders_unless_one_is_named():
    with claim() as (first, _), claim() as (second, _):
        assert (first, second) == (MATCHES / "_new-vs-old-01234567", MATCHES / "_new-vs-old-01234567-2")
        with pytest.raises(ClientError, match="already running"):
            nonce(given=first)


def test_a_match_that_never_began_leaves_no_folder():
    nonce()
    assert list(MATCHES.iterdir()) == []


def test_the_data_folder_of_another_hall_is_left_alone(tmp_path):
    (tmp_path / "record.sqlite").touch()
    with pytest.raises(ClientError, match="record of another hall"):
        nonce(given=tmp_path)
