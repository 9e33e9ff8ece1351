"""The operator's commands, on a real hall."""

import subprocess

import pytest
from click.testing import CliRunner

from gamehall.cli import main
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api, Unavailable
from gamehall_matchmaker.queries.admin_token import ensure_admin_token
from tests.support.halls import GAMEHALL, PATIENCE_S, play_corral


@pytest.fixture(scope="module")
def hall(module_halls):
    return module_halls.serve()


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)


def folder_of(hall):
    return f"--data-dir={hall.folder / 'gamehall-data'}"


def flags_of(hall):
    return folder_of(hall), f"--port={hall.port('web')}"


def shown_token(hall):
    return run("admin-token", "show", folder_of(hall)).stdout.strip()


def accepts(hall, token):
    try:
        return Api("127.0.0.1", hall.port("web"), token).post("/api/admin-token", {"token": token}) == {}
    except ClientError as error:
        assert "not the hall's admin token" in str(error)
        return False


def test_a_rotated_token_works_at_once_and_is_stored(hall):
    old = shown_token(hall)
    new = run("admin-token", "rotate", *flags_of(hall)).stdout.strip()
    assert shown_token(hall) == new
    assert (accepts(hall, old), accepts(hall, new)) == (False, True)
    assert new not in hall.log


@pytest.mark.parametrize(("lost", "status"), [(1, 0), (2, 1)])
def test_a_lost_answer_does_not_lock_the_operator_out(hall, monkeypatch, lost, status):
    post, answers = Api.post, []

    def lossy(*arguments):
        answers.append(post(*arguments))
        if len(answers) <= lost:
            raise Unavailable("no answer")
        return answers[-1]

    monkeypatch.setattr(Api, "post", lossy)
    rotation = run("admin-token", "rotate", *flags_of(hall))
    monkeypatch.undo()
    assert rotation.exit_code == status
    assert accepts(hall, rotation.stdout.strip())


def test_a_wrong_token_rotates_nothing(hall, monkeypatch):
    old = shown_token(hall)
    monkeypatch.setenv("HALL_ADMIN_TOKEN", "guess")
    assert "the token is unchanged" in run("admin-token", "rotate", *flags_of(hall)).stderr
    assert shown_token(hall) == old


def test_the_token_of_a_stopped_hall_is_rotated_in_its_folder(halls, tmp_path):
    old = ensure_admin_token(tmp_path)
    new = run("admin-token", "rotate", f"--data-dir={tmp_path}", f"--port={halls.base_port()}").stdout.strip()
    assert ensure_admin_token(tmp_path) == new != old


def test_a_drain_waits_through_a_matchmaker_restart_and_a_backup_then_has_the_last_game(hall, halls, tmp_path):
    with hall.connect("chess") as white, hall.connect("chess") as black:
        white.sendall(b"ann\n"), black.sendall(b"bob\n")
        assert white.recv(100)
        impatient = run("drain", "--timeout=0", *flags_of(hall))
        assert (impatient.exit_code, "--cancel" in impatient.stderr) == (1, True)
        command = [*GAMEHALL, "drain", f"--timeout={PATIENCE_S}", *flags_of(hall)]
        drain = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert "live games: 1" in drain.stdout.readline()
        hall.processes("matchmaker")[0].kill()
    assert "Drained" in drain.communicate()[0]

    assert run("backup", tmp_path / "hall.backup", folder_of(hall)).exit_code == 0
    assert run("drain", "--cancel", *flags_of(hall)).exit_code == 0
    assert play_corral(hall.port())

    assert run("restore", tmp_path / "hall.backup", f"--data-dir={tmp_path / 'data'}").exit_code == 0
    restored = halls.serve({"referees": 0, "data_dir": tmp_path / "data"})
    assert accepts(restored, shown_token(hall))
    [game] = Api("127.0.0.1", restored.port("web")).get("/api/games")["games"]
    assert game["kind"] == "chess"


def test_a_refused_token_from_a_data_folder_is_named_with_the_hall_that_refused_it(hall, tmp_path):
    (tmp_path / "admin-token").write_text("0" * 32)
    words = ["players", "list", f"--hall=127.0.0.1:{hall.port('web')}", f"--data-dir={tmp_path}"]
    refusal = CliRunner().invoke(main, words, env={"HALL_ADMIN_TOKEN": None}).stderr
    assert f"127.0.0.1 port {hall.port('web')} was sent {tmp_path / 'admin-token'}" in refusal
