import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from gamehall.cli import main
from gamehall.starters.game_name import MAX_CHARACTERS
from gamehall_proto.names import random_player
from tests.support.halls import gamehall


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def new_game(*arguments, status=0):
    result = CliRunner().invoke(main, ["new-game", *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def python(*arguments, **options):
    run = subprocess.run([sys.executable, "-m", *arguments], capture_output=True, text=True, **options)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def paths_here():
    return {str(path) for path in Path().rglob("*")}


def test_the_wheel_of_a_new_game_passes_the_check_with_its_board_and_its_secrets(tmp_path, monkeypatch):
    new_game("lucky-dice")
    python("hatchling", "build", "--target=wheel", cwd="lucky-dice")
    [wheel] = Path("lucky-dice/dist").iterdir()
    python("zipfile", "--extract", wheel, "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert gamehall("check-game", "lucky-dice", "--games", 1).stdout.splitlines() == [
        "lucky-dice conforms",
        "Looked for leaks to a spectator or seats 0, 1, 2, 3, 4, 5, and found none.",
    ]


def test_a_new_game_with_the_longest_name_passes_its_own_tests_and_ruff(monkeypatch):
    name = "x" * MAX_CHARACTERS
    new_game(name)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    assert "2 passed" in python("pytest", cwd=name)
    python("ruff", "check", name)
    python("ruff", "format", "--check", name)
    assert random_player(name) == f"{name}-random"


@pytest.mark.parametrize(
    ("flags", "project"), [([], "./lucky-dice"), (["--folder=my games/dice"], "./my games/dice"), (["--folder=."], ".")]
)
def test_it_tells_pip_a_path_and_never_a_name_to_look_up(flags, project):
    _, install, check, *_ = new_game("lucky-dice", *flags).splitlines()
    assert shlex.split(install) == [sys.executable, "-m", "pip", "install", "--editable", project]
    assert shlex.split(check) == ["gamehall", "check-game", "lucky_dice"]
    assert Path(project, "src/lucky_dice/rules.py").is_file()


def test_the_name_of_the_template_is_left_in_no_file():
    new_game("lucky")
    texts = [f"{path} {path.read_text()}" for path in Path().rglob("*") if path.is_file()]
    assert [text for text in texts if "my_game" in text or "my-game" in text] == []


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("chess", "the game chess is installed already"),
        ("openspiel", "a family of games"),
        ("class", "a keyword of Python"),
        ("turtle", "turtle in Python's standard library"),
        ("pydantic-core", "the installed module pydantic_core"),
        ("google", "the installed module google"),
        ("house", "a setting of that name"),
        ("my.game", "try my_game"),
        ("My Game", "try my_game"),
        ("my--game", "try my_game"),
        ("21", "starts with a letter"),
        ("", "starts with a letter"),
        ("dés", "only a to z"),
        ("../dice", "give a path with --folder"),
        ("x" * (MAX_CHARACTERS + 1), "at most 25 characters"),
    ],
)
def test_a_bad_name_is_refused_with_its_cause_and_nothing_is_written(name, cause):
    assert cause in new_game(name, status=1)
    assert paths_here() == set()


def test_an_empty_folder_on_the_import_path_is_not_taken_for_a_module(tmp_path, monkeypatch):
    Path("lucky").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    assert "Wrote the game lucky" in new_game("lucky")


def test_a_folder_with_a_file_of_the_user_s_is_left_as_it_is():
    Path("lucky").mkdir()
    Path("lucky/notes").touch()
    assert "already has notes, so nothing was written" in new_game("lucky", status=1)
    assert paths_here() == {"lucky", "lucky/notes"}
