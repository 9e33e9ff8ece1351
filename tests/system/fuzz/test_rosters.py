"""Any text as a roster, and any people through a spreadsheet's file."""

import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from gamehall_proto.names import check_name, key_of
from gamehall_proto.roster.headings import KNOWN
from gamehall_proto.roster.people import read_people
from gamehall_proto.roster.profile import Profile
from tests.support import rosters
from tests.system.fuzz.inputs import among, spoilt, texts

_samples = among(rosters.MOODLE_PARTICIPANTS, rosters.MOODLE_GRADES, rosters.CANVAS, rosters.CANVAS_NAMES_APART)
_pieces = among(*sorted(KNOWN)) | among(*',;\t|:\n\n\n" ', "Ann Lee", "ann", "token", "'=1") | texts
_words = st.text(st.characters(categories=["L"]), min_size=1, max_size=12)


@given(spoilt(_samples, _pieces) | st.lists(_pieces, max_size=20).map("".join), st.just("") | _pieces)
def test_any_text_is_refused_or_gives_people_whom_the_hall_can_store(text, name_column):
    try:
        people, _ = read_people(text, name_column)
    except ValueError as error:
        assert type(error) is ValueError
        return
    assert len({key_of(check_name(person.name)) for person in people}) == len(people) > 0
    for person in people:
        assert Profile.model_validate_json(person.profile().model_dump_json()) == person.profile()


@given(st.lists(st.tuples(_words, _words), min_size=1, max_size=5), among(*",;\t"))
def test_everybody_in_a_table_gets_the_login_that_they_would_get_alone(names, separator):
    def logins(rows):
        csv.writer(text := io.StringIO(), delimiter=separator).writerows([("First name", "Surname", "Email"), *rows])
        return [person.name for person in read_people(text.getvalue()).people]

    rows = [(f"A{first}", last, f"{number}@example.org") for number, (first, last) in enumerate(names)]
    assert logins(rows) == [login for row in rows for login in logins([row])]
