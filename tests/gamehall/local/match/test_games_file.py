import os

import pytest

from gamehall.local.match.bookmark import open_bookmark
from gamehall.local.match.games_file import GamesFile, check_games_file
from gamehall_clients import ClientError


class Killed(BaseException):
    pass


def games(*pairs):
    return "".join(f"[Round {pair}]\n\n1. e4 *\n\n" for pair in pairs)


def catch_up(file, pairs, page=2):
    """As a new command would."""

    def export(first):
        end = min(first + page, pairs)
        return games(*range(first, end)), end

    with open_bookmark(file.parent / "data", "key", 100, afresh=False) as bookmark:
        GamesFile(file, bookmark, export).catch_up(pairs)


def killed_while_writing(file, pairs, monkeypatch, lost_bytes):
    def sync(descriptor):
        if os.path.sameopenfile(descriptor, watched.fileno()):
            os.truncate(file, file.stat().st_size - lost_bytes)
            raise Killed

    with file.open() as watched, monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(os, "fsync", sync)
        catch_up(file, pairs)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "games.pgn"


@pytest.mark.parametrize(("had", "gap"), [("1. d4 *", "\n\n"), ("1. d4 *\r\n", "\n"), ("1. d4 *\r\n\r\n", "")])
def test_games_follow_what_the_file_had_after_a_blank_line(file, had, gap):
    file.write_bytes(had.encode())
    catch_up(file, 3)
    catch_up(file, 5)
    assert file.read_bytes().decode() == had + gap + games(0, 1, 2, 3, 4)


@pytest.mark.parametrize("lost_bytes", [0, 1, 25, len(games(1, 2))])
def test_a_write_that_a_kill_cut_short_is_completed(file, monkeypatch, lost_bytes):
    catch_up(file, 1)
    killed_while_writing(file, 3, monkeypatch, lost_bytes)
    catch_up(file, 5, page=3)
    assert file.read_text() == games(0, 1, 2, 3, 4)


@pytest.mark.parametrize(("lost_bytes", "order"), [(0, [0, 1, 99, 2]), (len(games(1)), [0, 99, 1, 2])])
def test_what_another_match_appended_after_the_kill_is_kept(file, monkeypatch, lost_bytes, order):
    catch_up(file, 1)
    killed_while_writing(file, 2, monkeypatch, lost_bytes)
    file.write_text(file.read_text() + games(99))
    catch_up(file, 3)
    assert file.read_text() == games(*order)


def test_another_file_or_one_that_was_deleted_gets_the_earlier_games_too(file):
    catch_up(file, 2)
    file.unlink()
    for each in (file, file.with_name("other.pgn")):
        catch_up(each, 3)
        assert each.read_text() == games(0, 1, 2)


def test_a_file_that_cannot_take_games_is_refused(file):
    file.write_text("1. d4 *", encoding="utf-16")
    for path, cause in [(file, "UTF-16"), (file.parent, "not an ordinary file"), (file.parent / "no/a.pgn", "folder")]:
        with pytest.raises(ClientError, match=cause):
            check_games_file(path)
