"""A rate limit on a node's own clock."""


class RateLimit:
    __slots__ = ("_burst_s", "_interval_s", "_spent_until")

    def __init__(self, per_s: float, burst: int) -> None:
        self._interval_s = 1 / per_s
        self._burst_s = (burst - 1) / per_s
        self._spent_until = float("-inf")

    @property
    def ready_at(self) -> float:
        """From when there is one left."""
        return self._spent_until - self._burst_s - 1e-9

    def spend(self, now: float) -> bool:
        """Take one, if there is one left."""
        if now < self.ready_at:
            return False
        self.charge(now, 1)
        return True

    def charge(self, now: float, amount: float) -> None:
        """Take so many, even if that leaves a debt."""
        self._spent_until = max(self._spent_until, now) + amount * self._interval_s
