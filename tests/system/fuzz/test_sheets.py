"""Any text, from `to_csv` to a spreadsheet's cells and back."""

import csv
import io
import re

from hypothesis import example, given
from hypothesis import strategies as st

from gamehall_proto.roster.sheets import to_csv, unguarded

_SIGNS = (*"=+-@", "\N{FULLWIDTH EQUALS SIGN}")
_cells = st.text([*_SIGNS, *",;\t\r\n\"' \N{NO-BREAK SPACE}a10e"], max_size=8)
_rows = st.lists(st.lists(_cells, min_size=1, max_size=3), min_size=1, max_size=3)


def written(rows):
    return to_csv(rows).decode("utf-8-sig")


def split(text, separator):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


@given(_rows)
@example([["1", "x;=1+1;"], ["2", "x\t@A1"], ["3", 'x;"=1'], ["4", "x\n -1"]])
def test_no_cell_is_a_formula_at_any_separator_whether_or_not_quotes_are_heeded(rows):
    text = written(rows)
    cells = [cell for separator in ",;\t" for row in split(text, separator) for cell in row]
    cells += [cell.replace('"', "") for cell in re.split("[;\t\r\n]", text)]
    # At another separator, a first cell that is a number runs on into the rest of its row.
    signed = [cell for cell in cells if cell.lstrip().startswith(_SIGNS)]
    assert [cell for cell in signed if not re.match(r"([-+][0-9]+|-)(,|\Z)", cell)] == []


@given(_rows)
def test_guarded_text_reads_back_as_it_was(rows):
    assert [[unguarded(cell) for cell in row] for row in split(written(rows), ",")] == rows


def test_numbers_and_ordinary_text_are_written_as_they_are():
    assert written([[-1, "O'Neil; 'Bo'", "late, -1", "a=b-c"]]) == "-1,O'Neil; 'Bo',\"late, -1\",a=b-c\r\n"


def test_ids_and_marks_are_unchanged_but_a_formula_that_begins_like_one_is_guarded():
    plain = ["007", "123456789012", "12e3", "-1.00", "-1,5", "-"]
    assert split(written([plain, ["-1+1", "-A1", "-1;=1", "--1"]]), ",") == [
        plain,
        ["'-1+1", "'-A1", "'-1;'=1", "'--1"],
    ]
