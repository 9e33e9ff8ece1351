"""Stores and reads the programs of matches that are not over."""

from base64 import b64encode
from collections.abc import Sequence

import sqlalchemy as sa

from gamehall_games.game import Json
from gamehall_matchmaker.record.schema import match_programs
from gamehall_matchmaker.record.statements import replace
from gamehall_proto.errors import HallError
from gamehall_proto.queries.matches import ReadMatchProgram
from gamehall_proto.record_pb2 import MatchProgramPart


def store(connection: sa.Connection, parts: Sequence[MatchProgramPart]) -> None:
    for each in parts:
        of_match = match_programs.delete().filter_by(tournament=each.tournament)
        if not each.digest:
            connection.execute(of_match)
            continue
        if not each.part:
            connection.execute(of_match.filter_by(digest=each.digest))
        row = {"tournament": each.tournament, "digest": each.digest, "part": each.part, "data": each.data}
        replace(connection, match_programs, [row])


def read(connection: sa.Connection, request: ReadMatchProgram) -> Json:
    parts = sa.select(match_programs.c.part).filter_by(tournament=request.tournament, digest=request.digest)
    data = connection.scalar(parts.filter_by(part=request.part).with_only_columns(match_programs.c.data))
    if data is None:
        raise HallError("not_found", f"that program has no part {request.part}, or its match is over")
    return {"data": b64encode(data).decode(), "more": connection.scalar(parts.filter_by(part=request.part + 1))}
