"""A player's files: as a zip for a hall's runners, as a folder for the sandbox, and as a snapshot. Each blocks."""

import json
import os
import re
import shlex
import shutil
import stat
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Final, NamedTuple

from gamehall_clients.match.command_files import CommandFiles
from gamehall_clients.match.local_player import LocalPlayer
from gamehall_clients.match.snapshot import Snapshot
from gamehall_clients.programs.reading.bot_toml import FILE_NAME, MAX_BYTES
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.submitting.gathering import Gathering, left_out_sentence
from gamehall_proto.arena.archive import Archive, is_compiled, pack
from gamehall_proto.arena.files import MATCH_SIZES, File, plain_path, shown, too_much
from gamehall_proto.arena.private_files import has_private_name, why_private
from gamehall_proto.arena.tidying import ENVIRONMENT_MARK, is_clutter
from gamehall_proto.errors import HallError
from gamehall_proto.hall_files import is_data, is_data_folder

MAX_DIGESTED_FILES: Final = 10_000
_MAX_NAMED: Final = 10
_OUTPUT: Final = re.compile(r"\.(?:log|pgn|sgf|tmp|pyc)\Z|\A\.|~\Z|\Anohup\.out\Z|\A(?:debug|logs?)\b.*\.txt\Z")
_MAKE_RULE: Final = re.compile(rb"\S+\.[od]: ")
"""How a compiler's list of dependencies begins. Any other `.d` file is a source in D."""
_LOGS: Final = (".log", ".pgn", ".sgf")
_LOADED: Final = (".class", ".jar", ".dll", ".so", ".js")
_BUILD_FOLDERS: Final = ("build", "target", "obj", "out", "dist", "CMakeFiles")
_KEY_FOLDERS: Final = (".aws", ".gnupg", ".kube")
_NOT_LINUX: Final = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ")
_MAKE_A_FOLDER: Final = "give the player as a folder with a bot.toml"


class PackedPlayer(NamedTuple):
    archive: Archive
    options: dict[str, str]
    """The engine's, with the paths that its files have on a runner."""
    note: str
    """Sentences that say what is sent, and what is not."""


def pack_player(player: LocalPlayer, token: str = "") -> PackedPlayer:
    """No file that holds the token is packed. Raises `ClientError`."""
    player.check_fits_one_core("on a hall's runner")
    try:
        return _packed_folder(player, token) if player.is_folder else _packed_command(player, token)
    except HallError as error:
        raise ClientError(f"cannot send {player.program.name}: {error}") from None
    except OSError as error:
        raise ClientError(f"cannot send {player.program.name}: {error.filename}: {error.strerror}") from None


def copied_to(player: LocalPlayer, folder: Path) -> LocalPlayer:
    """A command, as a player whose own folder holds the files that it names. Raises `ClientError`."""
    command = CommandFiles(player)
    try:
        for path, source in command.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source, folder / path)
    except OSError as error:
        raise ClientError(f"cannot copy {player.program.name}: {error.filename}: {error.strerror}") from None
    program = replace(player.program, words=command.words, folder=folder, runs_in=None, hidden=frozenset())
    return replace(player, program=program, options=command.options, is_folder=True)


def snapshot_of(player: LocalPlayer, *, after_build: bool = False) -> Snapshot:
    """It has the player's files, but not what playing usually leaves in its folder.

    What a build makes is in it only `after_build`, as far as the command names it or a runtime would load it.
    """
    program, named = player.program, CommandFiles(player)
    if not player.is_folder:
        named.follow_wrappers()
    files = {path: source for path, source in named.files.items() if source.suffix not in _LOGS}
    if player.is_folder:
        if program.build and not after_build:
            files = {path: source for path, source in files.items() if not source.is_relative_to(program.folder)}
        found = _sources_in(program.folder, hidden := _hidden(player), is_built=bool(program.build))
        if after_build:
            everything = _sources_in(program.folder, hidden, is_built=False)
            found = chain(found, (path for path in everything if path.suffix in _LOADED))
        files |= {str(path.relative_to(program.folder)): path for path in islice(found, MAX_DIGESTED_FILES)}
    return Snapshot(files)


def _packed_folder(player: LocalPlayer, token: str) -> PackedPlayer:
    program = player.program
    gathered = Gathering(program.folder, token, MATCH_SIZES, _hidden(player))
    files = {path: file for path, file in gathered.files.items() if path.lower() != FILE_NAME}
    options = dict(player.options)
    for name, text in options.items():
        if os.path.isfile(path := Path(os.path.normpath(program.folder / text))):  # noqa: PTH113 - it takes any text
            if not (path.is_relative_to(program.folder) and str(path.relative_to(program.folder)) in files):
                raise HallError("bad_request", f"its option {name} names {shown(text)}; put that file in its folder")
            options[name] = str(path.relative_to(program.folder))
    try:
        archive = pack(files | _bot_toml(program.words, program.build, program.protocol), MATCH_SIZES)
    except HallError as error:
        raise (gathered.with_largest(error) if error.code == "too_large" else error) from None
    sent = f"{program.name} is sent as the folder {shown(str(program.folder))}."
    return PackedPlayer(archive, options, f"{sent} {left_out_sentence(gathered.left_out)}".rstrip())


