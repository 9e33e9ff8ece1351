"""Keeps a title, or a heading that is not known, from becoming the first player of a list."""

import re
from typing import Final

from gamehall_proto.roster.headings import TELLING_WORDS, word_of
from gamehall_proto.roster.table import Row

_MAX_TITLE_LINES: Final = 3


def check_first_line(rows: list[Row]) -> None:
    """Raises `ValueError` if it may be one. To leave it out on a guess could lose a person."""
    first, *rest = (row.cells["name"] for row in rows)
    if telling := sorted(_words(first) & TELLING_WORDS - _words(" ".join(rest))):
        why = f"it has the word {telling[0]!r}"
    elif _is_set_off(rows) and (" " in first or not first.islower()):
        why = "an empty line sets it off"
    elif len(rest) > 1 and _is_unlike(first, rest):
        why = "it is unlike the other lines"
    else:
        return
    advice = "put a line with the heading `name` right above the first person"
    raise ValueError(f"line {rows[0].line}: {first[:40]!r} may be a heading or a person, since {why}; {advice}")


def _words(text: str) -> set[str]:
    return set(map(word_of, text.replace("/", " ").split()))


def _is_set_off(rows: list[Row]) -> bool:
    """A few lines, then the only gap, and then most of the list."""
    gaps = [index for index in range(1, len(rows)) if rows[index].line > rows[index - 1].line + 1]
    return len(gaps) == 1 and gaps[0] <= _MAX_TITLE_LINES and 2 * gaps[0] < len(rows)


def _is_unlike(first: str, rest: list[str]) -> bool:
    over_full_names = all(" " in each and not re.search(r"[\d:]", each) for each in rest)
    over_logins = all(re.search(r"[\d@]", each) and not each[0].isupper() for each in rest)
    is_one_word = first.isalpha() and first[0].isupper()
    return (over_full_names and (is_one_word or bool(re.search(r"[\d:]", first)))) or (over_logins and is_one_word)
