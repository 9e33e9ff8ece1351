"""From a roster to a grade sheet, against a real hall."""

import codecs
import csv
import io
import json
import socket
from contextlib import closing
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from xlsxwriter import Workbook

from gamehall.cli import main
from gamehall_clients import ClientError
from gamehall_clients.organiser.tokens import read_tokens
from gamehall_clients.sdk.api import Api, TokenRefused
from tests.support.commands import Player, accepts, run
from tests.support.rosters import CANVAS

XLSX_PARTS = ("worksheets/sheet1", "sharedStrings")


@pytest.fixture(scope="module")
def hall(module_halls):
    return module_halls.serve()


@pytest.fixture(scope="module")
def tokens(hall):
    """Tournament 1 is finished: alee has beaten zray."""
    (roster := hall.folder / "canvas.csv").write_text(CANVAS.replace("AI 1 and AI 2", "=1+1"), "utf-8")
    run(hall, "players", "import", roster, "--tokens", file := hall.folder / "tokens.csv")
    assert run(hall, "tournament", "create", "--game=tictactoe", "alee", "zray") == "1\n"
    issued = {name: row["token"] for name, row in read_tokens(file).items()}
    with closing(Player(hall, "alee", issued["alee"])), closing(Player(hall, "zray", issued["zray"])) as loser:
        run(hall, "tournament", "start", 1)
        loser.next(event="start")
        loser.send("resign")
        loser.next(event="tournament")
    run(hall, "tournament", "create", "--game=chess", "--size=2")  # It answers when all before it is stored.
    return issued


def said(hall, *arguments):
    """What the organiser's command prints on standard error."""
    folder = hall.folder / "gamehall-data"
    return run_without_token(*arguments, f"--port={hall.port('web')}", f"--data-dir={folder}").stderr


def run_without_token(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def rows_of(sheet):
    assert sheet.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(sheet[1:])))


def test_the_file_of_tokens_says_whose_each_is_and_is_marked_as_utf_8(hall, tokens):
    content = (hall.folder / "tokens.csv").read_bytes()
    assert content.startswith(codecs.BOM_UTF8 + b"name,token,full_name,")
    assert f"zray,{tokens['zray']},Zoë Ray,".encode() in content


def test_the_grade_sheet_has_the_results_and_the_rosters_columns(hall, tokens):
    ann, zoe = rows_of(sheet := run(hall, "tournament", "export", 1))
    results = {"rank": "1", "name": "alee", "points": "1", "played": "1", "tournament_status": "finished"}
    assert (results | {"full_name": "Ann Lee", "SIS User ID": "00123", "Search (101)": "7.50"}).items() < ann.items()
    assert (zoe["full_name"], zoe["Section"]) == ("Zoë Ray", "'=1+1")
    assert run_without_token("tournament", "export", 1, "--data-dir", hall.folder / "gamehall-data").stdout == sheet
    assert "alee (Ann Lee)" in run(hall, "tournament", "show", 1)


def test_a_terminal_that_lacks_a_letter_of_a_name_still_gets_the_table(hall, tokens):
    flags = [f"--port={hall.port('web')}", f"--data-dir={hall.folder / 'gamehall-data'}"]
    assert "Zo? Ray" in CliRunner(charset="cp1251").invoke(main, ["players", "list", *flags]).stdout


def test_a_workbook_has_numbers_for_results_and_text_for_all_else(hall, tokens, tmp_path):
    run(hall, "tournament", "export", 1, "--output", file := tmp_path / "grades.xlsx")
    with ZipFile(file) as book:
        sheet, texts = (ElementTree.fromstring(book.read(f"xl/{part}.xml")) for part in XLSX_PARTS)
    assert {"00123", "=1+1", "Zoë Ray"} < set(texts.itertext())
    assert [(cell.get("t"), *cell.itertext()) for cell in sheet.iterfind(".//{*}c[@r='C2']")] == [(None, "1")]
    assert (sheet.findall(".//{*}f"), file.stat().st_mode & 0o777) == ([], 0o600)


def test_an_export_keeps_the_marks_that_were_added_to_an_earlier_one(hall, tokens, tmp_path):
    (file := tmp_path / "a.csv").touch()
    run(hall, "tournament", "export", 1, "--output", file)
    assert rows_of(file.read_text("utf-8"))[0]["name"] == "alee"
    file.write_bytes(marked := file.read_bytes().replace(b"\r\n", b",A+\r\n"))
    assert "it exists; delete it" in run(hall, "tournament", "export", 1, "--output", file, status=1)
    assert file.read_bytes() == marked


def test_an_export_replaces_no_other_file_and_writes_no_other_format(hall, tokens, tmp_path):
    Workbook(tmp_path / "marks.xlsx").close()
    (tmp_path / "cut.xlsx").write_bytes(b"PK\x03\x04")
    for file in (hall.folder / "tokens.csv", hall.folder / "canvas.csv", *tmp_path.iterdir()):
        before = file.read_bytes()
        assert "it exists; delete it" in run(hall, "tournament", "export", 1, "--output", file, status=1)
        assert file.read_bytes() == before
    assert ".xlsx for Excel" in run(hall, "tournament", "export", 1, "--output", tmp_path / "g.xls", status=1)


def test_an_export_that_reaches_no_hall_points_to_the_data_folder():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = CliRunner().invoke(main, ["tournament", "export", "1", f"--port={closed.getsockname()[1]}"])
    assert "give its --data-dir" in result.stderr


