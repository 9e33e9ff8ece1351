"""What goes wrong in a simulated hall. Every fault ends by itself within `LONGEST_S`, or a stop that it began."""

LONGEST_S = 12
MOST_OF_A_ROLE = 3


class Faults:
    def __init__(self, world, roles):
        """Only processes with these roles are harmed."""
        self.world = world
        self.random = world.random
        self.roles = roles
        self.history = []
        self.others = []
        """Each is called at every strike, and may harm something outside the hall."""

    def strike(self):
        faults = [self.crash, self.crash, self.crash_all, self.drain, self.freeze, self.partition, self.isolate]
        if "gateway" in self.roles:
            faults += [self.lose_frames]
        faults += [self.restart, self.restart_in_turn, self.delay_frames, self.stop_database, self.fill_disk]
        fault = self.random.choice(faults)
        if victims := self.world.with_role(self.random.choice(self.roles)):
            victim = self.random.choice(victims)
            self.history.append(f"{self.world.now:.2f} s: {fault.__name__} {victim}")
            fault(victim)
        for other in self.others:
            other()

    def crash(self, victim):
        victim.kill(noticed=self.random.random() < 0.7)
        self.later(self.replace, victim)

    def crash_all(self, victim):
        for process in self.world.with_role(victim.role):
            self.crash(process)

    def drain(self, victim):
        victim.stop()

    def restart(self, victim):
        """A clean stop, and a new process after it."""
        self.drain(victim)
        self.replace_when_stopped(victim)

    def restart_in_turn(self, _victim):
        """Every process stops cleanly, in any order: at once, as a whole hall does, or as in a rolling restart."""
        span_s = self.random.choice([0, 0.5, 5])
        for process in self.world.processes:
            if process.role in self.roles:
                self.world.later(self.random.uniform(0, span_s), self.restart, process)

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

    def fill_disk(self, victim):
        self.stop_database(victim)
        self.world.database.disk_is_full = True
        self.later(setattr, self.world.database, "disk_is_full", False)

    def cut(self, pairs):
        if "gateway" not in self.roles:
            pairs = [pair for pair in pairs if {process.role for process in pair} != {"gateway", "matchmaker"}]
        self.world.partitions.update(pairs)
        self.later(self.world.partitions.difference_update, pairs)

    def replace(self, dead):
        if len(self.world.with_role(dead.role)) < (1 if dead.role == "matchmaker" else MOST_OF_A_ROLE):
            getattr(self.world, f"start_{dead.role}")()

    def replace_when_stopped(self, process):
        if process.alive:
            self.world.later(0.3, self.replace_when_stopped, process)
        else:
            self.replace(process)

    def later(self, action, *arguments):
        self.world.later(self.random.choice([0.05, 1, 4, LONGEST_S]) * self.random.random(), action, *arguments)
