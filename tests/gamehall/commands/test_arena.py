"""The organiser's commands for arenas and runners, at a real hall."""

import csv
import io
import json
import subprocess
import zipfile

import pytest
from click.testing import CliRunner

from gamehall.cli import main
from gamehall.commands import arena_create
from gamehall_clients.organiser.tokens import read_tokens
from gamehall_clients.sdk.api import Api
from tests.support.commands import accepts, run
from tests.support.halls import GAMEHALL, require_program, wait_until

CREATE = ("arena", "create", "--game", "tictactoe")
BOT = """\
import json, sys
for line in sys.stdin:
    if (turn := json.loads(line)).get("legal"):
        print(json.dumps(turn["legal"][%d]), flush=True)
"""


@pytest.fixture(scope="module")
def hall(module_halls):
    hall = module_halls.serve({"house.max_games": 4, "runners.local": False})
    api = Api("127.0.0.1", hall.port("web"))
    wait_until(lambda: len(api.get("/api/hall")["games"]["tictactoe"]["house"]) == 2, "the house players")
    return hall


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(arena_create, "RUNNER_PATIENCE_S", 0)
    monkeypatch.setattr("gamehall.commands.arena.POLL_S", 0.05)
    monkeypatch.setattr("gamehall.commands.tournament.POLL_S", 0.05)
    (tmp_path / "roster.csv").write_text("Username;Full name;ID\nann;Ann Ames;007\n../bob;Bob Brom;=1+1\ncat;;\n")
    (tmp_path / "first.py").write_text(BOT % 0)
    (tmp_path / "last.py").write_text(BOT % -1)
    return tmp_path


def said(hall, *arguments):
    """Both outputs of a command that succeeds."""
    token = (hall.folder / "gamehall-data/admin-token").read_text()
    result = CliRunner().invoke(main, [*arguments, f"--port={hall.port('web')}"], env={"HALL_ADMIN_TOKEN": token})
    assert result.exit_code == 0, result.output
    return result.stdout, result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--option", "size=4"], 1, "tictactoe.size"),
        (["--deadline", "2020-01-01"], 2, "has passed"),
        (["--memory", "1"], 2, "--memory: "),
        (["--mark", "perfect"], 1, "are tictactoe-perfect, tictactoe-random"),
        (["--mark", "zoe=first.py"], 1, "both an entrant and a reference program"),
        (["--mark", "a=first.py", "--mark", "A=last.py"], 1, "two marks are called A"),
        (["--rules", "missing.txt"], 1, "cannot read missing.txt"),
        (["--tokens", "missing/tokens.csv"], 1, "cannot write missing/tokens.csv"),
        (["tictactoe-random"], 1, "is a house player"),
        (["roster.csv"], 2, "write --roster roster.csv"),
    ],
)
def test_bad_input_leaves_no_arena_no_account_and_no_file(hall, folder, arguments, status, cause):
    def state():
        return run(hall, "arena", "list"), run(hall, "players", "list"), set(folder.iterdir())

    before = state()
    assert cause in run(hall, *CREATE, "zoe", *arguments, status=status)
    assert state() == before


