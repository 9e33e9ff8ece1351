"""Whose fault it is when a version cannot be built."""

import pytest

from gamehall_clients.programs.launchers import launcher
from gamehall_clients.runner.fairness import kernel, spent
from gamehall_clients.runner.fairness.suspects import CannotRun
from gamehall_clients.runner.fairness.unfair import Unfair
from gamehall_proto.arena.jobs import BuildJob, Built, GameJob
from gamehall_proto.arena.spec import MAX_LOG_CHARACTERS


def built_by(command):
    return {"bot.toml": f"build = '''{command}'''\nrun = 'cat'"}


def test_version_is_built_once_in_a_folder_that_is_the_same_on_every_runner(parts):
    version = parts.version(built_by("pwd"))
    assert [parts.build(version) for _ in range(2)] == [Built(log="/program\n")] * 2
    assert parts.fetches == 1


def test_failed_build_gives_the_start_and_the_end_of_its_output(parts):
    built = parts.build(parts.version(built_by("seq 100000; exit 3")))
    assert built.problem.startswith("could not be built: its build exited with status 3. Only one file was handed in")
    assert built.log.startswith("1\n") and built.log.endswith("100000\n") and len(built.log) <= MAX_LOG_CHARACTERS


def test_folder_without_a_program_is_explained_without_the_runners_paths(parts):
    problem = parts.build(parts.version({"notes.txt": "hello"})).problem
    assert "its folder has notes.txt" in problem and str(parts.folder) not in problem


def test_build_that_never_ends_fails(parts, monkeypatch):
    monkeypatch.setattr(launcher, "BUILD_S", 0.05)
    monkeypatch.setattr(spent, "_LEAST_S", 3600)
    assert parts.build(parts.version(built_by("sleep 60"))).problem == "was not built within 0.05 s"


@pytest.mark.parametrize(
    "files",
    [
        {"bot.toml": "run = 'nolang bot.no'"},
        {"bot.toml": "run = 'cd . && X=1 exec nolang bot.no'"},
        {"bot.toml": "run = './bot'", "bot": "#!/usr/bin/env nolang\n"},
        built_by("nolang bot.no"),
        built_by("true; nolang bot.no"),
        {"Makefile": "bot:\n\tnolang bot.no\n"},
    ],
)
def test_missing_toolchain_is_the_runners_lack(parts, files):
    with pytest.raises(CannotRun, match=r"^nolang is not installed$"):
        parts.build(parts.version(files))


@pytest.mark.parametrize("command", ["./compile", "compile.sh", "echo sh: 1: cat: not found; exit 127"])
def test_missing_file_of_its_own_is_the_programs_fault(parts, command):
    assert parts.build(parts.version({**built_by(command), "compile.sh": "true"})).problem


def test_accepted_version_that_fails_here_is_not_blamed(parts):
    version = parts.version(built_by("false"))
    with pytest.raises(CannotRun):
        parts.wait(parts.builds.program(parts.job(BuildJob, program=version), version).__aenter__())


def test_files_that_do_not_match_their_digest_are_not_built(parts):
    version = parts.version(built_by("true")).model_copy(update={"digest": "0" * 64})
    with pytest.raises(Unfair, match="not those that were submitted"):
        parts.build(version)


def test_build_that_fails_while_the_machine_is_out_of_memory_is_given_back(parts, monkeypatch):
    monkeypatch.setattr(kernel, "kills_for_memory", iter(range(9)).__next__)
    with pytest.raises(Unfair, match="out of memory"):
        parts.build(parts.version(built_by("false")))


@pytest.mark.parametrize(("match", "is_told"), [(1, True), (0, False)])
def test_only_a_match_is_told_the_first_error_of_a_build_that_fails_here(parts, match, is_told):
    version = parts.version({"bot.toml": 'run = "./bot"\nbuild = "echo error: oops; echo more; false"'})
    job = parts.job(GameJob, match=match, seats=[])
    with pytest.raises(CannotRun, match="could not be built") as refusal:
        parts.wait(parts.builds.program(job, version).__aenter__())
    assert ("it printed: error: oops" in str(refusal.value)) == is_told
