"""Reads the people of a roster: a list of names, a table, or an export of Moodle or Canvas."""

import re
from typing import Final, NamedTuple

from pydantic import ValidationError

from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, key_of, visible
from gamehall_proto.roster import headings as known
from gamehall_proto.roster.first_line import check_first_line
from gamehall_proto.roster.full_names import full_name_of, login_for, tidied
from gamehall_proto.roster.headings import find, word_of
from gamehall_proto.roster.profile import Profile, is_secret
from gamehall_proto.roster.sheets import unguarded
from gamehall_proto.roster.table import Row, Table, read_table
from gamehall_proto.validation import explain

MAX_NAMES: Final = 5000

_CANVAS_TEST_LOGIN: Final = re.compile("[0-9a-f]{40}")
_TOTALS: Final = ("total", "totals", "grandtotal", "sum", "average", "overallaverage")
_FIGURE: Final = re.compile(r"[\d.,%\s-]+")


class Person(NamedTuple):
    name: str
    """The login."""
    full_name: str = ""
    columns: dict[str, str] = {}  # noqa: RUF012
    """The other cells, by their headings as the roster writes them."""

    def cell(self, heading: str) -> str:
        """`heading` is in lower case."""
        return next((cell for each, cell in self.columns.items() if each.casefold() == heading), "")

    def profile(self, *, public: bool = False) -> Profile:
        return Profile(full_name=self.full_name, columns=self.columns, public=public)


class Roster(NamedTuple):
    people: list[Person]
    notes: list[str]
    """What was decided on the organiser's behalf, in sentences."""


class _Sources(NamedTuple):
    """The headings from which each part of a person comes."""

    login: str
    full_name: tuple[str, ...]
    is_exact: bool
    """The login's column is taken as it is, and no login is made."""


def read_people(text: str, name_column: str = "") -> Roster:
    """Raises `ValueError`, with the line at fault."""
    table, notes = _without_canvas_rows(read_table(text.lstrip("\ufeff"), name_column.strip()))
    if table.rows and _is_totals(table.rows[-1]):
        notes.append(f"Line {table.rows.pop().line} is a row of totals, which is left out.")
    if not 1 <= len(table.rows) <= MAX_NAMES:
        raise ValueError(f"a roster has 1 to {MAX_NAMES} names, not {len(table.rows)}")
    if is_ours := _is_ours(table.headings):
        rows = [
            Row(line, {unguarded(key): unguarded(cell) for key, cell in cells.items()}) for line, cells in table.rows
        ]
        table = table._replace(headings=list(map(unguarded, table.headings)), rows=rows)
    sources = _sources(table, name_column.strip() or ("name" if is_ours else ""))
    if table.is_bare:
        check_first_line(table.rows)
    identities = [each for each in (find(table.headings, [word]) for word in known.IDENTITY) if each]
    people = [_person(row, sources, identities) for row in table.rows]
    _check_repeats(people, table.rows, sources)
    made = sum(person.name != row.cells.get(sources.login) for person, row in zip(people, table.rows, strict=True))
    if secret := [heading for heading in table.headings if is_secret(heading) and not is_ours]:
        notes.append(f"These columns may hold secrets, so the hall does not get them: {_listed(secret)}.")
    if made < len(people) and not is_ours:
        origin = "the lines of the list" if table.is_bare else f"from the column {sources.login!r}"
        advice = (
            ""
            if sources.full_name or sources.is_exact
            else " To keep full names private, put them under the heading `full name`."
        )
        notes.append(f"The names are {origin}. Anyone can see them.{advice}")
    if table.title and len(table.headings) == 1:
        notes.append(f"What stands above the heading is taken for a title: {_listed(table.title)}.")
    if made:
        why = "since names are public, and a full name or an email address is not"
        notes.append(f"{made} of {len(people)} names are made of initials and a code, {why}.")
    return Roster(people, notes)


def _is_ours(headings: list[str]) -> bool:
    """A file of tokens, or a grade sheet."""
    first_two = [heading.casefold() for heading in headings[:2]]
    return first_two in (["name", "token"], ["rank", "name"])


def _is_totals(row: Row) -> bool:
    label, *figures = [cell for cell in row.cells.values() if cell] or [""]
    return word_of(label) in _TOTALS and bool(figures) and all(map(_FIGURE.fullmatch, figures))


def _without_canvas_rows(table: Table) -> tuple[Table, list[str]]:
    """Canvas has rows for how grades are posted and for the points possible, which have no ID, and a test student."""
    student = [each for each in table.headings if word_of(each) in ("student", "lastname", "firstname")]
    id_, login = find(table.headings, ["id"]), find(table.headings, ["sisloginid"])
    if not (student and id_ and (login or find(table.headings, ["section"]))):
        return table, []
    rows, notes = [], []
    for row in table.rows:
        words = " ".join(row.cells[each] for each in student).replace(",", " ").casefold().split()
        its_login = row.cells.get(login, "")
        if not (row.cells[id_] or its_login) and words in ([], ["points", "possible"]):
            continue
        # The test student's name is translated, but its login is always such a hash.
        has_test_name = sorted(words) == ["student", "test"] and not row.cells.get(find(table.headings, ["sisuserid"]))
        if has_test_name or _CANVAS_TEST_LOGIN.fullmatch(its_login):
            notes.append(f"Line {row.line} is Canvas's test student, who is left out.")
        else:
            rows.append(row)
    return table._replace(rows=rows), notes


