import pytest

from gamehall_proto.bus_pb2 import JournalCopy, Result
from gamehall_proto.entries import Entries

JOURNAL = [b"opening", *(bytes([size % 251]) * size for size in (1, 18, 127, 128, 129, 16_384, 10))]


def filled(opening, later):
    entries = Entries(opening)
    for entry in later:
        entries.append(entry)
    return entries


@pytest.mark.parametrize("carrier", [Result, JournalCopy])
def test_entries_of_any_size_go_into_a_message_unchanged(carrier):
    assert filled(JOURNAL[0], JOURNAL[1:]).into(carrier(game=7)) == carrier(game=7, entries=JOURNAL)


def test_an_empty_journal_takes_its_first_entry_as_the_opening():
    assert (len(Entries(b"")), list(Entries(b""))) == (0, [])
    entries = filled(b"", JOURNAL)
    assert (entries.opening, len(entries), list(entries)) == (JOURNAL[0], len(JOURNAL), JOURNAL)


def test_a_journal_goes_on_from_a_copy():
    entries = Entries.of(JournalCopy(entries=JOURNAL[:-1]))
    entries.append(JOURNAL[-1])
    assert (len(entries), list(entries)) == (len(JOURNAL), JOURNAL)
