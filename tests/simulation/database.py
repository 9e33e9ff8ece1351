"""A simulated database, which outlives any matchmaker."""

from gamehall_proto.bus_pb2 import Result
from gamehall_proto.record_pb2 import Memory


class Database:
    def __init__(self):
        self.accounts = {}
        self.pages = {}
        self.results = {}
        self.rulings = {}
        self.is_up = True


class Store:
    """One matchmaker's recorder. A batch that was on its way when the matchmaker died may or may not be stored."""

    def __init__(self, process, database):
        self._process = process
        self._database = database

    def load(self):
        self._attempt(self._load)

    def write(self, writing):
        self._attempt(self._write, writing)

    def _attempt(self, action, *arguments, delay_s=0.02):
        process, world = self._process, self._process.world

        def attempt():
            if self._database.is_up:
                action(*arguments)
            elif process.alive:
                process.call(process.node.archive.failed, "it is down")
                self._attempt(action, *arguments, delay_s=1)

        world.later(world.random.uniform(0, delay_s), attempt)

    def _load(self):
        database = self._database
        memory = Memory(
            accounts=database.accounts.values(),
            pages=database.pages.values(),
            last_game=max(database.results, default=0),
        )
        self._process.call(self._process.node.archive.loaded, memory)

    def _write(self, writing):
        database, process = self._database, self._process
        if process.alive or (not process.world.with_role("matchmaker") and process.world.random.random() < 0.5):
            database.accounts |= {account.name.casefold(): account for account in writing.accounts}
            database.pages |= {(page.tournament, page.round, page.board): page for page in writing.pages}
            database.rulings |= {ruling.game: ruling for ruling in writing.rulings}
            for result in map(Result.FromString, writing.results):
                assert database.results.setdefault(result.game, result).ending == result.ending
            process.call(process.node.archive.written)
