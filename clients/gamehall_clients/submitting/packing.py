"""Makes a submission of a folder, a zip or one source file."""

from pathlib import Path
from tempfile import TemporaryDirectory

from gamehall_clients.programs.folder import read_program
from gamehall_clients.programs.reading.listing import Unusable
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.submitting.gathering import Gathering, left_out_sentence
from gamehall_proto.arena.archive import Archive, Packed, pack, repack, unpack
from gamehall_proto.arena.files import MAX_SENT_BYTES
from gamehall_proto.errors import HallError


def pack_program(path: Path, game: str, token: str = "") -> Packed:
    """No file that holds the token is packed. Raises `ClientError`, also if a runner would find no program in it."""
    left_out = ""
    try:
        with TemporaryDirectory() as scratch:
            gathered = Gathering(path if path.is_dir() else _unpacked(path, Path(scratch, "given")), token)
            left_out = left_out_sentence(gathered.left_out)
            archive = _packed(gathered)
            unpack(archive.data, folder := Path(scratch, "packed"))
            read_program(folder, game, "")
            return Packed(archive, left_out)
    except HallError as error:
        refusal = ClientError(f"cannot submit {path}: {error}")
    except Unusable as problem:
        refusal = ClientError(f"the program in {path} {problem}")
    except OSError as error:
        refusal = ClientError(f"cannot pack {error.filename or path}: {error.strerror}")
    if left_out:
        refusal.add_note(left_out)
    raise refusal


def _unpacked(file: Path, folder: Path) -> Path:
    with file.open("rb") as stream:
        data = stream.read(MAX_SENT_BYTES + 1)
    unpack(repack(data, "" if data.startswith(b"PK\x03\x04") else file.name).data, folder)
    return folder


def _packed(gathered: Gathering) -> Archive:
    try:
        return pack(gathered.files)
    except HallError as error:
        raise (gathered.with_largest(error) if error.code == "too_large" else error) from None
