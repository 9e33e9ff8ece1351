import pytest

from tests.support.halls import GAMEHALL, PATIENCE_S, gamehall, wait_until


@pytest.fixture
def supervised(halls):
    def start(hang_s):
        port = halls.base_port()
        settings = f"--set=bus.matchmaker=127.0.0.1:{port}", f"--set=bus.hang_s={hang_s}"
        command = [*GAMEHALL, "supervise", "matchmaker", *settings]
        hall = halls.start(command, port, wait=False, env={"GAMEHALL_HEALTH_FILE": "health"})
        wait_until((hall.folder / "health").exists, "the matchmaker to run")
        return hall

    return start


def test_a_role_that_hangs_is_killed_and_its_supervisor_fails(supervised):
    hall = supervised(hang_s=3)
    [matchmaker] = (each for each in hall.processes("matchmaker") if each.pid != hall.supervisor.pid)
    matchmaker.suspend()
    assert hall.supervisor.wait(PATIENCE_S) == 1
    assert "has hung" in hall.log


def test_a_supervised_matchmaker_has_its_folder_to_itself_and_stops_cleanly(supervised):
    hall = supervised(hang_s=PATIENCE_S)
    assert "is using" in gamehall("matchmaker", cwd=hall.folder).stderr
    assert hall.stop() == 0
    assert hall.processes() == []
