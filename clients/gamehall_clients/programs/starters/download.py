"""A starter as an arena's page offers it."""

from gamehall_clients.programs.starters.sample import ForArena
from gamehall_clients.programs.starters.starter import starter_for
from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.arena.archive import zipped
from gamehall_proto.arena.files import File
from gamehall_proto.arena.spec import ArenaSpec
from gamehall_proto.errors import HallError


def starter_zip(arena: int, spec: ArenaSpec, language: str, folder: str) -> bytes:
    """It unpacks into that folder. Raises `HallError`."""
    try:
        starter = starter_for(spec.game, language, ForArena(arena, spec.seats, spec.options))
    except ClientError as error:
        raise HallError("conflict", str(error)) from None
    return zipped({f"{folder}/{name}": File(content) for name, content in starter.files.items()})
