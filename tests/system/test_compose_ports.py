"""compose.yaml cannot read the list of protocols, so it is checked against it. This needs no Docker."""

import re

import pytest

from gamehall_proto.protocols import PROTOCOLS
from tests.support.halls import ROOT


def port_mappings():
    compose = (ROOT / "compose.yaml").read_text()
    [definition] = re.findall(r"^  ports:\n((?:    .*\n)+)", compose, re.MULTILINE)
    return re.findall(r"^      - (.*)", definition, re.MULTILINE)


@pytest.mark.parametrize("name", PROTOCOLS)
def test_each_protocol_is_published_on_a_port_that_a_variable_can_change(name):
    port = PROTOCOLS[name].default_port
    ending = f":${{HALL_{name.upper()}_PORT:-{port}}}:{port}"
    assert any(mapping.endswith(ending) for mapping in port_mappings()), f"no mapping ends in {ending}"


@pytest.mark.parametrize("name", PROTOCOLS)
def test_the_hall_is_told_on_which_port_each_protocol_is_published(name):
    variable = f"${{HALL_{name.upper()}_PORT:-{PROTOCOLS[name].default_port}}}"
    assert f"GAMEHALL_PUBLISHED_PORTS__{name.upper()}: {variable}\n" in (ROOT / "compose.yaml").read_text()