def test_an_import_names_the_first_and_the_last_person_and_a_second_account(hall, tokens, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("login,name\nlee2,ann lee\nfay,Fay Orr\n")
    first, again = (said(hall, "players", "import", roster, "--tokens", tmp_path / "tokens.csv") for _ in range(2))
    assert "The first is lee2 (ann lee), and the last is fay (Fay Orr)." in first
    assert "lee2 (ann lee) is a new account, but alee has that full name too" in first
    assert (first.count("new account"), again.count("new account")) == (1, 0)
    run(hall, "players", "reissue", "fay", "--tokens", file := tmp_path / "other.csv")
    assert read_tokens(file)["fay"]["full_name"] == "Fay Orr"
    assert "players list" in run(hall, "players", "remove", "Fay Orr", "--tokens", file, status=1)


def test_a_tournament_with_a_roster_is_private_whatever_the_import_said(hall, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("login,name\ngus,Gus Orr\nhal,Hal Poe\n")
    run(hall, "players", "import", roster, "--public-names", "--tokens", tmp_path / "tokens.csv")
    for entrants in (["--roster", roster], ["gus", "hal"]):
        number = int(run(hall, "tournament", "create", "--game=go", *entrants))
        assert Api("127.0.0.1", hall.port("web")).get(f"/api/tournaments/{number}/public-names") == {"names": {}}
        run(hall, "tournament", "cancel", number)


def test_the_public_gets_no_full_name_and_no_column(hall, tokens):
    port = f"--port={hall.port('web')}"
    commands = ["show", 1], ["export", 1], ["export", 1, "--format=json"]
    seen = "".join(run_without_token("tournament", *command, port).stdout for command in commands)
    assert [text for text in ("alee", "Ann", "00123", "Section") if text in seen + hall.log] == ["alee"]
    api = Api("127.0.0.1", hall.port("web"))
    for path in ("/api/accounts", "/api/tournaments/1/profiles", "/api/tournaments/1/full-names"):
        with pytest.raises(TokenRefused):
            api.get(path)
    for path, body in (
        ("rosters/read", {"text": "a"}),
        ("profiles", {"profiles": {}}),
        ("players/remove", {"name": "a"}),
    ):
        with pytest.raises(TokenRefused):
            api.post(f"/api/{path}", body)


def test_full_names_are_public_only_in_the_tournament_for_which_the_organiser_says_so(hall, tokens):
    number = int(run(hall, "tournament", "create", "--game=go", "--public-names", "alee", "zray"))
    export = run_without_token("tournament", "export", number, f"--port={hall.port('web')}")
    assert [(row["full_name"], row["tournament_status"]) for row in rows_of(export.stdout)] == [
        ("Ann Lee", "unfinished (open)"),
        ("Zoë Ray", "unfinished (open)"),
    ]
    assert "00123" not in export.stdout and "not final results" in export.stderr
    assert "Without the admin token" in export.stderr
    assert Api("127.0.0.1", hall.port("web")).get("/api/tournaments/1/public-names") == {"names": {}}
    run(hall, "tournament", "cancel", number)


def test_no_token_reaches_the_sheet_of_a_tournament_whose_roster_is_the_file_of_tokens(hall, tokens):
    number = int(run(hall, "tournament", "create", "--game=go", "--roster", hall.folder / "tokens.csv"))
    [ann, _] = rows_of(sheet := run(hall, "tournament", "export", number))
    assert (ann["full_name"], ann["sis user id"]) == ("Ann Lee", "00123")
    assert "token" not in sheet and tokens["alee"] not in sheet
    run(hall, "tournament", "cancel", number)


def test_a_removed_player_is_listed_as_such_and_stays_out_when_the_roster_is_imported_again(hall, tmp_path):
    def listed():
        accounts = json.loads(run(hall, "players", "list", "--format=json"))
        return {each["name"]: (each["full_name"], each["removed"]) for each in accounts if each["name"] in ("cy", "di")}

    (roster := tmp_path / "roster.csv").write_text("username,name\ncy,Cy [red]Orr\ndi,Di Poe\n")
    run(hall, "players", "import", roster, "--tokens", file := tmp_path / "tokens.csv")
    before = read_tokens(file)
    assert run(hall, "players", "remove", "di", "--tokens", file) == "di is removed\n"
    assert "not registered" in run(hall, "players", "remove", "nobody", "--tokens", file, status=1)
    assert run(hall, "players", "import", roster, "--tokens", file).startswith("1 of 2")
    assert read_tokens(file) == {"cy": before["cy"]}
    assert [accepts(hall, row) for row in before.values()] == [True, False]
    assert listed() == {"cy": ("Cy [red]Orr", False), "di": ("", True)}
    assert "Cy [red]Orr" in run(hall, "players", "list")


def test_a_profile_is_taken_only_for_an_entrant_or_a_registered_name(hall, tokens):
    api = Api("127.0.0.1", hall.port("web"), (hall.folder / "gamehall-data/admin-token").read_text().strip())
    for path, cause in (("/api/profiles", "not registered"), ("/api/tournaments/1/profiles", "not in tournament 1")):
        with pytest.raises(ClientError, match=cause):
            api.post(path, {"profiles": {"eve": {"full_name": "Eve"}}})
