"""The transcripts in the docs are what the hall really says."""

import re
from collections import defaultdict

import pytest

from tests.support.halls import ROOT
from tests.system.simulation.world import World


def read_transcript(page):
    """Each line's speaker, direction and text."""
    transcript = (ROOT / "docs/reference" / page).read_text().partition("## Transcript")[2]
    return re.findall(r"^    (\w+) *([<>]) ?(.*)$", transcript, re.MULTILINE)


@pytest.mark.parametrize(
    ("page", "protocol", "newline"), [("text-protocol.md", "text", "\r\n"), ("json-protocol.md", "json_lines", "\n")]
)
def test_the_transcript_replays(page, protocol, newline):
    world = World.hall()
    clients = defaultdict(lambda: world.connect(protocol))
    lines, expected = read_transcript(page), defaultdict(str)
    for name, direction, text in [*lines, (None, ">", "")]:
        if direction == "<":
            expected[name] += text + newline
            continue
        for each, client in clients.items():
            pattern = re.escape(expected.pop(each, "")).replace("…", ".*")
            assert re.fullmatch(pattern, said := client.read().decode().replace(": \r", ":\r")), f"{each} got {said}"
        if name:
            clients[name].send(text.encode() + b"\n")
    assert len(lines) > 30
