import gc

from gamehall_bus.process.startup import GC_THRESHOLDS


def test_only_a_full_collection_goes_through_all_that_a_growing_node_holds():
    """A million objects took a matchmaker on a crowded machine longer than its peers would wait."""
    sizes = []

    def measure(phase, info):
        if phase == "start" and info["generation"] < 2:
            sizes.append(sum(len(gc.get_objects(young)) for young in range(info["generation"] + 1)))

    usual = gc.get_threshold()
    gc.collect(1)
    gc.set_threshold(*GC_THRESHOLDS)
    gc.callbacks.append(measure)
    try:
        [[] for _ in range(1_200_000)]
    finally:
        gc.callbacks.remove(measure)
        gc.set_threshold(*usual)
    assert 0 < max(sizes) < 200_000
