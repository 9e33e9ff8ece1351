"""The parts of submissions wait in the matchmaker within bounds."""

from base64 import b64encode
from types import SimpleNamespace

from gamehall_matchmaker.arenas import uploads as limits
from gamehall_matchmaker.arenas.uploads import EXPIRES_AFTER_S, Uploader, Uploads
from gamehall_proto.arena.files import MAX_SENT_BYTES
from gamehall_proto.arena.spec import MAX_UPLOADS_PER_HOUR
from gamehall_proto.queries.arenas import PART_BYTES
from tests.support.arenas import SimulatedArena, refused

ANN, BOB = Uploader(1, 1), Uploader(1, 2)


def test_parts_may_come_twice_and_in_any_order():
    uploads = Uploads(SimpleNamespace(now=0))
    for part in (1, 0, 1):
        uploads.add(ANN, "a", part, b"%d" % part)
    assert (uploads.whole(ANN, "a", 2), uploads.buffered_bytes) == ([b"0", b"1"], 2)
    for uploader, count in [(ANN, 3), (BOB, 1), (ANN, 2**60)]:
        with refused("unavailable", "send it again"):
            uploads.whole(uploader, "a", count)


def test_an_entrant_can_fill_only_its_own_share():
    uploads = Uploads(SimpleNamespace(now=0))
    for nonce in "abcdef":
        uploads.add(ANN, nonce, 0, b"x")
    assert uploads.buffered_bytes == limits.MAX_UPLOADS
    for part, data in [(MAX_SENT_BYTES // PART_BYTES, b"x"), (0, bytes(PART_BYTES + 1))]:
        with refused("too_large", "at most 16 MB"):
            uploads.add(ANN, "f", part, data)


def test_a_full_buffer_refuses_until_abandoned_uploads_expire(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BUFFERED_BYTES", 3)
    uploads = Uploads(node := SimpleNamespace(now=0))
    uploads.add(ANN, "a", 0, b"123")
    with refused("too_many_requests", "try again"):
        uploads.add(BOB, "b", 0, b"4")
    node.now = EXPIRES_AFTER_S
    uploads.expire()
    uploads.add(BOB, "b", 0, b"4")
    assert uploads.buffered_bytes == 1


def test_uploads_that_make_no_version_are_limited_too():
    uploads = Uploads(SimpleNamespace(now=0))
    for _ in range(MAX_UPLOADS_PER_HOUR):
        uploads.begin(ANN)
    with refused("conflict", "try again in 30 seconds"):
        uploads.begin(ANN)
    uploads.begin(BOB)


def test_a_submission_whose_parts_were_lost_in_a_restart_is_sent_again():
    arena, upload = SimulatedArena(slots=0), "an-upload-that-is-cut"
    with refused("bad_request", "not Base64"):
        arena.ask("ann", "arena.submission_part", upload=upload, part=0, data="é!")
    arena.ask("ann", "arena.submission_part", upload=upload, part=0, data=b64encode(b"zip").decode())
    arena.restart()
    with refused("unavailable", "send it again"):
        arena.ask("ann", "arena.submit", upload=upload, parts=1, digest="0" * 64)
    assert arena.submit("ann", "first", upload) == {"version": 1, "is_new": True}
    assert arena.world.matchmaker.node.arena_manager.uploads.buffered_bytes == 0
