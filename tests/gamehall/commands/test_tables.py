"""`gamehall tables` against a real hall."""

from contextlib import closing, contextmanager

import pytest

from tests.support.commands import Player, run
from tests.support.halls import wait_until


@pytest.fixture(scope="module")
def hall(module_halls):
    return module_halls.serve({"house.max_games": 5})


@contextmanager
def seated(hall, name, **options):
    """A player, and the number of its table."""
    with closing(Player(hall, name)) as player:
        player.send("seek", game="battle", options=options)
        yield player, player.next(event="wait")["table"]


@pytest.fixture(autouse=True)
def no_tables(hall):
    wait_until(lambda: run(hall, "tables", "list") == "No table is filling.\n")


def test_the_only_table_starts_without_being_named_and_the_house_fills_it(hall):
    assert "no table is filling" in run(hall, "tables", "start", status=1)
    with seated(hall, "ann") as (ann, table):
        assert run(hall, "tables", "start", "--house", 2).startswith(f"Table {table} ")
        assert [name.partition("-")[0] for name in ann.next(event="start")["players"]] == ["ann", "battle", "battle"]


def test_each_player_of_a_table_is_listed_on_a_line_with_its_slot(hall):
    with seated(hall, "dee"), seated(hall, "eve"):
        first, second = (line.split() for line in run(hall, "tables", "list").splitlines()[1:])
        assert (first[2:4], second) == (["0", "dee"], ["1", "eve"])


def test_one_of_several_tables_must_be_named(hall):
    with seated(hall, "[red]bob") as (_, first), seated(hall, "cy", hidden=True) as (cy, second):
        assert [line.split() for line in run(hall, "tables", "list").splitlines()[1:]] == [
            [str(first), "battle", "0", "[red]bob", "-"],
            [str(second), "battle", "0", "cy", "-", "hidden=true"],
        ]
        assert "2 tables are filling" in run(hall, "tables", "start", status=1)
        assert "not the hall's admin token" in run(hall, "tables", "start", second, token="guess", status=1)
        said = run(hall, "tables", "start", second)
        assert said == f"Table {second} has started as game {cy.next(event='start')['game']}\n"
        assert f"no table {second} is filling" in run(hall, "tables", "start", second, status=1)
