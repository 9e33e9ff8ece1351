"""A load that plays on while its owner does something to the hall."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Condition, Event

from gamehall_clients.load.plan import Plan
from gamehall_clients.load.run import run_load
from gamehall_clients.load.summary import Summary
from gamehall_clients.sdk.dial import ClientError

_PATIENCE_S = 60
_SEATED_SHARE = 0.25
"""In a saturated hall, many bots are between games at any moment."""
_MARGIN_S = 0.5


class BackgroundLoad:
    def __init__(self, plan: Plan, executor: ThreadPoolExecutor, stop: Event) -> None:
        self._plan = plan
        self._counted = Condition()
        self._latest: Summary | None = None
        self._run: Future[Summary] = executor.submit(run_load, plan, self._note, stop)

    def count(self) -> Summary:
        """The next summary. Raises `ClientError` if the load has ended."""
        with self._counted:
            earlier = self._latest
            while not self._counted.wait_for(lambda: self._latest is not earlier, timeout=1):
                if self._run.done():
                    raise ClientError("the load has ended") from self._run.exception()
            assert self._latest
            return self._latest

    def until(self, condition: Callable[[Summary], object], what: str) -> Summary:
        """The first summary that meets the condition. Raises `ClientError` if none does for a minute."""
        summary = self.count()
        deadline_s = summary.elapsed_s + _PATIENCE_S
        while not condition(summary):
            if summary.elapsed_s > deadline_s:
                raise ClientError(f"gave up waiting for {what}: {summary}")
            summary = self.count()
        return summary

    def seated(self) -> Summary:
        """Wait until the bots are at their games."""
        enough = self._plan.bots * _SEATED_SHARE
        return self.until(lambda now: now.elapsed_s >= self._plan.ramp_s and now.playing >= enough, "bots to be seated")

    def resumed(self) -> Summary:
        """Wait until every game that is now in play has been heard from, or counted as an error."""
        since_s = self.count().elapsed_s + 2 * self._plan.think_ms / 1000 + _MARGIN_S
        self.until(lambda now: now.elapsed_s - since_s > now.silence_s, "every game to resume")
        return self.seated()

    def _note(self, summary: Summary) -> None:
        with self._counted:
            self._latest = summary
            self._counted.notify_all()


@contextmanager
def background_load(plan: Plan) -> Iterator[BackgroundLoad]:
    """Run a plan for the length of the block, which begins when the bots are seated."""
    stop = Event()
    with ThreadPoolExecutor(1) as executor:
        try:
            load = BackgroundLoad(plan, executor, stop)
            load.seated()
            yield load
        finally:
            stop.set()
