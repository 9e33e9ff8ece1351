"""What the relay reads itself: a battle client's `connect`, and the lines that it must pass on whole."""

import asyncio
import re

from hypothesis import given
from hypothesis import strategies as st

from gamehall_clients.relay.forwarders import forwarder
from tests.system.fuzz.inputs import among, cuts, pieces, spoilt
from tests.system.fuzz.messages import MESSAGES


class Side:
    """Says its chunks and closes, or with none waits for the other side to."""

    is_gone = False

    def __init__(self, chunks=()):
        self.heard, self._chunks, self._done = [], list(chunks), asyncio.Event()
        if chunks:
            self._done.set()

    async def receive(self):
        await self._done.wait()
        return self._chunks.pop(0) if self._chunks else b""

    async def send(self, data):
        self.heard.append(data)

    def half_close(self):
        self._done.set()
        return True


def carry(protocol, client, hall):
    asyncio.run(forwarder(protocol, client, hall).run(lambda _: None, lambda _: None))


def lines(messages):
    return spoilt(st.lists(messages, min_size=1, max_size=4).map(b"".join)).map(lambda data: data + b"\n")


@given(lines(among(b"connect host 5000\n", b"CONNECT - 1024\r\n") | MESSAGES["battle"]), cuts)
def test_only_a_battle_clients_first_connect_is_rewritten(data, places):
    carry("battle", Side(pieces(data, places)), hall := Side())
    pairs = list(zip(data.split(b"\n"), b"".join(hall.heard).split(b"\n"), strict=True))
    first = next((place for place, (sent, _) in enumerate(pairs) if sent.lower().split()[:1] == [b"connect"]), None)
    for place, (sent, heard) in enumerate(pairs):
        port = place == first and re.fullmatch(rb"\s*\S+\s+\S+\s+(\d{1,9})\s*", sent)
        assert heard == (b"connect - 0" if port and 1024 <= int(port[1]) <= 65535 else sent)


@given(lines(among(b'["register"]\n', b'["make-a-move",[[[" "]]]]\n')), cuts)
def test_a_go_player_is_sent_each_line_in_one_piece(data, places):
    carry("go", client := Side(), Side(pieces(data, places)))
    assert client.heard == [line + b"\n" for line in data.split(b"\n")[:-1]]