def test_an_arena_is_created_changed_and_closed(hall, folder, monkeypatch):
    (folder / "rules.txt").write_text("Be nice.\r\nNo copying.\r\n", encoding="utf-16")
    terms = "--rules", "rules.txt", "--deadline", "2199-03-14 17:00 UTC", "--clock", "5", "--memory", "99"
    number, notes = said(hall, *CREATE, "dan", "--invitation", "--mark", "tictactoe-perfect", *terms)
    link = run(hall, "arena", "invitation", number := number.strip())
    assert link in notes and f"/arenas/{number}/join#" in link
    assert all(each in notes for each in ("tokens.csv", "2199-03-1", "no runner has come", "cannot reach this hall"))
    monkeypatch.setenv("HALL_SITE", "hall.example.org")
    assert run(hall, "arena", "invitation", number).startswith(f"https://hall.example.org/arenas/{number}/join#")
    monkeypatch.delenv("HALL_SITE")
    assert run(hall, "arena", "invitation", number, "--new") not in ("", link)
    assert run(hall, "arena", "invitation", number, "--end") == ""
    assert run(hall, "arena", "admit", number, "dan", "eve").endswith(": eve\n")
    assert [accepts(hall, row) for row in read_tokens(folder / "tokens.csv").values()] == [True, True]
    run(hall, "arena", "withdraw", number, "eve")
    run(hall, "arena", "change", number, "--title", "[bold]Club")
    run(hall, "arena", "extension", number, "dan", "2199-04-15")
    run(hall, "arena", "pause", number)
    assert "extension is still open for dan" in said(hall, "arena", "close", number)[1]
    assert "([bold]Club): tictactoe, closed, paused" in run(hall, "arena", "show", number)
    assert "2199-04-15 23:59:59" in run(hall, "arena", "show", number, "--name", "dan")
    assert "is not final: an extension" in said(hall, "arena", "export", number)[1]
    assert "not final while an extension is open:\n  dan may submit until" in run(hall, "arena", "show", number)
    assert "is taken away" in run(hall, "arena", "extension", number, "dan", "--undo")
    assert "not final" not in run(hall, "arena", "show", number)
    assert "the grades will change" in run(hall, "arena", "change", number, "--deadline", "2199-05-01")
    report = json.loads(run(hall, "arena", "show", number, "--json"))
    spec = report["spec"]
    assert (spec["rules"], spec["options"]["clock_s"], spec["limits"]["memory_mb"]) == ("Be nice.\nNo copying.", 5, 99)
    assert [row["name"] for row in report["ladder"]] == ["tictactoe-perfect", "dan"]


def test_a_person_with_a_generated_name_is_entered_once_and_found_by_full_name(hall, folder):
    def roster(ann):
        rows = f"Full name,Email,ID\n{ann}\nBo Wu,bo@example.org,2\nBo Wu,wu@example.org,3\n"
        (folder / "class.csv").write_text(rows)
        return "--roster", "class.csv"

    number = run(hall, *CREATE, *roster("Ann Lee,ann@example.org,1")).strip()
    before = {name: row["token"] for name, row in read_tokens(folder / "tokens.csv").items()}
    ann = next(iter(before))
    assert f"{ann}, and keeps" in said(hall, "arena", "admit", number, *roster("Ann Ray,ann@example.org,1"))[1]
    assert f"same ID as {ann}" in run(hall, "arena", "admit", number, *roster("Ann Fox,,1"), status=1)
    assert {name: row["token"] for name, row in read_tokens(folder / "tokens.csv").items()} == before
    assert len(run(hall, "arena", "export", number).splitlines()) == 1 + 3

    api = Api("127.0.0.1", hall.port("web"), (hall.folder / "gamehall-data/admin-token").read_text().strip())
    text = "Full name,Email,ID\nAnn Ray,ray@example.org,1"
    assert api.post("/api/rosters/read", {"text": text, "arena": int(number)})["people"][0]["name"] == ann
    assert f"{ann} (Ann Ray)" in run(hall, "arena", "show", number, "--name", "ann ray")
    assert "2 entrants are called Bo Wu" in run(hall, "arena", "withdraw", number, "Bo Wu", status=1)
    assert "has the full name Ann Lee" in run(hall, "arena", "withdraw", number, "Ann Lee", status=1)
    assert "did you mean Ann Ray?" in run(hall, "arena", "withdraw", number, "Ann Ráy", status=1)
    assert f"{ann} is withdrawn" in run(hall, "arena", "withdraw", number, "Ray, Ann")
    _, file = roster("Ann Orr,ann@example.org,1")
    assert f"as {ann} in tokens.csv" in said(hall, "players", "import", file)[1]


def test_a_runners_token_is_written_once_and_can_be_revoked(hall, folder):
    run(hall, "runners", "add", "spare", "--output", "token")
    assert (folder / "token").stat().st_mode & 0o777 == 0o600
    assert "already a token" in run(hall, "runners", "add", "spare", "--output", "other", status=1)
    assert "it exists" in run(hall, "runners", "add", "third", "--output", "token", status=1)
    assert not (folder / "other").exists() and "spare" in run(hall, "runners", "list")
    run(hall, "runners", "revoke", "spare")
    assert not {"spare", "third"} & set(run(hall, "runners", "list").split())


