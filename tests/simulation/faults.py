"""What goes wrong in a simulated hall. Every fault ends by itself within `LONGEST_S`."""

LONGEST_S = 12


class Faults:
    def __init__(self, world, roles):
        """Only processes with these roles are harmed."""
        self.world = world
        self.random = world.random
        self.roles = roles
        self.history = []

    def strike(self):
        faults = [self.crash, self.crash, self.crash_all, self.drain, self.freeze, self.partition, self.isolate]
        if "gateway" in self.roles:
            faults += [self.lose_frames]
        fault = self.random.choice([*faults, self.delay_frames, self.stop_database])
        if victims := self.world.with_role(self.random.choice(self.roles)):
            victim = self.random.choice(victims)
            self.history.append(f"{self.world.now:.2f} s: {fault.__name__} {victim}")
            fault(victim)

    def crash(self, victim):
        victim.kill(noticed=self.random.random() < 0.7)
        self.later(self.replace, victim)

    def crash_all(self, victim):
        for process in self.world.with_role(victim.role):
            self.crash(process)

    def drain(self, victim):
        victim.call(victim.node.stop)

    def freeze(self, victim):
        victim.freeze()
        self.later(victim.thaw)

    def partition(self, victim):
        """Cut it off from one peer, in one direction or both."""
        peer = self.random.choice(self.world.processes)
        pairs = [(victim, peer), (peer, victim)]
        self.cut(self.random.sample(pairs, self.random.randint(1, 2)))

    def isolate(self, victim):
        self.cut([pair for peer in self.world.processes for pair in [(victim, peer), (peer, victim)]])

    def lose_frames(self, _victim):
        self.world.loss = self.random.choice([0.01, 0.1])
        self.later(setattr, self.world, "loss", 0)

    def delay_frames(self, _victim):
        self.world.delay_s = self.random.choice([0.05, 0.3, 1.0])
        self.later(setattr, self.world, "delay_s", 0.002)

    def stop_database(self, _victim):
        self.world.database.is_up = False
        self.later(setattr, self.world.database, "is_up", True)

    def cut(self, pairs):
        if "gateway" not in self.roles:
            pairs = [pair for pair in pairs if {process.role for process in pair} != {"gateway", "matchmaker"}]
        self.world.partitions.update(pairs)
        self.later(self.world.partitions.difference_update, pairs)

    def replace(self, dead):
        if dead.role != "matchmaker" or not self.world.with_role("matchmaker"):
            getattr(self.world, f"start_{dead.role}")()

    def later(self, action, *arguments):
        self.world.later(self.random.choice([0.05, 1, 4, LONGEST_S]) * self.random.random(), action, *arguments)
