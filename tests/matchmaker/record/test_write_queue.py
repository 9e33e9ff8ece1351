"""How the write queue makes batches of large submissions."""

from types import SimpleNamespace

import pytest

from gamehall_bus.config.settings import Settings
from gamehall_matchmaker.record import write_queue
from gamehall_proto.errors import HallError
from gamehall_proto.record_pb2 import ArenaFile, ArenaPage, Memory


def test_large_submissions_leave_in_several_batches_each_with_its_page_and_its_answer(monkeypatch):
    monkeypatch.setattr(write_queue, "MAX_BATCH_BYTES", 20)
    monkeypatch.setattr(write_queue, "MAX_WAITING_FILE_BYTES", 50)
    batches, answered = [], []
    node, store = SimpleNamespace(now=0, settings=Settings()), SimpleNamespace(write=batches.append)
    queue = write_queue.WriteQueue(node, store, on_loaded=lambda memory: None, on_stored=lambda games: None)
    queue.loaded(Memory())
    for version in range(1, 7):
        queue.check_room_for_files()
        queue.add_arena_file(ArenaFile(arena=1, version=version, kind="source", parts=[bytes(5)] * 2))
        queue.then(lambda version=version: answered.append(version))
        queue.add_arena_page(ArenaPage(arena=1, kind="version", number=version))
        queue.flush()
    with pytest.raises(HallError, match="busy storing"):
        queue.check_room_for_files()

    for expected in ([1], [2, 3], [4, 5], [6]):
        answered.clear()
        [batch], batches[:] = batches, []
        queue.written()
        queue.flush()
        assert [page.number for page in batch.arena_pages] == [file.version for file in batch.arena_files] == expected
        assert answered == expected
    assert queue.is_idle()
