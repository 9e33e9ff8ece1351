import stat

import pytest

from gamehall_bus.config.settings import Settings
from gamehall_bus.spool import ResultsLost, Spool, spooling
from gamehall_bus.unstored import UnstoredResults
from gamehall_proto.bus_pb2 import Result


@pytest.fixture
def settings(tmp_path):
    return Settings(data_dir=tmp_path / "data")


def leave(settings, role, *games):
    """Be a node that stops with these results. Returns those that it found on disk."""
    with spooling(role, unstored := UnstoredResults(), settings):
        found = list(unstored.by_game)
        unstored.by_game |= {game: Result(game=game).SerializeToString() for game in games}
    return found


def test_the_next_node_of_a_role_takes_up_its_results_and_a_file_goes_when_all_of_it_is_stored(settings):
    assert (leave(settings, "referee", 1, 2), leave(settings, "gateway", 3)) == ([], [])
    [file] = Spool(settings).files("referee")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file, file.parent)] == [0o600, 0o700]
    with spooling("referee", unstored := UnstoredResults(), settings):
        assert all(Result.FromString(result).ended_at for result in unstored.by_game.values())
        unstored.forget([1])
    assert Spool(settings).files("referee") == [file]
    with spooling("referee", unstored := UnstoredResults(), settings):
        unstored.forget([2, 1])
    assert (leave(settings, "referee"), leave(settings, "gateway")) == ([], [3])


def test_a_stop_that_cannot_write_its_results_says_how_many_are_lost(settings, caplog):
    settings.data_dir.write_text("not a folder")
    with pytest.raises(ResultsLost, match=r"2 results are lost.*cannot be written: Not a directory"):
        leave(settings, "referee", 7, 8)
    assert "not stored: games 7 8" in caplog.messages


def test_a_damaged_file_is_kept_aside_and_holds_up_no_other(settings):
    leave(settings, "referee", 1), leave(settings, "referee", 2)
    first, _ = Spool(settings).files()
    first.write_bytes(b"\xff")
    assert leave(settings, "referee") == [2]
    assert first.with_name(f"damaged-{first.name}").read_bytes() == b"\xff"
