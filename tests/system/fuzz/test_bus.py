"""A link's frames. Only a node that holds the secret can send one, so they may be lost or repeated but not forged."""

from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamehall_bus.link import RESET, Link, LinkBroken


@pytest.mark.needs_source
@given(st.lists(st.binary(min_size=1, max_size=12), min_size=1, max_size=4), st.data())
def test_a_link_gives_whole_batches_in_order_until_a_frame_is_out_of_place(bodies, data):
    sender, receiver = Link(b"route", 0), Link(b"route", 0)
    with patch("gamehall_bus.link.MAX_CHUNK_BYTES", 4):
        batches = [list(sender.frames(body)) for body in bodies]
    frames = [frame for batch in batches for frame in batch]
    sound = data.draw(st.integers(0, len(frames)))
    stray = data.draw(st.sampled_from([RESET, *frames[:sound], *frames[sound + 1 :]]))
    heard = [body for frame in frames[:sound] if (body := receiver.accept(frame))]
    assert heard == [body for body, batch in zip(bodies, batches, strict=True) if batch[-1] in frames[:sound]]
    with pytest.raises(LinkBroken):
        receiver.accept(stray)
