"""The readers of a stream of bytes: each raises only its own error, and finds the same however the bytes are cut."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamehall_clients.corral.player import ErrorReceived, Player, ServerFault, Turn
from gamehall_clients.corral.strategies import STRATEGIES
from gamehall_clients.relay.decoders import decoders
from gamehall_gateway.adapters.go_replies import BadReply, Replies
from gamehall_gateway.net.lines import Lines
from gamehall_proto.corral import Codec, CorralError, Dialect, Kind
from tests.system.fuzz.inputs import among, as_json, cuts, noise, pieces, spoilt, values
from tests.system.fuzz.messages import MESSAGES, PROTOCOLS

_WIDTHS = ("length_width", "size_width", "count_width", "coordinate_width")
dialects = st.builds(Dialect, **dict.fromkeys(_WIDTHS, among(1, 2, 4)))

FROM_HALL = dict.fromkeys(PROTOCOLS, noise) | {
    "battle": among(b"0\n", b"new-board\n12 12 0 1\n0 1 2\n", b"update-board\n3 0\n", b"game-over 1\n"),
    "chess": among(b"0\n", b"1\n", b"2\n", b"-1\n", b"e2:e4\n"),
    "corral": MESSAGES["corral"],
    "go": (st.just([[["B", " "], [" ", "W"]]]) | values).map(lambda boards: as_json(["make-a-move", boards]) + b"\n"),
    "json_lines": among(b'{"ok":true}\n'),
    "text": among(b"200 OK\r\nName: ann\r\n\r\n", b"EVENT wait\r\n\r\n"),
}


def streams(messages):
    return spoilt(st.lists(messages, min_size=1, max_size=5).map(b"".join))


@st.composite
def corral_streams(draw):
    codec = Codec(draw(dialects))
    squares = st.lists(st.integers(0, 7), max_size=3).map(lambda xs: bytes(n for x in xs for n in (x, x // 2)))
    message = squares.map(codec.move) | among(codec.win, codec.lose, codec.play, codec.game(7), codec.error("no"))
    return codec, draw(among(codec.game(7), b"")) + draw(streams(message))


def found(feed, chunks, *errors):
    """All that a reader yields, and then the type of its error, if any."""
    items = []
    try:
        for chunk in chunks:
            for item in feed(chunk):
                items.append(item)
    except errors as error:
        items.append(type(error))
    return items


@given(st.lists(among(b"\n", b"\r\n", b"\r", b"ab", b"c") | noise).map(b"".join), cuts)
def test_lines_are_those_of_the_whole_and_little_is_kept(data, places):
    lines = Lines(4)
    whole = [line.removesuffix(b"\r") for line in data.split(b"\n")]
    assert found(lines.feed, pieces(data + b"\n", places)) == [line if len(line) <= 4 else None for line in whole]
    assert not lines.unfinished


@given(streams(MESSAGES["go"]), cuts)
def test_go_replies(data, places):
    assert found(Replies().feed, pieces(data, places), BadReply) == found(Replies().feed, [data], BadReply)


@given(corral_streams())
def test_a_corral_message_is_decoded_only_when_whole_and_the_short_cut_agrees(stream):
    codec, data = stream
    with suppress(CorralError):
        while message := codec.decode(data):
            kind, body, end = message
            assert codec.decode(data[:end]) == message and codec.decode(data[: end - 1]) is None
            assert kind is not Kind.MOVE or codec.move(body) == data[:end]
            if squares := codec.whole_move(data):
                assert message == (Kind.MOVE, squares, len(data))
            data = data[end:]


@given(corral_streams(), cuts, among(*STRATEGIES))
def test_clnt_blames_the_server_for_whatever_it_cannot_follow(stream, places, strategy):
    codec, data = stream

    def story(chunks):
        player = Player(codec, STRATEGIES[strategy], Random(0))

        def feed(chunk):
            return (player.move() if isinstance(event, Turn) else event for event in player.receive(chunk))

        return found(feed, chunks, ErrorReceived, ServerFault)

    assert story(pieces(data, places)) == story([data])


@pytest.mark.parametrize("protocol", PROTOCOLS)
@given(data=st.data(), side=among(0, 1), places=cuts)
def test_the_relay_puts_any_bytes_into_words(protocol, data, side, places):
    sent = data.draw(streams((MESSAGES, FROM_HALL)[side][protocol]))

    def words(chunks):
        """Up to the first fault, which is shown with as much as has come."""
        decoder = decoders(protocol, Dialect())[side]
        shown = found(decoder.feed, chunks)
        if protocol in ("corral", "go"):
            for index, message in enumerate(shown):
                if message.startswith(("(unknown tag", "(board size", "(not a JSON string")):
                    return shown[:index]
        return [*shown, decoder.unfinished(), decoder.closing()]

    assert words(pieces(sent, places)) == words([sent])
