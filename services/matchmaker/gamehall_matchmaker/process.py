"""The matchmaker as a process."""

import asyncio
import fcntl
import random
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import uvloop

from gamehall_bus import addresses
from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_bus.files import make_private_folder
from gamehall_bus.keys import ensure_secret, secret_path
from gamehall_bus.process import startup
from gamehall_bus.process.runtime import Runtime
from gamehall_bus.sockets import ZmqNetwork
from gamehall_matchmaker.cluster.durable_state import DurableStateFile
from gamehall_matchmaker.matchmaker import Matchmaker
from gamehall_matchmaker.queries.admin_token import AdminTokenFile
from gamehall_matchmaker.record.reader_client import ReaderClient
from gamehall_matchmaker.record.writer_client import WriterClient
from gamehall_matchmaker.runners.local_token import LocalTokenFile


def run(settings: Settings) -> None:
    """Serve until told to stop."""
    name = startup.prepare("matchmaker", settings.log)
    with _locked(settings.data_dir):
        try:
            uvloop.run(_serve(name, settings, ensure_secret(secret_path(settings))))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None


@contextmanager
def _locked(data_dir: Path) -> Iterator[None]:
    """Two matchmakers with one folder would give different games the same numbers."""
    with ExitStack() as stack:
        try:
            make_private_folder(data_dir)
            fcntl.flock(stack.enter_context((data_dir / "matchmaker.lock").open("a")), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StartupError(f"another matchmaker is using the data folder {data_dir}") from None
        except OSError as error:
            raise StartupError(f"cannot use {data_dir} as the data folder: {error.strerror}") from None
        yield


async def _serve(name: str, settings: Settings, secret: bytes) -> None:
    with closing(ZmqNetwork(secret)) as network:
        network.listen(settings.bus.host, addresses.split(settings.bus.matchmaker)[1])
        durable_state = DurableStateFile(settings.data_dir)
        store = WriterClient(settings, durable_state.hall)
        reader, admin_token = ReaderClient(settings), AdminTokenFile(settings.data_dir)
        local_token = LocalTokenFile(settings.runner_token_path)
        entropy, clock = random.SystemRandom(), partial(datetime.now, UTC)
        matchmaker = Matchmaker(
            name, network, settings, durable_state, entropy, store, reader, admin_token, local_token, clock
        )
        runtime = Runtime(matchmaker, network, rests=True)
        async with asyncio.TaskGroup() as tasks:
            recording = tasks.create_task(store.run_recorder(matchmaker.write_queue, runtime.begin_turn))
            spooling = tasks.create_task(store.run_spool(matchmaker.write_queue, runtime.begin_turn))
            reading = tasks.create_task(reader.run(runtime.begin_turn))
            try:
                await runtime.run()
            finally:
                spooling.cancel()
                store.save_at_exit(matchmaker.write_queue)
            # The recorder goes last, since a reader would keep it from folding SQLite's log into the database.
            reading.cancel()
            await asyncio.wait([reading])
            recording.cancel()
