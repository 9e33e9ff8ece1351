"""The runner's cores, memory and disk."""

import asyncio
from contextlib import AsyncExitStack, ExitStack

import pytest

from gamehall_clients.runner.cache import Cache
from gamehall_clients.runner.capacity import Capacity
from gamehall_clients.runner.work_folder import place_among_neighbours, work_folder

SIZE = 100_000


def test_jobs_get_cores_and_memory_in_the_order_in_which_they_ask():
    async def story():
        capacity, started, ends = Capacity([4, 5, 6], 1000), [], {}

        async def job(name, programs, each_mb):
            async with capacity.taking(programs, each_mb) as cores:
                started.append((name, sorted(cores)))
                await ends.setdefault(name, asyncio.Event()).wait()

        async def settle():
            for _ in range(10):
                await asyncio.sleep(0)
            return [started.pop(0) for _ in list(started)]

        asked = [("game", 2, 400), ("large build", 1, 400), ("table", 6, 400), ("build", 1, 1)]
        tasks = [asyncio.create_task(job(*each)) for each in asked]
        for name, cores in [("game", [4, 5]), ("large build", [4]), ("table", [4, 5, 6]), ("build", [4])]:
            assert await settle() == [(name, cores)]
            ends[name].set()
        await asyncio.gather(*tasks)

    asyncio.run(story())


@pytest.mark.parametrize(
    ("runners", "parts"),
    [(1, [[6, 7, 4]]), (2, [[4, 6], [5, 7]]), (3, [[4, 7], [5], [6]]), (5, [[4], [4], [5], [6], [7]])],
)
def test_runners_with_one_work_folder_divide_the_machine(tmp_path, runners, parts):
    async def part_of(folder):
        capacity = Capacity([6, 7, 4, 5], 600, most_cores=3)
        capacity.divide(*place_among_neighbours(folder))
        assert capacity.memory_mb == 600 // runners
        async with capacity.taking(4, 1000) as cores:
            return cores

    with ExitStack() as stack:
        folders = [stack.enter_context(work_folder(tmp_path)) for _ in range(runners)]
        (killed := folders[0].with_name(f"{folders[0].name}-killed")).mkdir()
        assert sorted(asyncio.run(part_of(folder)) for folder in folders) == parts
        assert not killed.exists()


def kept_after(folder, story):
    async def use(stack, key):
        async def make(place):
            (place / key).write_bytes(bytes(SIZE))
            if key == "broken":
                raise ValueError
            return key

        await stack.enter_async_context(cache.using(key, make))

    cache = Cache(folder, 2.5 * SIZE)
    asyncio.run(story(use))
    return sorted(path.name for path in folder.glob("*/*"))


def test_cache_removes_what_was_used_longest_ago(tmp_path):
    async def story(use):
        for key in "abac":
            async with AsyncExitStack() as stack:
                await use(stack, key)

    assert kept_after(tmp_path, story) == ["a", "c"]


def test_cache_keeps_what_is_in_use_and_nothing_of_a_failure(tmp_path):
    async def story(use):
        async with AsyncExitStack() as long_game:
            await use(long_game, "a")
            for key in "bc":
                async with AsyncExitStack() as stack:
                    await use(stack, key)
            with pytest.raises(ValueError):
                await use(long_game, "broken")

    assert kept_after(tmp_path, story) == ["a", "c"]


def test_work_folder_of_a_killed_runner_is_removed_and_that_of_a_live_one_is_not(tmp_path):
    (tmp_path / "other").mkdir()
    with work_folder(tmp_path) as live:
        (left := live.with_name(f"{live.name}-killed") / "versions").mkdir(parents=True)
        with work_folder(tmp_path):
            assert live.exists() and not left.parent.exists()
    assert [path.name for path in tmp_path.iterdir()] == ["other"]
