"""What the manual points to exists: files, headings, commands, flags and settings."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import click
import pytest

from gamehall.cli import main
from gamehall.options.settings import installed_games
from gamehall_bus.config.loading import setting_fields
from tests.support.halls import ROOT

README = ROOT / "README.md"
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [README, ROOT / "CHANGELOG.md", *MANUAL, *sorted(ROOT.glob("examples/*/README.md"))]
CHART_SCHEMA = ROOT / "deploy" / "helm" / "gamehall" / "values.schema.json"

BLOCK = re.compile(r"^```.*?^```$|(?<=\n\n)(?: {4}[^\n]*\n)+", re.DOTALL | re.MULTILINE)
SPAN = re.compile(r"`([^`]+)`")
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")
COMMAND = re.compile(r"(?:(?<![\w/=\[])(?<!--install )(?:\.venv/bin/)?gamehall |\./(?=clnt|srvr))([^|&;>#\n]+)")
FLAG = re.compile(r"(?<![\w-])--?[a-z][a-z\d-]*")

FLAGS_OF_OTHER_PROGRAMS = {"--build-arg", "--force-reinstall", "--scale", "--user"}
MISSPELT_ON_PURPOSE = {"corral.sise"}
FILE_SUFFIXES = (".config", ".crt", ".h", ".js", ".proto", ".py", ".sqlite")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page: Path) -> str:
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def spans(page: Path) -> list[str]:
    return [span.replace("\n", " ") for span in SPAN.findall(prose(page))]


def code(page: Path) -> str:
    return "\n".join([*BLOCK.findall(page.read_text(encoding="utf-8")), *spans(page)])


def links(page: Path) -> list[tuple[Path, str]]:
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in LINK.findall(prose(page))]


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def subcommands(command: click.Command) -> dict[str, click.Command]:
    if not isinstance(command, click.Group):
        return {}
    context = click.Context(command)
    return {name: command.get_command(context, name) for name in command.list_commands(context)}


def flags(command: click.Command) -> set[str]:
    parameters = command.get_params(click.Context(command, **command.context_settings))
    return {flag for parameter in parameters for flag in [*parameter.opts, *parameter.secondary_opts]}


def flags_below(command: click.Command) -> set[str]:
    return flags(command).union(*map(flags_below, subcommands(command).values()))


def unknown_words(arguments: str) -> Iterator[str]:
    command, words = main, arguments.partition(" -- ")[0].split()
    while words and not words[0].startswith("-") and (choices := subcommands(command)):
        name = words.pop(0)
        if name not in choices:
            yield name
            return
        command = choices[name]
    yield from set(FLAG.findall(" ".join(words))) - flags(command)


@each_page
def test_every_link_leads_to_a_file_and_to_one_of_its_headings(page):
    broken = [
        (file, anchor) for file, anchor in links(page) if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page_of_the_manual():
    assert set(MANUAL) - {file for file, _ in links(README)} == set()


@each_page
def test_every_command_shown_exists_and_takes_the_flags_that_it_is_given(page):
    assert [(line, word) for line in COMMAND.findall(code(page)) for word in unknown_words(line)] == []


@each_page
def test_every_flag_named_by_itself_belongs_to_some_command(page):
    named = {flag[0] for span in spans(page) if (flag := FLAG.match(span))}
    assert named - flags_below(main) - FLAGS_OF_OTHER_PROGRAMS == set()


@each_page
def test_every_setting_named_exists(page):
    settings = set(setting_fields(installed_games()))
    sections = "|".join({key.partition(".")[0] for key in settings if "." in key})
    named = re.findall(rf"(?:^|--set )((?:{sections})\.\w+)", code(page), re.MULTILINE)
    chart = json.loads(CHART_SCHEMA.read_text())["properties"]
    settings |= {f"{section}.{name}" for section, schema in chart.items() for name in schema.get("properties", ())}
    assert {key for key in named if not key.endswith(FILE_SUFFIXES)} - settings - MISSPELT_ON_PURPOSE == set()
