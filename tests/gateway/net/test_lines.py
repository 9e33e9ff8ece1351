"""Cutting a client's bytes into lines."""

from hypothesis import given
from hypothesis import strategies as st

from gamehall_gateway.net.lines import Lines

READS = st.lists(st.lists(st.sampled_from([b"a", b"bcd", b"\r", b"\n", b"\r\n"]), max_size=4).map(b"".join), max_size=8)


@given(READS)
def test_the_short_way_for_one_whole_line_gives_the_same_lines(reads):
    plain, quick = Lines(4), Lines(4)
    for data in reads:
        line = quick.only_line(data)
        assert ([line] if line else list(quick.feed(data))) == list(plain.feed(data))
