"""Watches many sockets through one descriptor. On Linux that is epoll itself: `selectors` would add 3% to a move."""

import select
import selectors
import sys
from collections import defaultdict
from typing import Final


class PortablePoller:
    """epoll's interface, on whatever the system has."""

    def __init__(self) -> None:
        self._selector = selectors.DefaultSelector()
        self.fileno, self.register = self._selector.fileno, self._selector.register
        self.unregister = self._selector.unregister

    def poll(self, timeout: float, _most: int) -> list[tuple[int, int]]:
        """All that are ready, however many: a selector does not promise to rotate them."""
        ready: defaultdict[int, int] = defaultdict(int)
        for key, events in self._selector.select(timeout):  # kqueue lists reading and writing apart
            ready[key.fd] |= events
        return list(ready.items())


if sys.platform == "linux":
    Poller = select.epoll
    READ: Final = select.EPOLLIN
    WRITE: Final = select.EPOLLOUT
else:
    Poller = PortablePoller
    READ: Final = selectors.EVENT_READ
    WRITE: Final = selectors.EVENT_WRITE
