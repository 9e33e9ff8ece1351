"""Requests about the hall as a whole."""

from typing import Annotated

from pydantic import Field

from gamehall_proto.queries.base import MatchmakerRequest


class Drain(MatchmakerRequest, topic="drain", access="admin"):
    """Let no new game start, or let games start again."""

    draining: bool = True


class CheckAdminToken(MatchmakerRequest, topic="admin_token.check", access="admin"):
    """Check the admin token, and do nothing else."""


class ReplaceAdminToken(MatchmakerRequest, topic="admin_token.replace", access="admin"):
    """Replace the admin token with one that the caller has made."""

    token: Annotated[str, Field(pattern="^[0-9a-f]{32,128}$", repr=False)]
