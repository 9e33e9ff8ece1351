from gamehall_proto.protocols import PROTOCOLS


def test_no_two_protocols_share_a_port():
    assert len({protocol.default_port for protocol in PROTOCOLS.values()}) == len(PROTOCOLS)
