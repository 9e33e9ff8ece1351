"""What a runner asks of the hall, and what an operator does about runners."""

from typing import Annotated, Final

from pydantic import Field

from gamehall_proto.arena.jobs import Outcome
from gamehall_proto.queries.arenas import Digest, Part
from gamehall_proto.queries.base import MatchmakerRequest, Number, Word

MAX_SLOTS: Final = 256
ANSWER_WITHIN_S: Final = 1
"""How long the hall may keep a request for work while it has no news."""


class FromRunner(MatchmakerRequest, abstract=True):
    runner: Annotated[str, Field(pattern="^[0-9A-Za-z._-]{1,64}$", description="Unique to this process")]


class AskForWork(FromRunner, topic="runner.work", access="runner"):
    """Show that a runner is alive, and get its jobs."""

    slots: Annotated[int, Field(ge=0, le=MAX_SLOTS, description="How many jobs it may hold at once; 0 as it stops")]
    held: Annotated[tuple[Number, ...], Field(max_length=4 * MAX_SLOTS, description="The jobs that it knows of")] = ()
    revision: Annotated[int, Field(ge=0, description="Of the last answer. The hall waits a moment for a newer one")] = 0
    match: Annotated[int, Field(ge=0, description="It has this match's programs at hand, and takes no other work")] = 0


class ReportJob(FromRunner, topic="runner.report", access="runner"):
    """Report on a job. The answer comes when that is stored, and its `counted` is false if it came too late."""

    job: Number
    outcome: Outcome


class GetJobSource(FromRunner, topic="runner.source", access="runner"):
    """Get a part of the files of one of a job's programs, which are a zip, in Base64."""

    job: Number
    version: Number
    part: Part = 0


class ListRunners(MatchmakerRequest, topic="runners", access="admin"):
    """List the runners' tokens by name, each with the runners that use it now."""


class AddRunnerToken(MatchmakerRequest, topic="runners.add", access="admin"):
    """Let runners work under a new token."""

    name: Word
    hash: Annotated[Digest, Field(description="The SHA-256 of the token")]


class RevokeRunnerToken(MatchmakerRequest, topic="runners.revoke", access="admin"):
    """End a runners' token, and take back the jobs of those that use it."""

    name: Word
