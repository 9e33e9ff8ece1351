"""The runners of a simulation, which are killed, stopped, frozen and cut off."""

from functools import partial

from tests.support.fake_runner import RETRY_S, FakeRunner
from tests.system.simulation.faults import LONGEST_S

_MOST_RUNNERS = 3


class Fleet:
    def __init__(self, world, count, faults):
        self.world = world
        self._faults = faults
        self.runners = []
        self.pending = 0
        """Harm that is planned."""
        for _ in range(count):
            self._start_runner()
        faults.others.append(self._strike)

    def retire(self):
        self._faults.others.remove(self._strike)
        for runner in self.runners:
            runner.stop()

    def _start_runner(self):
        self.runners = [runner for runner in self.runners if runner.alive]
        if len(self.runners) < _MOST_RUNNERS:
            choice = self.world.random.choice
            slots, build_s, think_s = choice([1, 2, 4]), choice([0.1, 1]), choice([0, 0.2, 0.5])
            self.runners.append(FakeRunner(self.world, slots, build_s=build_s, think_s=think_s))

    def _strike(self):
        if self.world.random.random() < 0.6:
            self._plan_harm(self.world.random.uniform(0, 1), 10)

    def _plan_harm(self, delay_s, attempts):
        self.pending += 1
        self.world.later(delay_s, self._harm_a_busy_runner, attempts)

    def _harm_a_busy_runner(self, attempts):
        random, self.pending = self.world.random, self.pending - 1
        if not (busy := [runner for runner in self.runners if runner.alive and runner.tasks]):
            if attempts:
                self._plan_harm(0.3, attempts - 1)
            return
        runner = random.choice(busy)
        fault, remedy = random.choice(
            [
                (runner.kill, partial(self._replace_when_gone, runner)),
                (runner.stop, partial(self._replace_when_gone, runner)),
                (runner.freeze, runner.thaw),
                (runner.cut_off, runner.reconnect),
            ]
        )
        self._faults.history.append(f"{self.world.now:.2f} s: {fault.__name__} {runner.name}")
        fault()
        self.world.later(random.choice([1, 6, LONGEST_S]) * random.uniform(0.5, 1), remedy)

    def _replace_when_gone(self, runner):
        if runner.alive:
            self.world.later(RETRY_S, self._replace_when_gone, runner)
        elif self._strike in self._faults.others:
            self._start_runner()
