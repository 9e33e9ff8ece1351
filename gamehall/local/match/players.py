"""Finds out what each player of a match is, and what to call it."""

# ruff: noqa: PTH100, PTH110, PTH111, PTH112, PTH113, PTH118, PTH119
# A player may be any text. `Path` raises an error for one that cannot be a path, and `os.path` does not.

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import Final

from gamehall.options.match_player import WrittenPlayer, read_player
from gamehall_clients import ClientError
from gamehall_clients.match.local_player import LocalPlayer
from gamehall_clients.players.catalog import house_name, strategies_of
from gamehall_clients.programs.bridges import why_unfit
from gamehall_clients.programs.engines import PROTOCOLS as ENGINES
from gamehall_clients.programs.entry_folders import real
from gamehall_clients.programs.folder import read_program
from gamehall_clients.programs.program import STDIO, Program
from gamehall_clients.programs.protocols import protocol_named
from gamehall_clients.programs.reading.listing import Unusable
from gamehall_clients.programs.reading.words import plain_words
from gamehall_proto.match.terms import SearchLimits
from gamehall_proto.names import fit_name, key_of, numbered

_USUAL_PROTOCOLS: Final = {"chess": "uci", "go": "gtp"}
_INTERPRETER: Final = re.compile(r"(python|pypy|node|deno|bun|java|dotnet|mono|ruby|perl|lua|php|wine|(ba)?sh)[\d.]*")


@dataclass(frozen=True)
class Contestant:
    name: str
    limits: SearchLimits
    house: str = ""
    local: LocalPlayer | None = None
    """Unless it is a house player."""


@dataclass(frozen=True)
class Common:
    """What the flags say of every player."""

    game: str
    protocol: str
    limits: SearchLimits
    engine_options: Mapping[str, str]
    has_no_clock: bool = False
    """As `--tc inf` asks."""


def find_players(texts: Sequence[str], common: Common) -> list[Contestant]:
    """Raises `ClientError`."""
    names, players = [], []
    for number, text in enumerate(texts, 1):
        try:
            written = WrittenPlayer(text) if os.path.exists(text) else read_player(text)
            players.append(_contestant(written, common))
            _check_has_limit(written, players[-1], common)
        except (ValueError, Unusable) as error:
            subject = "the program " if isinstance(error, Unusable) else ""
            raise ClientError(f"player {number}, {text[:100]!r}: {subject}{error}") from None
        names.append(written.name)
    if common.engine_options and not any(each.local and each.local.program.protocol in ENGINES for each in players):
        raise ClientError(f"--engine-option is for engines, and no player speaks {' or '.join(ENGINES)}")
    return [_named(player, name) for player, name in zip(players, _distinct_names(names, players), strict=True)]


def _contestant(written: WrittenPlayer, common: Common) -> Contestant:
    """A house player's name means that player, even if a folder has it too."""
    game, limits = common.game, written.limits_within(common.limits)
    if (strategy := written.source.lower().removeprefix(f"{game}-")) in strategies_of(game):
        if written.protocol or written.options or written.limits.keys() & {"nodes", "depth"}:
            raise ValueError("a house player takes only name, tc and movetime")
        name = house_name(game, strategy)
        return Contestant(name, limits.model_copy(update={"nodes": 0, "depth": 0}), house=name)
    protocol = written.protocol and protocol_named(written.protocol, game)
    path = os.path.expanduser(written.source)
    words = (path,) if os.path.exists(path) else plain_words(written.source)
    words = (os.path.expanduser(words[0]), *words[1:])
    if is_folder := len(words) == 1 and os.path.isdir(words[0]):
        folder = real(Path(words[0]))
        program = read_program(folder, game, folder.name, protocol=protocol)
    else:
        protocol = protocol or common.protocol or _USUAL_PROTOCOLS.get(game, STDIO)
        program = Program(_name_of(words), protocol, (_executable(words[0], game), *words[1:]), Path.cwd())
    options = {**common.engine_options} if program.protocol in ENGINES else {}
    own = {name.lower() for name in written.options}
    options = {name: value for name, value in options.items() if name.lower() not in own} | written.options
    if objection := why_unfit(program.protocol, options, limits):
        raise ValueError(objection)
    return Contestant(fit_name(program.name), limits, local=LocalPlayer(program, options, limits, is_folder))


def _check_has_limit(written: WrittenPlayer, player: Contestant, common: Common) -> None:
    """Or it would get the game's own clock, though it was to have none. A house player limits itself."""
    has_no_clock = "time_control" in written.limits or (common.has_no_clock and not player.house)
    if has_no_clock and player.limits == SearchLimits():
        others = "a movetime" if player.house else "a depth, nodes or a movetime"
        raise ValueError(f"with a tc of inf nothing ends its search; give it {others}")


def _executable(word: str, game: str) -> str:
    """A file here that is not on the PATH needs no `./`."""
    if shutil.which(word):
        return word
    if not os.path.isfile(word):
        house = ", ".join(house_name(game, strategy) for strategy in strategies_of(game))
        raise ValueError(f"there is no command or folder {word[:100]!r}, and the house players are {house}")
    if not os.access(word, os.X_OK):
        raise ValueError(f"{word} is not executable; give its folder, or a command such as 'python3 bot.py'")
    return os.path.join(os.curdir, word)


def _main_file(words: Sequence[str]) -> Path:
    """Of `python3 bot.py`, that is not Python."""
    scripts = filter(os.path.isfile, words[1:]) if _INTERPRETER.fullmatch(os.path.basename(words[0])) else iter(())
    return Path(next(scripts, words[0]))


def _name_of(words: Sequence[str]) -> str:
    file = _main_file(words)
    return file.stem if file.suffix[1:].isalpha() else file.name


def _distinct_names(given: Sequence[str], players: Sequence[Contestant]) -> list[str]:
    """Those that the user gave stay as they are."""
    taken: set[str] = set()
    for name in filter(None, given):
        if key_of(name) in taken:
            raise ClientError(f"two players have the name {name}")
        taken.add(key_of(name))
    unnamed = [player for player, name in zip(players, given, strict=True) if not name]
    names = []
    for name, player in zip(given, players, strict=True):
        if not name:
            wanted = _by_folder(player, [each for each in unnamed if each.name == player.name])
            candidates = chain([wanted], (numbered(wanted, number) for number in count(2)))
            taken.add(key_of(name := next(each for each in candidates if key_of(each) not in taken)))
        names.append(name)
    return names


def _by_folder(player: Contestant, namesakes: Sequence[Contestant]) -> str:
    """`new/bin/sf` and `old/bin/sf` are new-sf and old-sf."""
    for folders in zip(*map(_folders_upwards, [player, *namesakes]), strict=False):
        if len(set(folders)) > 1:
            return fit_name(f"{folders[0]}-{player.name}")
    return player.name


def _folders_upwards(player: Contestant) -> list[str]:
    if not (local := player.local):
        return []
    path = local.program.folder if local.is_folder else _main_file(local.program.words)
    return [folder.name for folder in Path(os.path.abspath(shutil.which(str(path)) or path)).parents][:-1]


def _named(player: Contestant, name: str) -> Contestant:
    local = player.local and replace(player.local, program=replace(player.local.program, name=name))
    return replace(player, name=name, local=local)
