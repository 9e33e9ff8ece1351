"""`gamehall ratings`."""

import json
from functools import partial

import click
from rich.table import Column, Table

from gamehall.console import output_console
from gamehall.options.records import Ask, takes_record
from gamehall_clients.sdk.paging import items
from gamehall_proto.escapes import fully_escaped
from gamehall_proto.queries.record import ListRatings


@click.command(context_settings={"show_default": True})
@click.argument("kind", metavar="[GAME]", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@takes_record
def command(ask: Ask, kind: str | None, as_json: bool) -> None:
    """Show the ratings of registered players, for one game or for each.

    Skill is an estimate, with its uncertainty. The rating is the skill less three times that uncertainty.
    """
    rows = list(items(partial(ask, ListRatings, kind=kind), "ratings"))
    if as_json:
        click.echo("".join(f"{json.dumps(row)}\n" for row in rows), nl=False)
    elif not rows:
        click.echo(f"Nobody has played a rated game{f' of {kind}' if kind else ''}.")
    else:
        rank, *figures = (Column(header, justify="right") for header in ("Rank", "Rating", "Skill", "Games"))
        table = Table("Game", rank, Column("Player", overflow="fold"), *figures)
        for row in rows:
            numbers = f"{row['rating']:z.1f}", f"{row['mu']:.1f} +/- {row['sigma']:.1f}", f"{row['games']:,}"
            table.add_row(row["kind"], str(row["rank"]), fully_escaped(row["name"]), *numbers)
        output_console(markup=False, highlight=False, emoji=False).print(table)
