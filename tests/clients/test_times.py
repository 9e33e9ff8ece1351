"""Deadlines as people type them, on a machine in New York."""

import time
from datetime import UTC, datetime

import pytest

from gamehall_clients.organiser.times import read_time, show_deadline, show_time

NOW = datetime(2031, 2, 20, 15, tzinfo=UTC)
"""A Thursday. The clocks go forward on 9 March."""


@pytest.fixture(autouse=True)
def in_new_york():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    "text",
    [
        *("2031-03-14 17:00", "2031-03-14T17:00:00", " 2031/3/14  5pm ", "14.3.2031 17:00", "14/03/2031 17:00"),
        *("3/14/2031 5:00 PM", "Friday, March 14, 2031 at 5:00\N{NARROW NO-BREAK SPACE}p.m.", "14 March 5.00pm"),
        *("5pm on Fri the 14th of Mar.", "14-Mar-2031 17:00 EDT", "2031-03-14T21:00:00.000Z", "2031-03-14 21:00 UTC"),
        *("2031-03-14T22:00+01:00", "2031-03-14 23:00 UTC+2", "14 Mar 2031 14:00 -0700", "2031-03-14 9:00 AoE"),
        *("2031-03-14 22:00 Europe/Paris", "2031-03-15 02:30 +05:30", "Fri 2031-03-14 17:00 EDT (UTC-04:00)"),
    ],
)
def test_each_way_to_write_a_time_gives_that_time(text):
    assert read_time(text, NOW) == datetime(2031, 3, 14, 21, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("2031-03-01", "Sat 2031-03-01 23:59:59 EST (UTC-05:00)"),
        ("2031-03-01 24:00", "Sun 2031-03-02 00:00 EST (UTC-05:00)"),
        ("tomorrow 12am", "Fri 2031-02-21 00:00 EST (UTC-05:00)"),
        ("Monday noon", "Mon 2031-02-24 12:00 EST (UTC-05:00)"),
        ("in 3 weeks", "Thu 2031-03-13 11:00 EDT (UTC-04:00)"),
        ("Feb 19 9:00", "Wed 2031-02-19 09:00 EST (UTC-05:00)"),
        ("1 October 9:00", "Wed 2031-10-01 09:00 EDT (UTC-04:00)"),
    ],
)
def test_a_time_is_echoed_with_its_zone(text, shown):
    assert show_time(read_time(text, NOW)) == shown


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2031", "could be 2031-03-04 or 2031-04-03"),
        ("14/03/31", "write the year in full"),
        ("2031-02-30", "no day 30 of month 2"),
        ("Monday 14 March", "2031-03-14 is a Friday"),
        ("Thursday", "today is a Thursday"),
        ("Friday midnight", "either end of the day"),
        ("2031-03-14 17:00 CST", "CST is not this machine's time zone"),
        ("2031-03-14 17:00 Europe/Pariss", "no time zone Europe/Pariss"),
        ("2031-03-09 02:30", "the clocks change"),
        ("2031-11-02 01:30", "the clocks change"),
        ("2031-03-14 17pm", "no such time"),
        ("2031-03-14 17:00+01:00 UTC", "one time zone"),
        ("9999-12-31", "the year must be"),
        *((text, "write it like") for text in ("", "soon", "14 March 17", "17:00", "2031-03-14 1700")),
    ],
)
def test_a_time_that_could_be_misread_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_time(text, NOW)


def test_a_deadline_says_how_far_off_it_is():
    assert show_deadline(read_time("in 3 weeks", NOW), NOW).endswith(", in 21 days")
    assert show_deadline(read_time("today 7:00", NOW), NOW).endswith(", 3 hours ago")
