import gzip
import stat

import pytest
import sqlalchemy as sa

from gamehall.local.reservations import lock_data_dir
from gamehall_bus.keys import read_secret
from gamehall_bus.spool import REFUSED
from gamehall_matchmaker.cluster.durable_state import DurableStateFile
from gamehall_matchmaker.record import backup, database, schema
from gamehall_matchmaker.record.failures import Unusable
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.record_pb2 import RunnerToken
from tests.support.journals import result, writing
from tests.support.places import Place


@pytest.fixture(params=["sqlite", "postgresql"])
def place(request, tmp_path):
    return Place(tmp_path / "place", request.getfixturevalue("postgres_url") if request.param != "sqlite" else "")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return Place(tmp_path_factory.mktemp("original")).play(*range(1, 120), 2**40)


@pytest.fixture(scope="module")
def saved(original):
    return original.run("backup", "-").stdout_bytes


def refusal(run):
    [line] = run.stderr.splitlines()
    assert run.exit_code == 1
    return line


def test_a_hall_comes_back_whole_in_either_database(original, saved, place, tmp_path):
    file, again = tmp_path / "hall.backup", Place(tmp_path / "again")
    assert place.run("restore", "-", input=saved).exit_code == 0
    assert place.run("backup", file).exit_code == again.run("restore", file).exit_code == 0
    assert again.contents() == place.contents() == original.contents()
    assert len(again.contents()[0]["profiles"]) == 2
    assert all(rows for table, rows in again.contents()[0].items() if table.startswith(("arena", "runner")))
    assert read_secret(again.folder / "secret") == read_secret(original.folder / "secret")
    assert DurableStateFile(again.folder).next_number() > DurableStateFile(original.folder).reserved > 0
    private = file, again.folder / "secret", again.folder / "admin-token"
    assert {stat.S_IMODE(path.stat().st_mode) for path in private} == {0o600}


def test_no_table_has_a_sequence_which_a_restore_would_leave_behind():
    assert all(table.autoincrement_column is None for table in schema.metadata.sorted_tables)


def test_a_backup_has_nothing_that_was_stored_after_it_began(place):
    place.play(1)
    with backup.snapshot(place.url) as (_, rows):
        before = list(rows)
    with backup.snapshot(place.url) as (_, rows):
        first = next(rows)
        place.play(2)
        assert [first, *rows] == before


def test_data_is_replaced_only_when_told_and_no_number_is_used_again(original, saved, place):
    before = place.play(500).play(501).contents()
    reserved = DurableStateFile(place.folder).reserved
    assert "--overwrite" in refusal(place.run("restore", "-", input=saved))
    assert "cut short" in refusal(place.run("restore", "-", "--overwrite", input=saved[:-4]))
    assert place.contents() == before
    assert place.run("restore", "-", "--overwrite", input=saved).exit_code == 0
    assert place.contents() == (original.contents()[0], before[1])
    assert DurableStateFile(place.folder).next_number() > reserved


def test_a_restore_over_a_hall_keeps_the_newer_token_of_each_name(place, tmp_path):
    later = Place(tmp_path / "later").play(1)
    later.issue(2000, Bob="reissued elsewhere")
    place.play(1).issue(5, Ann="reissued after the clock fell", Cat="new")
    assert place.run("restore", "-", "--overwrite", input=later.run("backup", "-").stdout_bytes).exit_code == 0
    assert place.tokens() == {"Ann": "reissued after the clock fell", "Bob": "reissued elsewhere", "Cat": "new"}


def test_a_restore_over_a_hall_does_not_bring_back_a_revoked_runners_token(saved, place):
    assert "Runners' tokens are the backup's" in place.run("restore", "-", input=saved).stdout
    tokens = [RunnerToken(name="lab"), RunnerToken(name="new", token_hash="new")]
    place.use(lambda engine: Writer(engine, 1).write(writing(runner_tokens=tokens), 5))
    restored = place.run("restore", "-", "--overwrite", input=saved)
    assert restored.exit_code == 0 and "Runners'" not in restored.stdout
    assert list(place.use(lambda engine: Writer(engine, 1).load()).runner_tokens) == tokens[1:]


def test_mutes_and_results_that_wait_are_backed_up_and_join_those_that_are_there(tmp_path):
    old, new = Place(tmp_path / "old").play(1), Place(tmp_path / "new").play(1)
    for place, game, name in ((old, 2, "ann"), (new, 3, "bob")):
        place.spool.write("gateway", writing(result(game)))
        DurableStateFile(place.folder).set_muted([name])
    old.spool.write(REFUSED, writing(result(4)))
    assert new.run("restore", "-", "--overwrite", input=old.run("backup", "-").stdout_bytes).exit_code == 0
    assert sorted(new.spooled(), key=str) == sorted([writing(result(2)), writing(result(3))], key=str)
    assert (new.spooled(REFUSED), DurableStateFile(new.folder).muted) == ([writing(result(4))], ["ann", "bob"])


def test_damaged_files_are_replaced(original, saved, tmp_path):
    for name in ("record.sqlite", "record.sqlite-wal", "ledger.json"):
        (tmp_path / name).write_text("rubbish" * 100)
    assert "Players' tokens are the backup's" in Place(tmp_path).run("restore", "-", "--overwrite", input=saved).stdout
    assert Place(tmp_path).contents() == original.contents()


def test_a_running_hall_is_not_restored(saved, tmp_path):
    with lock_data_dir(tmp_path):
        assert "stop it" in refusal(Place(tmp_path).run("restore", "-", "--overwrite", input=saved))


def test_a_database_that_is_in_use_or_has_others_tables_is_left_alone(saved, tmp_path, postgres_url):
    place = Place(tmp_path, postgres_url).play(1)
    with sa.create_engine(place.url, poolclass=sa.NullPool).connect() as connection:
        connection.exec_driver_sql("CREATE TABLE invoices (amount int)")
        connection.commit()
        with pytest.raises(Unusable, match="is using the database"):
            backup.replace_record(place.url, database.REVISION, [])
    assert "invoices" in refusal(place.run("restore", "-", "--overwrite", input=saved))


def edited(old, new):
    return lambda saved: gzip.compress(gzip.decompress(saved).replace(old, new, 1))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda saved: b"", "not a Gamehall backup"),
        (lambda saved: b"name\nann\n", "not a Gamehall backup"),
        (lambda saved: gzip.compress(b"{}"), "not a Gamehall backup"),
        (lambda saved: saved[: len(saved) // 2], "cut short"),
        (lambda saved: saved[:-8] + bytes(8), "damaged"),
        (edited(b'"end"\n', b""), "cut short"),
        (edited(b'"gamehall_backup":1', b'"gamehall_backup":2'), "later release"),
        (edited(b'"revision":', b'"revision":9'), "later release"),
    ],
)
def test_a_bad_file_is_one_line_and_leaves_nothing(saved, tmp_path, spoil, cause):
    assert cause in refusal(Place(tmp_path).run("restore", "-", input=spoil(saved)))
    assert {path.name for path in tmp_path.iterdir()} <= {"lock"}


def test_a_backup_replaces_only_an_earlier_one_and_only_if_it_succeeds(original, saved, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    (earlier := tmp_path / "hall.backup").write_bytes(saved)
    assert "not an earlier backup" in refusal(original.run("backup", notes))
    assert "not the data folder" in refusal(Place(tmp_path / "nowhere").run("backup", earlier))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == {notes: b"mine", earlier: saved}
    assert original.run("backup", earlier).exit_code == 0
