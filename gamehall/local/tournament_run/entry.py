"""An entry, as a row of the roster gives it: a name, a command, and the protocol that the command speaks."""

import os
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from gamehall.local.child import role_command
from gamehall.local.reservations import LOOPBACK
from gamehall.options.roster import people_in
from gamehall_clients import ClientError
from gamehall_clients.programs.engines import PROTOCOLS as ENGINES
from gamehall_gateway.adapters.by_protocol import ADAPTERS
from gamehall_gateway.lobby.lobby_session import LobbySession
from gamehall_matchmaker.games.catalog import Catalog, Terms
from gamehall_proto.errors import needs_real_time
from gamehall_proto.option_limits import encode_limits
from gamehall_proto.roster.people import Person

_GAME_OF: Final[dict[str, str | None]] = {
    "corral": "corral",
    "text": None,
    "chess": "chess",
    "go": "go",
    "json": None,
    **{protocol: engine.game for protocol, engine in ENGINES.items()},
}
"""By protocol. `None` is any game."""
_USUAL_PROTOCOL: Final = {"corral": "corral", "chess": "chess", "go": "go", "tictactoe": "text"}
_PLACEHOLDER: Final = re.compile(r"\{(host|port|name)\}")
_SHELL_WORDS: Final = ("&&", "||", "|", "&", ">", ">>", "<", "2>&1")
_MAX_COMMAND_CHARACTERS: Final = 8192
_OUR_VARIABLES: Final = ("HALL_", "GAMEHALL_")


@dataclass(frozen=True)
class Entry:
    person: Person
    protocol: str
    words: tuple[str, ...]
    folder: Path
    """Where it runs."""

    @property
    def name(self) -> str:
        return self.person.name

    @property
    def hall_protocol(self) -> str:
        """What the hall hears from it, by the name of the port."""
        return "json_lines" if self.protocol in ("json", *ENGINES) else self.protocol

    def command(self, port: int) -> list[str]:
        """What to run, so that it plays through that port."""
        values = self._values(port)
        words = [_PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in self.words]
        if self.protocol not in ENGINES:
            return words
        return [*role_command("engine"), f"--protocol={self.protocol}", f"--port={port}", "--wait", "--", *words]

    def environment(self, port: int) -> dict[str, str]:
        """Ours, less the hall's tokens and settings."""
        return {
            **{key: value for key, value in os.environ.items() if not key.upper().startswith(_OUR_VARIABLES)},
            **{f"HALL_{key.upper()}": value for key, value in self._values(port).items()},
            # So that `gamehall` is found even if its virtual environment is not activated.
            "PATH": os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)]),
            "PYTHONUNBUFFERED": "1",
        }

    def _values(self, port: int) -> dict[str, str]:
        return {"host": LOOPBACK, "port": str(port), "name": self.name}


def read_entries(roster: Path, game: str, name_column: str = "") -> list[Entry]:
    """Raises `ClientError`, with the entrant at fault."""
    people = people_in(roster, name_column)
    if "command" not in map(str.casefold, people[0].columns):
        raise ClientError(f"{roster} needs a column headed `name` and one headed `command`")
    entries = []
    for person in people:
        try:
            protocol, words = _protocol(person.cell("protocol"), game), _words(person.cell("command"))
        except ValueError as error:
            raise ClientError(f"{roster}: {person.name}: {error}") from None
        entries.append(Entry(person, protocol, words, roster.absolute().parent))
    return entries


def check_protocols(entries: list[Entry], catalog: Catalog, terms: Terms) -> None:
    """Raises `ClientError` if an entry's protocol cannot convey a game on these terms."""
    for entry in entries:
        adapter = ADAPTERS[entry.hall_protocol]
        if issubclass(adapter, LobbySession) and adapter.turns_only and catalog.rules[terms.kind].tick_ms:
            raise ClientError(f"{entry.name}: {needs_real_time(terms.kind)}")
        if objection := catalog.objection(entry.name, encode_limits(adapter.protocol_limits), terms):
            raise ClientError(objection)


def _protocol(cell: str, game: str) -> str:
    protocol = cell.casefold() or _USUAL_PROTOCOL.get(game, "json")
    if protocol not in (suitable := [each for each, its_game in _GAME_OF.items() if its_game in (None, game)]):
        raise ValueError(f"{cell[:40]!r} is not a protocol for {game}; write one of {', '.join(suitable)}")
    return protocol


def _words(cell: str) -> tuple[str, ...]:
    if len(cell) > _MAX_COMMAND_CHARACTERS:
        raise ValueError(f"a command has at most {_MAX_COMMAND_CHARACTERS} characters")
    try:
        words = tuple(shlex.split(cell))
    except ValueError as error:
        raise ValueError(f"its command cannot be read: {str(error).lower()}") from None
    if not words:
        raise ValueError("it has no command")
    if operator := next((word for word in words if word in _SHELL_WORDS), None):
        raise ValueError(f"its command has {operator}, which needs a shell; write sh -c '...'")
    return words
