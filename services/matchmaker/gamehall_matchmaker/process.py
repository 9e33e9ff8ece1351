"""The matchmaker as a process."""

import asyncio
import random
from contextlib import closing
from functools import partial

import uvloop

from gamehall_bus import addresses, startup
from gamehall_bus.keys import ensure_secret, secret_path
from gamehall_bus.runtime import Runtime
from gamehall_bus.settings import Settings
from gamehall_bus.sockets import ZmqNetwork
from gamehall_matchmaker.admin_token import ensure_admin_token, write_admin_token
from gamehall_matchmaker.ledger import FileLedger
from gamehall_matchmaker.matchmaker import Matchmaker
from gamehall_matchmaker.record.librarian import Librarian
from gamehall_matchmaker.record.store import RecorderStore


def run(settings: Settings) -> None:
    """Serve until told to stop."""
    name = startup.prepare("matchmaker", settings.log)
    uvloop.run(_serve(name, settings, ensure_secret(secret_path(settings))))


async def _serve(name: str, settings: Settings, secret: bytes) -> None:
    with closing(ZmqNetwork(secret)) as network:
        network.listen(settings.bus.host, addresses.split(settings.bus.matchmaker)[1])
        ledger, store = FileLedger(settings.data_dir), RecorderStore(settings)
        admin_token = ensure_admin_token(settings.data_dir)
        matchmaker = Matchmaker(name, network, settings, ledger, random.SystemRandom(), store, admin_token)
        matchmaker.upkeep.store_admin_token = partial(write_admin_token, settings.data_dir)
        runtime = Runtime(matchmaker, network, rests=True)
        async with asyncio.TaskGroup() as tasks:
            recording = tasks.create_task(store.run(matchmaker.archive, runtime.begin_turn))
            reading = tasks.create_task(Librarian(matchmaker.desk, settings).run(runtime.begin_turn))
            await runtime.run()
            reading.cancel()
            recording.cancel()
