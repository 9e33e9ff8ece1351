import pytest

from gamehall_gateway.adapters.by_protocol import ADAPTERS
from gamehall_proto.protocols import PROTOCOLS


def test_every_protocol_has_an_adapter():
    assert ADAPTERS.keys() == PROTOCOLS.keys()


@pytest.mark.needs_source
def test_every_adapter_has_all_the_methods_that_a_session_needs():
    assert {
        name: adapter.__abstractmethods__ for name, adapter in ADAPTERS.items() if adapter.__abstractmethods__
    } == {}
