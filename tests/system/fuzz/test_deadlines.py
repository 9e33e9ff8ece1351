"""Nearly valid deadlines, and any names as folders."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import PureWindowsPath

from hypothesis import example, given
from hypothesis import strategies as st

from gamehall_clients.organiser.times import read_time, show_time
from gamehall_proto.arena.grade_sheet import folder_names
from gamehall_proto.names import fit_name, key_of

NOW = datetime(2031, 2, 20, 15, tzinfo=UTC)
_WORDS = (
    *("2031-03-14", "14.3.2031", "2199-12-31", "0000", "29", "Feb", "14th", "Fri", "tomorrow", "in", "9999", "weeks"),
    *("17:00", "24:00", ":59", "5pm", "noon", "T", "Z", "UTC", "+14", "-01:00", "Europe/Paris", "America/", "../", "²"),
)
_texts = st.lists(st.sampled_from(_WORDS) | st.just(" ") | st.text(max_size=2), max_size=7).map("".join)


@given(_texts)
@example("29 Feb")
@example("2031-03-14 Etc/" + "x" * 5000)
@example("2031-03-14 America/Argentina")
def test_a_deadline_is_refused_or_reads_back_as_it_is_shown(text):
    moment = None
    with suppress(ValueError):
        moment = read_time(text, NOW)
    if moment and moment.year < 2200:
        assert read_time(show_time(moment), NOW) == moment


@given(st.lists(st.text("aA._-/\\:*2é\N{FULLWIDTH SOLIDUS}\u200d", max_size=3).map(fit_name), unique_by=key_of))
def test_every_name_gets_a_folder_of_its_own_that_leads_nowhere_else(names):
    folders = folder_names(names).values()
    assert len(set(map(key_of, folders))) == len(names)
    assert all(PureWindowsPath(each).parts == (each,) and each == each.strip(".") for each in folders)