@pytest.fixture
def runner(hall, folder):
    require_program("bwrap")
    (folder / "token").write_text(run(hall, "runners", "add", "lab"))
    flags = f"--port={hall.port('web')}", "--token-file=token", f"--work-dir={folder / 'work'}"
    with subprocess.Popen([*GAMEHALL, "runner", *flags], stdin=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: "runner-" in run(hall, "runners", "list"), "the runner")
            yield
        finally:
            process.terminate()
    run(hall, "runners", "revoke", "lab")


@pytest.mark.usefixtures("runner")
def test_a_season_ends_in_a_final_a_grade_sheet_and_the_sources(hall, folder):
    terms = "--mark", "base=first.py", "--games", 2, "--games-per-mark", 2
    number = run(hall, *CREATE, "--roster", "roster.csv", *terms).strip()
    tokens = read_tokens(folder / "tokens.csv")
    (folder / "crash.py").write_text("raise SystemExit('no idea')")
    # Both stand before the arena closes. One that stood alone then would play all its closing games against the mark.
    for name, *what in (("ann", "first.py"), ("../bob", "last.py"), ("ann", "crash.py", "--no-wait")):
        run(hall, "submit", *what, "--arena", number, "--name", name, "--token", tokens[name]["token"])
    assert "still open" in run(hall, "tournament", "create", "--from-arena", number, status=1)
    assert "--size cannot go with" in run(hall, "tournament", "create", "--from-arena", number, "--size", 4, status=2)
    run(hall, "arena", "close", number)
    assert json.loads(run(hall, "arena", "show", number, "--follow", "--json").splitlines()[-1])["is_settled"]
    assert "Version 2: the program " in run(hall, "arena", "show", number, "--name", "ann")
    final, notes = said(hall, "tournament", "create", "--from-arena", number, "--top", "16")
    assert f":{hall.port('web')}/tournaments/{(final := final.strip())}\n" in notes
    assert "ann (Ann Ames)" in run(hall, "tournament", "show", final, "--follow")

    sheet = run(hall, "arena", "export", number).removeprefix("\ufeff")
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(sheet))}
    wanted = "ID", "version", "last_version", "games_against_base", "ladder_status"
    assert {name: [row[column] for column in wanted] for name, row in rows.items()} == {
        "ann": ["007", "1", "2", "2", "final"],
        "../bob": ["'=1+1", "1", "1", "2", "final"],
        "cat": ["", "", "", "0", "final"],
    }
    assert sorted(row[f"place_in_final_{final}"] for row in rows.values()) == ["", "1", "2"]
    run(hall, "arena", "export", number, "--sources", "all", "--output", "grades.xlsx")
    assert zipfile.is_zipfile("grades.xlsx")
    assert {str(file.parent.relative_to(folder)): file.read_text() for file in folder.glob("all/*/*/*")} == {
        "all/ann/last": "raise SystemExit('no idea')",
        "all/ann/standing": BOT % 0,
        "all/_._bob/last": BOT % -1,
    }
    assert "ann/standing,ann,Ann Ames,1" in (folder / "all/index.csv").read_text()
    assert "it exists" in run(hall, "arena", "export", number, "--sources", "all", "--output", "new.csv", status=1)
    assert not (folder / "new.csv").exists()
    assert "No version stands" in run(hall, "arena", "disqualify", number, "ann", 1)
    assert "Version 1 stands" in run(hall, "arena", "disqualify", number, "ann", 1, "--undo")


@pytest.mark.usefixtures("runner")
def test_a_lone_file_that_does_not_build_is_told_of_the_whole_folder(hall, folder):
    require_program("cc")
    number = run(hall, *CREATE, "fay").strip()
    (folder / "bot.c").write_text('#include "json.h"\nint main(void) { return 0; }\n')
    who = "--name", "fay", "--token", read_tokens(folder / "tokens.csv")["fay"]["token"]
    assert "hand in the whole folder" in run(hall, "submit", "bot.c", "--arena", number, *who, status=1)
