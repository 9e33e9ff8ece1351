import stat
from random import Random

import pytest

from gamehall_matchmaker.runners import tokens
from gamehall_matchmaker.runners.local_token import LocalToken, LocalTokenFile
from gamehall_proto.errors import HallError
from gamehall_proto.record_pb2 import ArenaPage, Memory
from gamehall_proto.tokens import hash_token
from tests.matchmaker.runners.work import HandRunner, Source
from tests.support.organiser import restart_matchmaker
from tests.system.simulation.world import ADMIN_TOKEN, RUNNER_TOKEN, World


@pytest.fixture
def world():
    return World.hall()


def add(world, name, token):
    return world.organise("runners.add", name=name, hash=hash_token(token))


def is_accepted(world, token):
    try:
        world.ask(token, "runner.work", runner="probe", slots=0)
    except HallError as error:
        assert error.code == "bad_token"
        return False
    return True


def test_a_token_lasts_until_it_is_revoked_and_repeating_either_changes_nothing(world):
    assert add(world, "Lab", "secret") == add(world, "Lab", "secret")
    restart_matchmaker(world)
    HandRunner(world, token="secret", slots=3)
    assert world.organise("runners")["tokens"] == [
        {"name": "local", "runners": []},
        {"name": "Lab", "runners": [{"runner": "by-hand", "slots": 3, "jobs": 0}]},
    ]
    for _ in range(2):
        world.organise("runners.revoke", name="lab")
    assert not is_accepted(world, "secret")
    restart_matchmaker(world)
    assert not is_accepted(world, "secret")


def test_revoking_takes_back_the_jobs_of_that_tokens_runners_alone(world):
    add(world, "lab", "secret")
    source = Source(world, repeats=False)
    source.build()
    source.build()
    revoked, other = HandRunner(world, token="secret"), HandRunner(world)
    assert other.report(revoked.job["id"], kind="built") == [{"counted": False}]
    world.organise("runners.revoke", name="lab")
    assert (len(source.undone), revoked.answers[-1].code, len(other.progress)) == (1, "bad_token", 1)


def test_tokens_are_refused_with_the_cause(world, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_TOKENS", 1)
    add(world, "lab", "secret")
    for name, token, cause in [
        ("LAB", "other", "already a token called"),
        ("Local", "other", "the hall's own runners"),
        ("two words", "other", "no spaces"),
        ("home", "secret", "already has the name lab"),
        ("home", "other", "at most 1 tokens"),
    ]:
        with pytest.raises(HallError, match=cause):
            add(world, name, token)
    with pytest.raises(HallError, match="no runner's token is called home"):
        world.organise("runners.revoke", name="home")


def test_neither_the_admin_token_nor_none_is_a_runners_even_before_there_is_a_local_one(world):
    world.local_token.token = ""
    assert not is_accepted(world, "") and not is_accepted(world, ADMIN_TOKEN)


def test_a_token_that_cannot_be_checked_yet_is_not_called_bad(world):
    add(world, "lab", "secret")
    world.database.is_up = False
    restart_matchmaker(world)
    assert HandRunner(world, token="secret").answers[0].code == "unavailable"


def test_revoking_the_local_token_makes_a_new_one(world):
    world.organise("runners.revoke", name="local")
    assert not is_accepted(world, RUNNER_TOKEN) and is_accepted(world, world.local_token.token)


@pytest.mark.parametrize("has_arena", [False, True])
def test_a_hall_has_a_local_token_once_its_record_has_an_arena(world, has_arena):
    restored = tokens.RunnerTokens(world.matchmaker.node.write_queue, LocalToken(), Random(0))
    restored.load(Memory(arena_pages=[ArenaPage(arena=1)] * has_arena))
    assert restored.has_local == has_arena


def test_the_local_tokens_file_is_private_outlasts_a_restart_and_comes_back_when_deleted(tmp_path):
    world, path = World(), tmp_path / "new" / "runner-token"
    world.local_token = LocalTokenFile(path)
    world.start_matchmaker()
    world.run(1)
    assert not path.exists()
    world.matchmaker.node.runners.ensure_local_token()
    token = path.read_text().strip()
    assert (stat.S_IMODE(path.stat().st_mode), LocalTokenFile(path).token) == (0o600, token)
    path.unlink()
    world.run(6)
    assert path.read_text().strip() == token


def test_a_file_with_no_token_gets_one_and_one_that_cannot_be_written_keeps_the_old(tmp_path):
    (path := tmp_path / "runner-token").write_text("short\n")
    (local := LocalTokenFile(path)).keep(Random(0))
    assert len(token := path.read_text().strip()) == 32
    path.unlink()
    path.mkdir()
    local.keep(Random(0))
    with pytest.raises(HallError, match="cannot write"):
        local.replace(Random(1))
    assert local.token == token