def _packed_command(player: LocalPlayer, token: str) -> PackedPlayer:
    program, command = player.program, CommandFiles(player)
    first = command.words[0]
    if not command.is_found:
        raise HallError("not_found", f"there is no command {shown(first)}")
    if command.has_shell_script:
        raise HallError("bad_request", f"nobody can tell which files a shell's command needs; {_MAKE_A_FOLDER}")
    if sum(source.stat().st_size for source in command.files.values()) > MATCH_SIZES.unpacked_bytes:
        raise too_much(MATCH_SIZES)
    files = {plain_path(path): _file_to_send(source, token) for path, source in command.files.items()}
    if first.startswith("./") and files[plain_path(first)].content.startswith(_NOT_LINUX):
        advice = "send its sources, as a folder with a bot.toml that says how to build them"
        raise HallError("bad_request", f"{shown(program.words[0])} is not made for Linux, which runners have; {advice}")
    archive = pack(files | _bot_toml(command.words, (), program.protocol), MATCH_SIZES)
    return PackedPlayer(archive, command.options, _command_note(program.name, command))


def _file_to_send(source: Path, token: str) -> File:
    """Raises `HallError` for one that is private, by any name that it has."""
    content = source.read_bytes()
    for path in {source, source.resolve()}:
        why = why_private(path.name, content, token)
        is_in_private_folder = any(
            name in _KEY_FOLDERS or has_private_name(name, is_folder=True) for name in path.parent.parts
        )
        if has_private_name(path.name, is_folder=False) or is_in_private_folder:
            why = "private"
        elif is_data(path.name) and is_data_folder([each.name for each in path.parent.iterdir()]):
            why = "a hall's data"
        if why:
            raise HallError("forbidden", f"it names {shown(str(source))}, which is never sent ({why})")
    return File(content, bool(source.stat().st_mode & stat.S_IXUSR))


def _command_note(name: str, command: CommandFiles) -> str:
    sources = [shown(str(source)) for source in command.files.values()]
    more = f", and {len(sources) - _MAX_NAMED} more" if len(sources) > _MAX_NAMED else ""
    sentences = [f"{name} is sent as {', '.join(sources[:_MAX_NAMED]) or 'its command alone'}{more}."]
    if not command.words[0].startswith("./"):
        sentences.append(f"It runs with the runner's own {shlex.quote(command.words[0])}.")
    if command.folders:
        folders = ", ".join(map(shown, command.folders[:_MAX_NAMED]))
        sentences.append(f"The folders that it names are not sent: {folders}. If it needs them, {_MAKE_A_FOLDER}.")
    return " ".join(sentences)


def _bot_toml(run: Sequence[str], build: Sequence[str], protocol: str) -> dict[str, File]:
    """It leaves a runner nothing to guess."""
    values = {"run": list(run), "build": list(build), "protocol": protocol}
    text = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
    # TOML takes JSON's strings, but for DEL. The reader takes a no-break space for a space.
    content = text.replace("\x7f", r"\u007f").replace("\xa0", r"\u00a0").encode(errors="replace")
    if len(content) > MAX_BYTES:
        raise HallError("too_large", f"its command does not fit in the {MAX_BYTES} bytes of a {FILE_NAME}")
    return {FILE_NAME: File(content)}


def _hidden(player: LocalPlayer) -> set[Path]:
    return {Path(os.path.realpath(path)) for path in player.program.hidden}


def _sources_in(top: Path, hidden: Collection[Path], *, is_built: bool) -> Iterator[Path]:
    for above, folders, names in os.walk(top):
        folder = Path(above)
        if folder != top and (ENVIRONMENT_MARK in names or is_data_folder([*folders, *names])):
            folders.clear()
            continue
        skipped = (*_BUILD_FOLDERS * is_built, "logs")
        folders[:] = sorted(name for name in folders if _may_be_source(folder / name, hidden) and name not in skipped)
        for path in (folder / name for name in sorted(names)):
            if _may_be_source(path, hidden) and path.is_file() and not (is_built and _is_compiled(path)):
                yield path


def _may_be_source(path: Path, hidden: Collection[Path]) -> bool:
    return not (path in hidden or is_clutter(path.name) or _OUTPUT.search(path.name))


def _is_compiled(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            if path.suffix == ".d":
                return bool(_MAKE_RULE.match(stream.read(1024)))
            return is_compiled(path.name, stream.read(4))
    except OSError:
        return False
