"""Decides which knight went where, given only the squares before and after.

It is a bipartite matching. Each target takes a free knight if one is in reach. If none is, a breadth-first search
looks for a chain of earlier targets that can each switch to another knight. Knights on one square are
interchangeable, so the search visits a square once however many stand on it.
"""

from collections.abc import Iterable, Mapping, Sequence

_Sources = Mapping[int, Sequence[int]]


def unmatched_target(knights: Iterable[int], targets: Iterable[int], sources: _Sources) -> int | None:
    """A target for which no knight is left, or `None` if each can have its own.

    `sources` gives, for every target, the squares from which it is reached.
    """
    free: dict[int, int] = {}
    for square in knights:
        free[square] = free.get(square, 0) + 1
    sent: dict[int, list[int]] = {}
    for target in targets:
        for source in sources[target]:
            if free.get(source):
                free[source] -= 1
                sent.setdefault(source, []).append(target)
                break
        else:
            if not _reroute(target, sources, free, sent):
                return target
    return None


def _reroute(newcomer: int, sources: _Sources, free: dict[int, int], sent: dict[int, list[int]]) -> bool:
    """Find a knight for `newcomer` by sending others elsewhere. `sent` lists the targets served from each square."""
    wanted_by: dict[int, int] = {}
    gives_up: dict[int, int | None] = {newcomer: None}
    queue = [newcomer]
    for target in queue:
        for source in sources[target]:
            if source in wanted_by or source not in free:
                continue
            wanted_by[source] = target
            if free[source]:
                free[source] -= 1
                sent.setdefault(source, []).append(target)
                while (vacated := gives_up[target]) is not None:
                    sent[vacated].remove(target)
                    target = wanted_by[vacated]
                    sent[vacated].append(target)
                return True
            for holder in sent[source]:
                if holder not in gives_up:
                    gives_up[holder] = source
                    queue.append(holder)
    return False
