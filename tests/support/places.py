"""A stopped hall's files, to fill, back up and restore."""

from click.testing import CliRunner

from gamehall.cli import main
from gamehall_bus.config.settings import Settings
from gamehall_bus.keys import ensure_secret
from gamehall_bus.spool import Spool
from gamehall_matchmaker.cluster.durable_state import DurableStateFile
from gamehall_matchmaker.queries.admin_token import ensure_admin_token
from gamehall_matchmaker.record import database, schema
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.record_pb2 import Account, ArenaFile, Page, ProfileChange, RunnerToken
from tests.support.arena_rows import arena_game, arena_pages
from tests.support.halls import wait_until
from tests.support.journals import result, writing

ARENA_GAME = 100


class Place:
    """A data folder and its database."""

    def __init__(self, folder, url=""):
        self.folder, self.url = folder, database.url_of(url, folder)
        self.spool = Spool(Settings(data_dir=folder))
        self._settings = [f"--data-dir={folder}", f"--set=record.url={url}"][: 1 + bool(url)]

    def run(self, *arguments, **options):
        """A closed connection stays in PostgreSQL's list for a moment, so a refusal for that is tried again."""

        def attempt():
            run = CliRunner().invoke(main, [*map(str, arguments), *self._settings], catch_exceptions=False, **options)
            return "is using the database" not in run.stderr and run

        return wait_until(attempt)

    def use(self, action):
        engine = database.connect(self.url, writing=True)
        try:
            return action(engine)
        finally:
            engine.dispose()

    def play(self, *games):
        self.folder.mkdir(exist_ok=True)
        (
            ensure_admin_token(self.folder),
            ensure_secret(self.folder / "secret"),
            DurableStateFile(self.folder).next_number(),
        )
        accounts = [Account(name=name, token_hash=name) for name in ("Ann", "Bob")]
        results = [result(game, rated=True, arena=int(game == ARENA_GAME)) for game in games]
        batch = writing(*results, accounts=accounts, pages=[Page(tournament=1, json='{"name": "Zoë\\n"}')])
        batch.profiles.extend(
            ProfileChange(tournament=each, name="Ann", json='{"full_name": "Änn"}') for each in (0, 1)
        )
        batch.profiles.append(ProfileChange(arena=1, name="Ann", json='{"full_name": "Änn"}'))
        batch.arena_pages.extend(arena_pages())
        batch.arena_files.append(ArenaFile(arena=1, version=1, kind="source", parts=[bytes(range(256))] * 20))
        batch.arena_games.append(arena_game(ARENA_GAME, failed=["Bob"]))
        batch.runner_tokens.append(RunnerToken(name="lab", token_hash="lab"))
        self.use(database.migrate)
        self.use(lambda engine: Writer(engine, 100).write(batch, 1000.123456789))
        return self

    def issue(self, now, **hashes):
        accounts = [Account(name=name, token_hash=token_hash) for name, token_hash in hashes.items()]
        self.use(lambda engine: Writer(engine, 100).write(writing(accounts=accounts), now))

    def tokens(self):
        return {each.name: each.token_hash for each in self.use(lambda engine: Writer(engine, 100).load()).accounts}

    def spooled(self, role=""):
        return [self.spool.read(path) for path in self.spool.files(role)]

    def contents(self):
        def read(engine):
            with engine.begin() as connection:
                return {table.name: set(connection.execute(table.select())) for table in schema.metadata.sorted_tables}

        return self.use(read), ensure_admin_token(self.folder)
