"""A starter goes from a real hall's arena to an entrant, and comes back as a version."""

from base64 import b64decode
from hashlib import sha256
from urllib.request import urlopen

from gamehall_clients.sdk.api import Api
from gamehall_proto.arena.archive import read_upload, repack
from tests.support.commands import run


def test_a_starter_has_the_arenas_options_and_can_be_submitted_as_it_is(hall, tmp_path):
    admin_token, token = (hall.folder / "gamehall-data/admin-token").read_text().strip(), "100% sésame"
    api = Api("127.0.0.1", hall.port("web"), admin_token)
    api.post("/api/players", {"hashes": {"zoë": sha256(token.encode()).hexdigest()}})
    arena = api.post("/api/arenas", {"spec": {"game": "go", "options": {"size": 7}}, "roster": ["zoë"]})["id"]
    api.post(f"/api/arenas/{arena}/pause")

    assert {"language": "c", "title": "C"} in api.get(f"/api/arenas/{arena}/starters")["starters"]
    with urlopen(f"http://{api.host}:{api.port}/api/arenas/{arena}/starters/c.zip") as response:
        (tmp_path / "starter.zip").write_bytes(starter := response.read())
    files = read_upload(repack(starter).data)
    assert b'"size":7' in files["sample-turn.json"].content.replace(b" ", b"")
    assert b"gamehall practice go . --option size=7" in files["README.md"].content

    command = ("submit", tmp_path / "starter.zip", f"--arena={arena}", "--name=zoë", f"--token={token}", "--no-wait")
    assert "Submitted version 1." in run(hall, *command)
    assert "files of version 1" in run(hall, *command)
    assert read_upload(b64decode(api.get(f"/api/arenas/{arena}/source", name="zoë", version=1)["data"])) == files
