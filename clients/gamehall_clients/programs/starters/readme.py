"""A starter's README. What it says of the game comes from the game, so that it is right for a plug-in too."""

import inspect
import json
import shlex
from collections.abc import Mapping
from string import Template
from typing import Any, Final

from gamehall_clients.programs.starters.languages import Language
from gamehall_clients.programs.starters.sample import ForArena, Sample
from gamehall_clients.programs.stdio.turns import encode_turn
from gamehall_games.catalog import load_game
from gamehall_proto.escapes import shortened

_MAX_SHOWN_CHARACTERS: Final = 70
_SHORT_GAME: Final = {"battle": {"time_limit_s": 30}}
"""Random players would fight for the whole of the usual half hour."""
_MEANINGS: Final = {
    "view": "All that you may know of the position",
    "legal": "The actions that you may play, or `null` if the game does not list them",
    "seat": "Your place in `players`, from 0",
    "players": "The name in each seat",
    "time_ms": "Your time for this move, or `null` for no limit",
    "clocks_ms": "The time left to each seat, or `null` in a game without clocks or for a seat without one",
    "untimed": "Whether `time_ms` is only the hall's limit on a game that has none of its own",
    "options": "The game's options",
    "game": "The number of this game",
    "kind": "The name of the game",
    "real_time": "Whether the game runs on ticks, without waiting for you",
    "changes": "In real time, what each tick since your last turn has changed",
}
_IN_A_HALL: Final = """\
To play in somebody's hall, with their address and your name:

    gamehall bot . --game {} --hall ADDRESS --name NAME"""
_IN_AN_ARENA: Final = """\
To hand it in, drop this folder on the arena's page. Or give the site's address, your name and your token:

    gamehall submit . --arena {} --hall ADDRESS --name NAME --token TOKEN"""
_ONE_ACTION: Final = "Print your action as JSON. This is a legal answer to the sample:"
_LIST_OF_ACTIONS: Final = """\
This game runs in real time. You get a turn at each tick, unless you are still busy with the last one. Print a JSON
list of actions, or `[]` to do nothing. This is a legal answer to the sample:"""


def practice_command(game: str, folder: str, options: Mapping[str, Any] = {}) -> str:
    """`folder` is quoted for a shell already."""
    assignments = (f"{name}={json.dumps(value)}" for name, value in {**options, **_SHORT_GAME.get(game, {})}.items())
    return " ".join([f"gamehall practice {game} {folder}", *(f"--option {shlex.quote(each)}" for each in assignments)])


def readme(template: str, language: Language, sample: Sample, state: str, arena: ForArena | None) -> str:
    turn, rules = json.loads(encode_turn(sample.turn)), load_game(sample.turn.kind)
    options = rules.options_type.model_json_schema()["properties"]
    return Template(template).substitute(
        language=language.title,
        game=sample.turn.kind,
        state=state,
        practice=_practice_as_in(arena, sample.turn.kind) if arena else practice_command(sample.turn.kind, "."),
        in_a_hall=_IN_AN_ARENA.format(arena.number) if arena else _IN_A_HALL.format(sample.turn.kind),
        whose_options="These are the arena's." if arena else "These are the defaults, and a hall may set others.",
        run=language.run,
        source=language.sources[0],
        rules=inspect.cleandoc(rules.__doc__ or "This game does not state its rules. Ask its author."),
        fields="\n".join(_row(name, meaning, turn[name]) for name, meaning in _MEANINGS.items()),
        answer=_LIST_OF_ACTIONS if sample.turn.real_time else _ONE_ACTION,
        example=json.dumps(sample.answer),
        options="\n".join(
            _row(name, options[name].get("description", ""), value)
            for name, value in sample.turn.options.items()
            if name in options and name != "slots"  # The hall sets those.
        ),
    )


def _practice_as_in(arena: ForArena, game: str) -> str:
    rules = load_game(game)
    defaults = rules.options_type().model_dump(mode="json")
    changed = {name: value for name, value in arena.options.items() if name != "slots" and value != defaults.get(name)}
    seats = f" --seats {arena.seats}" if (arena.seats or 0) > rules.min_seats else ""
    return practice_command(game, ".", changed) + seats


def _row(name: str, meaning: str, value: Any) -> str:
    shown = shortened(json.dumps(value), _MAX_SHOWN_CHARACTERS)
    cells = (f"`{name}`", " ".join(meaning.split()), f"`{shown}`")
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
