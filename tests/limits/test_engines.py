import asyncio
from unittest.mock import Mock

import pytest

from gamehall_clients.engines.engine import EngineFault
from gamehall_clients.engines.lines import LinePipes
from gamehall_clients.engines.process import Process
from tests.fuzz.inputs import pieces


@pytest.mark.parametrize("places", [[], [1 << 20], [(1 << 20) + 4]], ids=["whole", "cut within", "cut at its end"])
def test_an_engines_line_has_up_to_1_mib_however_it_is_cut(places):
    def hear(size):
        process = Process(pipes := Mock())
        process.kill = Mock()
        for piece in pieces(b"ok\n" + b"x" * size + b"\nok\n", places):
            process.pipe_data_received(1, piece)
        return process, b"".join(call.args[1] for call in pipes.pipe_data_received.call_args_list)

    process, heard = hear(1 << 20)
    assert (process.fault, len(heard)) == (None, (1 << 20) + 7)
    process, heard = hear((1 << 20) + 1)
    assert "more than 1048576 bytes" in str(process.fault) and process.kill.called and not heard.endswith(b"ok\n")


def test_an_engine_may_write_4_mib_unasked():
    def first_line(size):
        (pipes := LinePipes()).pipe_data_received(1, b"ok".ljust(size, b"\n"))
        return asyncio.run(pipes.receive())

    assert first_line(4 << 20) == "ok"
    with pytest.raises(EngineFault, match="more than 4194304 bytes unasked"):
        first_line((4 << 20) + 1)
