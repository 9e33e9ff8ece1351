"""A rate limit on a node's own clock."""


class Allowance:
    __slots__ = ("_burst_s", "_interval_s", "_spent_until")

    def __init__(self, per_s: float, burst: int) -> None:
        self._interval_s = 1 / per_s
        self._burst_s = (burst - 1) / per_s
        self._spent_until = float("-inf")

    def spend(self, now: float) -> bool:
        """Take one, if there is one left."""
        if self._spent_until - now > self._burst_s + 1e-9:
            return False
        self._spent_until = max(self._spent_until, now) + self._interval_s
        return True
