import asyncio

import pytest

from gamehall_clients import Connection, ConnectionLost, Refused


@pytest.mark.parametrize(
    ("answer", "kind", "cause", "code"),
    [
        (b'{"event":"bye","error":"unavailable","message":"stopping"}\n', ConnectionLost, "stopping", "unavailable"),
        (b'{"ok":false,"error":"unsupported_version","message":"old"}\n', Refused, "old", "unsupported_version"),
        (b'{"ok":false}\n', ConnectionLost, "not a hall's JSON port", ""),
        (b"400 ERROR\r\n", ConnectionLost, "not a hall's JSON port", ""),
        (b"\x00\x03", ConnectionLost, "not a hall's JSON port", ""),
        (b"", ConnectionLost, "closed the connection", ""),
    ],
)
def test_a_hello_that_is_not_accepted_fails_with_the_cause(scripted, answer, kind, cause, code):
    port, _ = scripted(answer)
    with pytest.raises(kind, match=cause) as failure:
        asyncio.run(Connection.open(port=port))
    assert failure.value.code == code


def test_a_hello_that_gets_no_answer_times_out(scripted):
    port, _ = scripted(b"", hang_up=False)
    with pytest.raises(ConnectionLost, match="timed out"):
        asyncio.run(Connection.open(port=port, heartbeat_s=0.01))
