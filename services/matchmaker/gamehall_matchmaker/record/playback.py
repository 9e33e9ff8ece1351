"""A stored real-time game, played forward tick by tick."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from gamehall_games.real_time_play import RealTimePlay, start_play
from gamehall_proto.journal import SNAPSHOT, TICK
from gamehall_proto.journal_pb2 import Opening


def by_tick(entries: Sequence[bytes]) -> list[list[int]]:
    """The indexes of each step's entries. Step n ends with tick n, and what follows the last tick is a step too."""
    steps: list[list[int]] = [[], []]
    for index, entry in enumerate(entries[1:], 1):
        if entry[0] != SNAPSHOT:
            steps[-1].append(index)
        if entry[0] == TICK:
            steps.append([])
    return steps if steps[-1] else steps[:-1]


def states(entries: Sequence[bytes], steps: list[list[int]], start: int, *, revealed: bool) -> Iterator[bytes]:
    """A spectator's whole view after step `start`, and then each step's changes. If `revealed`, nothing is hidden."""
    for number, play in _played(entries, steps, start, revealed=revealed):
        is_tick = number > start and entries[steps[number][-1]][0] == TICK
        yield play.changes(None) if is_tick else play.state(None)


def seat_states(entries: Sequence[bytes], steps: list[list[int]], start: int, seat: int) -> Iterator[bytes | None]:
    """What the seat was sent at each step from `start`: its whole view at step 0, and then each tick's changes."""
    for number, play in _played(entries, steps, start, revealed=False):
        if not number:
            yield play.state(seat)
        else:
            yield play.changes(seat) if play.change else None


def _played(
    entries: Sequence[bytes], steps: list[list[int]], start: int, *, revealed: bool
) -> Iterator[tuple[int, RealTimePlay]]:
    bookmark = _bookmark(entries[0], revealed)
    reached, play = bookmark.popitem() if bookmark else (0, None)
    if play is None or reached > start:
        reached, play = 0, _set_up(entries[0], revealed)
    for number in range(reached, len(steps)):
        bookmark.clear()
        for index in steps[number] if number > reached else ():
            play.apply(entries[index])
        bookmark[number] = play
        if number >= start:
            yield number, play


def _set_up(opening: bytes, revealed: bool) -> RealTimePlay:
    play = start_play(Opening.FromString(opening))
    assert isinstance(play, RealTimePlay)
    if revealed:
        play.game.reveal()
    return play


@lru_cache(maxsize=8)
def _bookmark(opening: bytes, revealed: bool) -> dict[int, RealTimePlay]:
    """Where the game's last page ended, so that the next need not replay from the start."""
    return {}
