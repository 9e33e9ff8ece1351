"""Uploads a submission. The `Api` has the entrant's token or the admin token."""

import secrets
from functools import partial

from pydantic import BaseModel

from gamehall_clients.sdk.api import Api
from gamehall_clients.submitting.asking import Tell, patiently, tell_nobody
from gamehall_proto.arena.archive import Archive


class Sent(BaseModel):
    version: int
    is_new: bool = False
    """If not, an earlier version has the same files."""


def send(api: Api, arena: int, name: str, archive: Archive, tell: Tell = tell_nobody) -> Sent:
    """It makes at most one version, however often it has to try. Raises `ClientError`."""
    upload = partial(api.upload, f"/api/arenas/{arena}/versions", archive.data, name=name, upload=secrets.token_hex())
    return patiently(api, upload, Sent, tell)


def choose(api: Api, arena: int, name: str, version: int, tell: Tell = tell_nobody) -> None:
    """Have an earlier version stand again. Raises `ClientError`."""
    patiently(api, partial(api.post, f"/api/arenas/{arena}/choose", {"name": name, "version": version}), Sent, tell)
