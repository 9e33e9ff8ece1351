"""Takes the programs of a match to the record, a part at a time, for runners on other machines to fetch."""

from base64 import b64decode

from gamehall_competitions.match.schedule import terms_and_tally
from gamehall_competitions.tournament import Tournament
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_proto.arena.files import MATCH_SIZES
from gamehall_proto.errors import HallError
from gamehall_proto.queries.arenas import PART_BYTES
from gamehall_proto.queries.matches import SendMatchProgram
from gamehall_proto.record_pb2 import MatchProgramPart
from gamehall_proto.tournament import Head


def programs_wanted(head: Head) -> list[str]:
    """The digests of those that the record lacks."""
    terms = terms_and_tally(head)[0]
    if terms.is_local or head.is_over:
        return []
    return list({each.digest: None for each in terms.players if each.digest and each.digest not in head.programs})


class Programs:
    """A digest is of the files and not of their zip, so it is the runner that checks it, as it unpacks them."""

    def __init__(self, write_queue: WriteQueue, tournament: Tournament) -> None:
        self._write_queue = write_queue
        self._tournament = tournament
        self._arriving: dict[str, tuple[int, int]] = {}
        """How many parts have come and how many there are, by digest."""

    def add(self, request: SendMatchProgram) -> None:
        """A part that is repeated changes nothing."""
        head, digest, part = self._tournament.head, request.digest, request.part
        if digest in head.programs:
            return
        if digest not in programs_wanted(head):
            raise HallError("not_found", f"tournament {head.id} wants no program with that digest")
        data = _decoded(request)
        arrived, parts = self._arriving.get(digest, (0, 0)) if part else (0, request.parts)
        if part > arrived or parts != request.parts:
            raise HallError("conflict", "the hall lacks an earlier part of this program: send it again from part 0")
        if part < arrived:
            return
        self._write_queue.check_room_for_files()
        self._write_queue.add_match_program(MatchProgramPart(tournament=head.id, digest=digest, part=part, data=data))
        self._arriving[digest] = part + 1, parts
        if part + 1 == parts:
            del self._arriving[digest]
            head.programs.append(digest)
            self._tournament.touch()

    def erase(self) -> None:
        head = self._tournament.head
        if not terms_and_tally(head)[0].is_local:
            self._write_queue.add_match_program(MatchProgramPart(tournament=head.id))
            head.programs = []
            self._tournament.touch()


def _decoded(request: SendMatchProgram) -> bytes:
    try:
        data = b64decode(request.data, validate=True)
    except ValueError:
        raise HallError("bad_request", "data: it is not Base64") from None
    if request.parts * PART_BYTES > MATCH_SIZES.sent_bytes or not 0 < len(data) <= PART_BYTES:
        limits = f"at most {MATCH_SIZES.sent_bytes >> 20} MB as a zip, in parts of 1 to {PART_BYTES} bytes"
        raise HallError("too_large", f"a match's program has {limits}")
    if request.part >= request.parts:
        raise HallError("bad_request", f"part: they are numbered from 0 to {request.parts - 1}")
    return data
