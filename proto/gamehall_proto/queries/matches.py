"""What the one who runs a match asks of the hall. It is created, started, paused and resumed as any tournament is."""

from typing import Annotated, Any, Final

from pydantic import Field

from gamehall_proto.match.terms import MAX_CONCURRENCY, MAX_MATCH_GAMES
from gamehall_proto.queries.arenas import PART_BYTES, Digest, Part
from gamehall_proto.queries.tournaments import AboutTournament

MAX_OPENINGS_AT_ONCE: Final = 64


class SendMatchProgram(AboutTournament, topic="match.program", access="admin"):
    """Send a part of the files of one of a match's programs, which are a zip."""

    digest: Digest
    part: Part
    parts: Annotated[int, Field(ge=1)]
    data: Annotated[str, Field(max_length=2 * PART_BYTES, repr=False, description="Base64")]


class ReadMatchProgram(AboutTournament, topic="match.read_program", access="internal"):
    """Get a part of one of a match's programs, for a runner that holds a job of it."""

    digest: Digest
    part: Part


class FeedMatch(AboutTournament, topic="match.feed", access="admin"):
    """Give a match its next openings, and get its progress."""

    first: Annotated[int, Field(ge=0, description="The number of the first of these openings, from 0")] = 0
    openings: Annotated[
        tuple[dict[str, Any], ...],
        Field(max_length=MAX_OPENINGS_AT_ONCE, description="Each has the game's options that it changes, if any"),
    ] = ()
    concurrency: Annotated[int, Field(ge=1, le=MAX_CONCURRENCY, description="The most games at once")] = MAX_CONCURRENCY
    games: Annotated[
        int | None, Field(ge=2, le=MAX_MATCH_GAMES, multiple_of=2, description="Replaces the terms' `games`")
    ] = None
    revision: Annotated[int, Field(ge=0, description="Of the last answer. The hall waits a moment for a newer one")] = 0


class ExportPairs(AboutTournament, topic="match.export", access="public"):
    """Get the games of a match's counted pairs as PGN or SGF, in order, some at a time."""

    first: Annotated[int, Field(ge=0, description="The first pair, from 0, or the `next` of the answer before")] = 0
