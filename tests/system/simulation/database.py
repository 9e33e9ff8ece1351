"""A simulated database and disk, which outlive any matchmaker."""

from base64 import b64encode

from gamehall_matchmaker.queries.dispatcher import LATER
from gamehall_proto.arena.results import PlayedGame
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of
from gamehall_proto.queries.arenas import ReadArenaFile
from gamehall_proto.queries.matches import ReadMatchProgram
from gamehall_proto.record_pb2 import Memory


class Database:
    def __init__(self):
        self.accounts = {}
        self.pages = {}
        self.results = {}
        self.rulings = {}
        self.profiles = []
        """Every ProfileChange."""
        self.runs = {}
        """By game and the key of the name."""
        self.arena_pages = {}
        self.arena_files = {}
        """The parts, by arena, version and kind."""
        self.arena_games = {}
        """By number, in the order of their storing."""
        self.runner_tokens = {}
        self.match_programs = {}
        """The parts, by tournament and digest."""
        self.is_up = True
        self.spool = []
        """The results on the matchmaker's disk."""
        self.disk_is_full = False

    def store(self, results):
        """As the recorder does, it takes those in the spool first."""
        spooled, self.spool = self.spool, []
        for result in map(Result.FromString, [*spooled, *results]):
            assert self.results.setdefault(result.game, result).ending == result.ending

    def write(self, writing):
        self.accounts |= {account.name.casefold(): account for account in writing.accounts}
        self.pages |= {(page.tournament, page.round, page.board): page for page in writing.pages}
        self.rulings |= {ruling.game: ruling for ruling in writing.rulings}
        self.profiles += writing.profiles
        self.runs |= {(run.game, key_of(run.name)): run for run in writing.runs}
        self.arena_pages |= {(page.arena, page.kind, page.number): page for page in writing.arena_pages}
        self.arena_files |= {(file.arena, file.version, file.kind): list(file.parts) for file in writing.arena_files}
        for game in writing.arena_games:
            stored = self.arena_games.setdefault(PlayedGame.model_validate_json(game.json).game, game)
            assert stored == game, "an arena's game was counted twice"
        self.runner_tokens |= {key_of(token.name): token for token in writing.runner_tokens}
        for each in writing.match_programs:
            if each.digest:
                self.match_programs.setdefault((each.tournament, each.digest), [])[each.part :] = [each.data]
            else:
                self.match_programs = {
                    key: its for key, its in self.match_programs.items() if key[0] != each.tournament
                }
        self.store(writing.results)

    def memory(self):
        arena_results = {}
        for game in self.arena_games.values():
            if game.result:
                arena_results[game.arena] = arena_results.get(game.arena, b"") + game.result
        return Memory(
            accounts=self.accounts.values(),
            pages=self.pages.values(),
            last_game=max([*self.results, *self.arena_games], default=0),
            endings={game: result.ending for game, result in self.results.items()},
            arena_pages=[self.arena_pages[place] for place in sorted(self.arena_pages)],
            arena_results=arena_results,
            runner_tokens=[token for token in self.runner_tokens.values() if token.token_hash],
        )


class Reader:
    """One matchmaker's reader. It reads programs' files, and nothing else."""

    def __init__(self, process, database):
        self._process = process
        self._database = database

    def ask(self, asker, request):
        if not isinstance(request, ReadArenaFile | ReadMatchProgram):
            raise HallError("not_found", f"the simulation cannot answer {request.topic}")
        world = self._process.world
        world.later(world.random.uniform(0, 0.02), self._process.call, self._answer, asker, request)
        return LATER

    def _answer(self, asker, request):
        if isinstance(request, ReadMatchProgram):
            parts = self._database.match_programs.get((request.tournament, request.digest), [])
        else:
            parts = self._database.arena_files.get((request.arena, request.version, request.kind), [])
        if not self._database.is_up:
            asker.refuse(HallError("unavailable", "the record cannot be read"))
        elif request.part >= len(parts):
            asker.refuse(HallError("not_found", "that file is not kept"))
        else:
            more = request.part + 1 if request.part + 1 < len(parts) else None
            asker.answer({"data": b64encode(parts[request.part]).decode(), "more": more})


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
        self._process.call(self._process.node.write_queue.loaded, database.memory())

    def _write(self, writing):
        database, process = self._database, self._process
        if process.alive or (not process.world.with_role("matchmaker") and process.world.random.random() < 0.5):
            database.write(writing)
            process.call(process.node.write_queue.written)

    def _spool(self, results):
        process = self._process
        if self._database.disk_is_full:
            process.call(process.node.write_queue.spool_failed, "the disk is full")
        elif process.alive:
            self._database.spool += results
            process.call(process.node.write_queue.spooled)
