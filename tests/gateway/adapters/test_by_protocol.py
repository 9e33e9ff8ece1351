from gamehall_gateway.adapters.by_protocol import ADAPTERS
from gamehall_proto.protocols import PROTOCOLS


def test_every_protocol_has_an_adapter():
    assert ADAPTERS.keys() == PROTOCOLS.keys()
