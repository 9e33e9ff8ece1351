"""How a game is presented: its title, its summary, its emblem and the colours of its seats.

A game may use one of these names for something else, such as a method `summary`. So an attribute counts only if it has
the right type, and is otherwise passed over without complaint.
"""

import inspect
import logging
import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Final, NamedTuple, TypeVar
from xml.etree import ElementTree

from gamehall_games.action_text import one_line
from gamehall_games.contract import GameFault
from gamehall_games.game import Game
from gamehall_games.game_files import read_game_file
from gamehall_proto.seats import MAX_SEATS

log = logging.getLogger(__name__)

MAX_TITLE_CHARACTERS: Final = 40
MAX_SUMMARY_CHARACTERS: Final = 160
MAX_EMBLEM_BYTES: Final = 32 * 1024

_T = TypeVar("_T")

_SVG: Final = "http://www.w3.org/2000/svg"
_SHADE: Final = "(#[0-9a-f]{3}|#[0-9a-f]{6}|black|white|gr[ae]y|red|orange|yellow|green|blue|purple|pink|brown)"
_COLOUR: Final = re.compile(rf"{_SHADE}|light-dark\({_SHADE}, ?{_SHADE}\)", re.IGNORECASE | re.ASCII)
_END_OF_SENTENCE: Final = re.compile(r"(?<=[.!?])\s+(?![a-z])|\n\s*\n")


class Appearance(NamedTuple):
    title: str
    summary: str
    """Empty if the game has neither a summary nor a docstring."""
    emblem: str | None
    """The text of an SVG file."""
    seat_colours: tuple[str, ...]
    """In CSS. There may be fewer than seats."""


def appearance_of(rules: type[Game], kind: str) -> Appearance:
    """Whatever the game has got wrong is logged, and the default is used for it."""

    def part(read: Callable[[type[Game]], _T | None], name: str) -> _T | None:
        try:
            return read(rules)
        except GameFault as fault:
            log.warning("the game %s gets the default %s: %s", kind, name, fault)
            return None

    return Appearance(
        part(_title, "title") or _title_from_name(kind),
        part(_summary, "summary") or first_sentence(rules.__doc__ or ""),
        part(_emblem, "emblem"),
        part(_seat_colours, "colours") or _colours_from_names(rules),
    )


def appearance_warnings(rules: type[Game]) -> list[str]:
    """What `appearance_of` would log. None is a fault, since the game may mean something else by the attribute."""
    warnings = []
    for read in (_title, _summary, _emblem, _seat_colours):
        try:
            read(rules)
        except GameFault as fault:
            warnings.append(str(fault))
    return warnings


def first_sentence(text: str) -> str:
    """Short enough for a summary."""
    return one_line(_END_OF_SENTENCE.split(text.strip(), maxsplit=1)[0].replace("`", ""), MAX_SUMMARY_CHARACTERS)


def _title_from_name(kind: str) -> str:
    words = one_line(re.sub("[-_]", " ", kind.split(".", 1)[-1]), MAX_TITLE_CHARACTERS) or kind[:MAX_TITLE_CHARACTERS]
    return words[:1].upper() + words[1:]


def _colours_from_names(rules: type[Game]) -> tuple[str, ...]:
    names = tuple(str(name).lower() for name in rules.seat_names)[: rules.max_seats]
    return names if all(map(_COLOUR.fullmatch, names)) else ()


def _title(rules: type[Game]) -> str | None:
    return _own_line(rules, "title", MAX_TITLE_CHARACTERS)


def _summary(rules: type[Game]) -> str | None:
    return _own_line(rules, "summary", MAX_SUMMARY_CHARACTERS)


def _own_line(rules: type[Game], attribute: str, max_characters: int) -> str | None:
    """Like a docstring it is not inherited, or every variant of chess would be called Chess."""
    if not isinstance(text := vars(rules).get(attribute), str):
        return None
    if len(line := " ".join(text.split())) > max_characters or not line.isprintable():
        raise GameFault(f"{attribute} must be at most {max_characters} printable characters, and is {text!r:.80}")
    return line


def _emblem(rules: type[Game]) -> str | None:
    name = inspect.getattr_static(rules, "emblem", None)
    if not (isinstance(name, str | PurePath) and PurePath(name).suffix):
        return None
    path, text = read_game_file(rules, "emblem", (".svg",), MAX_EMBLEM_BYTES)
    if "<!ENTITY" in text:
        raise GameFault(f"the emblem {path} must not declare entities")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise GameFault(f"the emblem {path} is not XML: {error}") from None
    if root.tag != f"{{{_SVG}}}svg":
        raise GameFault(f'the emblem {path} must begin with <svg xmlns="{_SVG}">, or no browser shows it')
    if any(map(_is_active, root.iter())):
        raise GameFault(f"the emblem {path} must be only a picture, with no script, link or foreignObject")
    return text


def _is_active(element: ElementTree.Element) -> bool:
    tag = element.tag.rpartition("}")[2]
    return tag in ("script", "a", "foreignObject", "iframe") or any(name.startswith("on") for name in element.attrib)


def _seat_colours(rules: type[Game]) -> tuple[str, ...]:
    colours = inspect.getattr_static(rules, "seat_colours", None)
    if not (isinstance(colours, list | tuple) and any(isinstance(colour, str) for colour in colours)):
        return ()
    if len(colours) > MAX_SEATS:
        raise GameFault(f"seat_colours has more than {MAX_SEATS} colours")
    for colour in colours:
        if not (isinstance(colour, str) and _COLOUR.fullmatch(colour)):
            raise GameFault(f"seat_colours has {colour!r:.80}: write #c2452f, or light-dark(#c2452f, #ee7d66)")
    return tuple(colours)
