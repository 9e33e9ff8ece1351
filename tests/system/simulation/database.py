"""A simulated database and disk, which outlive any matchmaker."""

from gamehall_proto.bus_pb2 import Result
from gamehall_proto.record_pb2 import Memory


class Database:
    def __init__(self):
        self.accounts = {}
        self.pages = {}
        self.results = {}
        self.rulings = {}
        self.is_up = True
        self.spool = []
        """The results on the matchmaker's disk."""
        self.disk_is_full = False

    def store(self, results):
        """As the recorder does, it takes those in the spool first."""
        spooled, self.spool = self.spool, []
        for result in map(Result.FromString, [*spooled, *results]):
            assert self.results.setdefault(result.game, result).ending == result.ending


class Store:
    """One matchmaker's recorder. A batch that was on its way when the matchmaker died may or may not be stored."""

    def __init__(self, process, database):
        self._process = process
        self._database = database

    def load(self):
        self._attempt(self._load)

    def write(self, writing):
        self._attempt(self._write, writing)

    def spool(self, results):
        world = self._process.world
        world.later(world.random.uniform(0, 0.02), self._spool, results)

    def _attempt(self, action, *arguments, delay_s=0.02):
        process, world = self._process, self._process.world

        def attempt():
            if self._database.is_up:
                action(*arguments)
            elif process.alive:
                process.call(process.node.write_queue.failed, "it is down")
                self._attempt(action, *arguments, delay_s=1)

        world.later(world.random.uniform(0, delay_s), attempt)

    def _load(self):
        database = self._database
        if not self._process.alive:
            return
        database.store([])
        memory = Memory(
            accounts=database.accounts.values(),
            pages=database.pages.values(),
            last_game=max(database.results, default=0),
            endings={game: result.ending for game, result in database.results.items()},
        )
        self._process.call(self._process.node.write_queue.loaded, memory)

    def _write(self, writing):
        database, process = self._database, self._process
        if process.alive or (not process.world.with_role("matchmaker") and process.world.random.random() < 0.5):
            database.accounts |= {account.name.casefold(): account for account in writing.accounts}
            database.pages |= {(page.tournament, page.round, page.board): page for page in writing.pages}
            database.rulings |= {ruling.game: ruling for ruling in writing.rulings}
            database.store(writing.results)
            process.call(process.node.write_queue.written)

    def _spool(self, results):
        process = self._process
        if self._database.disk_is_full:
            process.call(process.node.write_queue.spool_failed, "the disk is full")
        elif process.alive:
            self._database.spool += results
            process.call(process.node.write_queue.spooled)
