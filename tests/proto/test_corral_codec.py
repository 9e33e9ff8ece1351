from itertools import product

import pytest
from pydantic import ValidationError

from gamehall_proto.corral import Codec, CorralError, Dialect, Kind

WIDTHS = ("length_width", "size_width", "count_width", "coordinate_width")
PLAIN = Codec(Dialect())
WIDE = Codec(Dialect(move_tag=77, **dict.fromkeys(WIDTHS, 2)))


def test_the_default_bytes_are_the_documented_ones():
    assert (PLAIN.error("no"), PLAIN.game(30), PLAIN.move(b"\7\x08")) == (b"\0\2no", b"\1\x1e", b"\3\1\7\x08")
    assert PLAIN.lose + PLAIN.play + PLAIN.quit + PLAIN.win == b"\2\4\5\6"


def test_wide_fields_are_in_network_order():
    assert (WIDE.error("no"), WIDE.game(9), WIDE.move(b"\7\x08")) == (b"\0\0\2no", b"\1\0\x09", b"M\0\1\0\7\0\x08")


def test_messages_of_every_width_decode_when_they_arrive_a_byte_at_a_time():
    for widths in product((1, 2, 4), repeat=4):
        codec = Codec(Dialect(**dict(zip(WIDTHS, widths, strict=True))))
        stream = codec.play + codec.game(30) + codec.move(b"\1\2\3\4") + codec.move(b"") + codec.error("bye")
        messages, start = [], 0
        for arrived in range(len(stream) + 1):
            if message := codec.decode(stream[:arrived], start):
                messages.append(message[:2])
                start = message[2]
                assert start == arrived
        assert messages == [
            (Kind.PLAY, b""),
            (Kind.GAME, b"\x1e"),
            (Kind.MOVE, b"\1\2\3\4"),
            (Kind.MOVE, b""),
            (Kind.ERROR, b"bye"),
        ]


@pytest.mark.parametrize(
    ("codec", "data", "cause"),
    [
        (PLAIN, b"\x09", "unknown tag 9"),
        (PLAIN, b"\1\2", "board size 2"),
        (PLAIN, b"\1\x1f", "board size 31"),
        (WIDE, b"M\1\0", "256 knights"),
        (WIDE, b"M\0\1\1\0\0\0", "coordinate 256"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(codec, data, cause):
    with pytest.raises(CorralError, match=cause):
        codec.decode(data)


def test_error_text_is_printable_in_both_directions():
    assert PLAIN.error("é\n" + "x" * 300) == b"\0\xff??" + b"x" * 253
    assert PLAIN.decode(b"\0\3a\x1b\xff") == (Kind.ERROR, b"a??", 5)


def test_only_one_whole_move_takes_the_short_cut():
    move = PLAIN.move(b"\1\2\3\4")
    assert PLAIN.whole_move(move) == b"\1\2\3\4"
    assert not any(map(PLAIN.whole_move, (move[:-1], move[:-2], move + PLAIN.quit, move * 2, PLAIN.error("ab"))))


def test_two_messages_cannot_share_a_tag():
    with pytest.raises(ValidationError, match="move_tag and play_tag are both 4"):
        Dialect(move_tag=4)
