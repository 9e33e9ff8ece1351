"""Finds the separator, the headings and the rows in text that a spreadsheet saved or that someone typed."""

import csv
import io
import re
from collections import Counter
from itertools import zip_longest
from typing import Final, NamedTuple, TypeAlias

from gamehall_proto.roster.full_names import without_suffixes
from gamehall_proto.roster.headings import CERTAIN, FIRST_NAME, FULL_NAME, KNOWN, LAST_NAME, NAME, STUDENT, word_of
from gamehall_proto.roster.profile import MAX_COLUMNS

MAX_CELLS: Final = 2_000_000

_SEPARATORS: Final = ",;\t|"
_LEAST_COLON_COLUMNS: Final = 4
_MAX_TITLE_LINES: Final = 100

_Line: TypeAlias = tuple[int, list[str]]


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """By heading."""


class Table(NamedTuple):
    headings: list[str]
    """A bare list has the one heading `name`."""
    rows: list[Row]
    is_bare: bool
    title: list[str]
    """The first cell of each line above the headings."""


def read_table(text: str, also_known: str = "") -> Table:
    """`also_known` is one more heading to look for. Raises `ValueError`, with the line at fault."""
    splits = [(_split(_lines(text, each), also_known), text.count(each), each) for each in _SEPARATORS]
    # Moodle also offers colons, but a title or a name may have one, so only a wide table is believed.
    if len((by_colons := _split(_lines(text, ":"), also_known))[0]) >= _LEAST_COLON_COLUMNS:
        splits.append((by_colons, 0, ":"))
    (found, lines, title), _, separator = max(splits, key=lambda split: (len(split[0][0]), split[1]))
    if len(found) > MAX_COLUMNS:
        raise ValueError(f"a roster has at most {MAX_COLUMNS} columns")
    if separator == "," and _are_full_names(found, lines, text):
        lines = [(number, [", ".join(cells)]) for number, cells in lines]
    headings, rows, has_open_quote = _told_apart(found) or ["name"], [], text.count('"') % 2
    for number, cells in lines:
        if has_open_quote and "\n" in cells[-1]:
            raise ValueError(f"line {number} opens a quote that is never closed")
        if len(cells) > len(headings):
            raise ValueError(f"line {number} has {len(cells)} cells, but {_lack_of_headings(found, also_known)}")
        # Two exports that were joined have their headings twice.
        if not (found and _are_same(cells, found)):
            rows.append((number, cells))
    named = [heading for heading in headings if heading]
    if len(rows) * len(named) > MAX_CELLS:
        raise ValueError(f"a roster has at most {MAX_CELLS} cells")
    return Table(named, [Row(number, _by_heading(headings, cells)) for number, cells in rows], not found, title)


def _lines(text: str, separator: str) -> list[_Line]:
    """Those that are neither empty nor a pasted code fence, each without its empty last cells."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    lines, number = [], 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith("```"):
                lines.append((number, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {number}: {error}") from None
    return lines


def _split(lines: list[_Line], also_known: str) -> tuple[list[str], list[_Line], list[str]]:
    """The headings, the lines below them, and the title, which is whatever stands above them."""
    first: int | None = None
    for index, (_, cells) in enumerate(lines[:_MAX_TITLE_LINES]):
        words, above = set(map(word_of, cells)), [line for _, line in lines[:index]]
        is_wider = all(len(line) < len(cells) for line in above)
        is_certain = _has_certain_heading(words) or any(_are_same([cell], [also_known]) for cell in cells if cell)
        # Further down a list of names, `player` is somebody's name.
        is_under_title = is_wider or (len(cells) == 1 and all(" " in line[0] for line in above))
        is_likely = (words & set(NAME) and len(cells) > 1) or (words & KNOWN and is_under_title)
        # A title can have the word of a heading in it, so a wider line below may still replace the first.
        if (is_certain or is_likely) if first is None else (is_certain and is_wider):
            first = index
    if first is None:
        return [], lines, []
    return lines[first][1], lines[first + 1 :], [cells[0] for _, cells in lines[:first]]


def _has_certain_heading(words: set[str]) -> bool:
    return bool(words & CERTAIN or (words.intersection(FIRST_NAME) and words.intersection(LAST_NAME)))


def _are_full_names(found: list[str], lines: list[_Line], text: str) -> bool:
    """Whether the commas are inside names. One column that is typed or copied has no quotes around `Lee, Ann`."""
    split = [without_suffixes(cells) for _, cells in lines if len(cells) > 1]
    if len(found) > 1 or any(len(parts) > 2 or re.search(r"[\d@/\n]", "".join(parts)) for parts in split):
        return False
    if found and word_of(found[0]) in (*FULL_NAME, *STUDENT):
        return True
    # With no such heading, `Ann,Lee`, `ann, bob` and `Ann Lee, Physics` are more likely two columns.
    pairs = [parts for parts in split if len(parts) == 2]
    if re.search(r",[^\s,]", text) or any(not last or first.islower() for last, first in pairs):
        return False
    return 2 * sum(" " in last for last, _ in pairs) <= len(pairs)


def _lack_of_headings(found: list[str], also_known: str) -> str:
    if found:
        return "there are fewer headings; each column needs one, and a cell with a separator in it needs quotes"
    if also_known:
        return f"no line has the heading {also_known[:40]!r}"
    return (
        "no heading is known. If there are none, add a line such as `full name,id`, or just `full name` above "
        "`Lee, Ann`. If there are, pick one with --name-column"
    )


def _told_apart(headings: list[str]) -> list[str]:
    """Two of Moodle's assignments may have one title. Two columns of names would leave it open which is meant."""
    seen: Counter[str] = Counter()
    taken, result = {heading.casefold() for heading in headings}, []
    for heading in headings:
        seen[key := heading.casefold()] += 1
        if heading and seen[key] > 1:
            if word_of(heading) in KNOWN or key in ("command", "protocol") or f"{key} ({seen[key]})" in taken:
                raise ValueError(f"two columns have the heading {key[:40]!r}")
            heading = f"{heading} ({seen[key]})"
        result.append(heading)
    return result


def _are_same(cells: list[str], others: list[str]) -> bool:
    return list(map(str.casefold, cells)) == list(map(str.casefold, others))


def _by_heading(headings: list[str], cells: list[str]) -> dict[str, str]:
    return {heading: cell for heading, cell in zip_longest(headings, cells, fillvalue="") if heading}