def _sources(table: Table, name_column: str) -> _Sources:
    headings = table.headings
    login = _chosen(headings, name_column) if name_column else find(headings, known.LOGIN)
    first, last = _halves(table, login)
    whole = find(headings, known.FULL_NAME)
    full_name = (whole,) if whole else (first, last) if first and last else ()
    either = find([each for each in headings if each not in (first, last)], known.NAME)
    student = find(headings, known.STUDENT)
    if login:
        if name_column and not _is_ours(headings) and _holds_full_names(table, login):
            return _Sources("", (login,), is_exact=False)
        others = tuple(each for each in (student, either) if each and each != login)
        return _Sources(login, full_name or others[:1], is_exact=bool(name_column))
    column = either or ("" if full_name else student or find(headings, known.LONE_NAME))
    if column and not _holds_full_names(table, column):
        return _Sources(column, full_name or ((student,) if student not in ("", column) else ()), is_exact=False)
    if len(headings) == 1 and find(headings, known.EMAIL):
        return _Sources(headings[0], (), is_exact=False)
    if not (column or full_name):
        raise ValueError(f"no column is known to hold names; pick one of {_listed(headings)} with --name-column")
    return _Sources("", full_name or (column,), is_exact=False)


def _halves(table: Table, login: str) -> tuple[str, str]:
    """The headings of the first and the last name. Beside only one of them, `Name` is the other."""
    first, last = find(table.headings, known.FIRST_NAME), find(table.headings, known.LAST_NAME)
    name = find(table.headings, ["name"])
    if bool(first) == bool(last) or name in ("", login):
        return first, last
    whole = sum(
        set(row.cells[first or last].split()) < set(full_name_of(row.cells[name]).split()) for row in table.rows
    )
    return (first, last) if 2 * whole > len(table.rows) else (first or name, last or name)


def _chosen(headings: list[str], name_column: str) -> str:
    same = next((each for each in headings if each.casefold() == name_column.casefold()), "")
    if not (heading := same or find(headings, [word_of(name_column)])):
        raise ValueError(f"there is no column {name_column[:40]!r}, only {_listed(headings)}")
    return heading


def _listed(headings: list[str]) -> str:
    return ", ".join(repr(heading[:40]) for heading in headings[:12]) + (", ..." if len(headings) > 12 else "")


def _holds_full_names(table: Table, heading: str) -> bool:
    """A few spaces are more likely slips, and one slip must not change everybody's login."""
    return 2 * sum(len(row.cells[heading].split()) > 1 for row in table.rows) >= len(table.rows)


def _person(row: Row, sources: _Sources, identities: list[str]) -> Person:
    parts = [row.cells[heading] for heading in sources.full_name]
    full_name = full_name_of(parts[0]) if len(parts) == 1 else tidied(" ".join(parts))
    name = row.cells.get(sources.login, "")
    # `Name` stays a column of its own if it is half of the full name.
    taken = (sources.login, *sources.full_name) if len(parts) == 1 else (sources.login,)
    used = [each for each in taken if word_of(each) in (*known.NAME, "fullname")]
    columns = {key: cell for key, cell in row.cells.items() if key not in used}
    # An address as a login would be public, and so would the full name that it often contains.
    if not sources.is_exact and ("@" in name[1:] or (visible(full_name) and not name)):
        if name and sources.login in used:
            columns.setdefault("email", name)
        name = login_for(full_name, name or next(filter(None, map(row.cells.get, identities)), ""))
    if not name:
        raise ValueError(f"line {row.line} has no name")
    person = Person(name, full_name, columns)
    try:
        check_name(name)
        person.profile()
    except HallError as error:
        advice = "; if these are full names, head the column `full name`" if " " in name and not full_name else ""
        raise ValueError(f"line {row.line}: {name[:40]!r}: {error}{advice}") from None
    except ValidationError as error:
        raise ValueError(f"line {row.line}: {explain(error, place=lambda _keys: '')}") from None
    return person


def _check_repeats(people: list[Person], rows: list[Row], sources: _Sources) -> None:
    seen: dict[str, int] = {}
    for (login, full_name, _), row in zip(people, rows, strict=True):
        if (first := seen.setdefault(key_of(login), row.line)) == row.line:
            continue
        if not (name := row.cells.get(sources.login)):
            advice = "if they are two people, tell them apart, for example by a middle name"
            raise ValueError(f"line {row.line}: {full_name} is already on line {first}; {advice}")
        why = "" if visible(name) == name else f", since the invisible characters in {name!a} do not count"
        raise ValueError(f"line {row.line}: {name} is already on line {first}{why}")
