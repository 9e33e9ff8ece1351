"""The text protocol: the lobby's commands, in a form that can be typed into `nc`."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Final

from pydantic import Field
from pydantic_core import from_json, to_json

from gamehall_bus.config.settings import Settings
from gamehall_games.game import Json, Options
from gamehall_gateway.adapters.text_requests import METHODS, parse, spelling_of
from gamehall_gateway.lobby.commands.by_name import LOBBY_COMMANDS
from gamehall_gateway.lobby.commands.dispatch import Command, perform
from gamehall_gateway.lobby.conversation import Request
from gamehall_gateway.lobby.host import LobbyHost
from gamehall_gateway.lobby.lobby_session import LobbySession
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.sessions.events import Ended, Event, Moved, Ranked, Remark, Started, State, Timed, Wait
from gamehall_proto.endings import describe, result_for
from gamehall_proto.errors import STATUS, HallError
from gamehall_proto.escapes import escaped
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.places import places_of, scores_of
from gamehall_proto.protocols import PROTOCOLS

MAX_LINE_BYTES: Final = 4096
MAX_ROWS_CHARACTERS: Final = 16_384
"""A longer board is not shown row by row, which could make its message many times as long."""
ACTIONS_PER_PAGE: Final = 100
_REPLACED_BY_TIME_CONTROLS: Final = ("clock_s", "increment_s", "move_timeout_s")

Headers = Iterable[tuple[str, object]]


class TextSession(LobbySession):
    __slots__ = ("_legal", "_state")

    max_line_bytes = MAX_LINE_BYTES
    turns_only = not PROTOCOLS["text"].real_time

    def __init__(self, host: LobbyHost, wire: Wire) -> None:
        super().__init__(host, wire)
        self._state = b""
        """The last one that the player was shown, until its legal actions are asked for."""
        self._legal: list[Json] | None = None

    def show(self, view: bytes, prompt: bool) -> None:
        self._state, self._legal = view, None
        super().show(view, prompt)

    def legal_actions(self) -> list[Json]:
        if self.seat is None:
            raise HallError("no_game", "you are not in a game")
        if not self.seat.owes_move:
            raise HallError("not_your_turn", "it is not your turn")
        if self._state:
            self._state, self._legal = b"", from_json(self._state).get("legal")
        if self._legal is None:
            raise HallError("conflict", "this game does not list its actions")
        return self._legal

    @classmethod
    def goodbye(cls, settings: Settings, text: str, code: str = "unavailable") -> bytes:
        return _message("EVENT bye", [("Reason", text)])

    def read(self, message: bytes | None, request: Request) -> None:
        if message is None:
            raise HallError("too_large", f"a line has at most {MAX_LINE_BYTES} bytes")
        try:
            line = message.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise HallError("bad_request", "the line is not UTF-8") from None
        request.command, request.arguments = parse(line, self.host.settings.lobby.default_game)

    def perform(self, request: Request) -> None:
        if request.command == "help":
            self.succeed(request)
        else:
            perform(_COMMANDS, self, request)

    def encode_success(self, request: Request, result: dict[str, Json]) -> bytes:
        return _message("200 OK", _headers_of(request.command, result))

    def encode_failure(self, request: Request, error: HallError) -> bytes:
        return _message(f"{STATUS.get(error.code, 400)} ERROR", [("Reason", error)])

    def encode_event(self, event: Event) -> bytes:
        match event:
            case State(info, _, encoded, _):
                state = from_json(encoded)
                turn = " ".join(info.players[seat] for seat in state["to_act"])
                headers = [("Game", info.game), *_board(state["view"]), ("Turn", turn)]
                return _message("EVENT state", [*headers, *_extras(state, info.players)])
            case Timed():
                return b""  # Lines of text show no running clock that could need correcting.
            case Moved(info, _, moves):
                listed = [("Move", _move(from_json(move), info.players)) for move in moves]
                return _message("EVENT moves", [("Game", info.game), *listed])
            case Started(info, seat, options, catalog):
                opponents = [("Opponent", name) for index, name in enumerate(info.players) if index != seat]
                seat_name = catalog["seat_names"][seat] if catalog else seat
                headers = [("Game", info.game), *opponents, ("Seat", seat_name), ("Kind", info.kind)]
                return _message("EVENT start", [*headers, *_own_options(options)])
            case Ended(info, ending, seat):
                result = [] if seat is None else [("Result", result_for(ending, seat))]
                winner = " ".join(info.players[index] for index in ending.winners)
                headers = [("Game", info.game), *result, ("Winner", winner), ("Reason", describe(ending, info.players))]
                return _message("EVENT end", [*headers, *_places(ending, info.players)])
            case Remark(game, author, text):
                return _message("EVENT comment", [("Game", game), ("From", author), ("Text", text)])
            case Ranked(tournament, status, rank):
                return _message("EVENT tournament", [("Tournament", tournament), ("Status", status), ("Rank", rank)])
            case Wait():
                return _message("EVENT wait", [])


def _list_legal(session: TextSession, request: Request, /, page: Annotated[int, Field(ge=1)] = 1) -> None:
    legal, end = session.legal_actions(), page * ACTIONS_PER_PAGE
    more = page + 1 if len(legal) > end else None
    session.succeed(request, {"actions": legal[end - ACTIONS_PER_PAGE : end], "more": more})


_COMMANDS: Final = {**LOBBY_COMMANDS, "legal": Command(_list_legal)}


def _headers_of(command: str, result: dict[str, Json]) -> Iterator[tuple[str, object]]:
    match command:
        case "help":
            yield from (("Command", f"{method.syntax} - {method.purpose}") for method in METHODS.values())
        case "login":
            yield "Name", result["name"]
        case "who":
            yield from (("Player", player["name"]) for player in result["players"])
        case "games":
            yield from (("Game", _listing(game)) for game in result["games"])
        case "legal":
            yield from (("Action", spelling_of(action)) for action in result["actions"])
        case "observe":
            yield "Game", _listing(result)
            yield from _terms(result)
    if result.get("more"):
        yield "More", result["more"]


def _listing(game: Json) -> str:
    return f"{game['game']} {game['kind']} {' '.join(game['players'])}"


def _own_options(options: str) -> Iterator[tuple[str, object]]:
    """Those that the game adds to the clocks, since they may change its rules."""
    for key, value in from_json(options).items():
        if key not in Options.model_fields:
            yield "Option", _option(key, value)


def _terms(game: Json) -> Iterator[tuple[str, object]]:
    """The options of an observed game, less the clocks that it does not use."""
    controls = game.get("time_controls", ())
    for key, value in game["options"].items():
        if key not in Options.model_fields or (value and not (controls and key in _REPLACED_BY_TIME_CONTROLS)):
            yield "Option", _option(key, value)
    for name, control in zip(game["players"], controls, strict=False):
        yield "Time-Control", " ".join([name, *(_option(key, value) for key, value in control.items() if value)])


def _option(key: str, value: Json) -> str:
    return f"{key}={value if isinstance(value, str) else to_json(value).decode()}"


def _move(move: Json, players: list[str]) -> str:
    return " ".join([str(move.get("number", "-")), players[move["seat"]], move.get("notation", "")]).rstrip()


def _board(view: Json) -> Headers:
    """A view that is a string, or has one as its `board`, is shown as that. Any other is shown as JSON."""
    board = view.get("board") if isinstance(view, dict) else view
    if not isinstance(board, str):
        return [("Board", to_json(view).decode())]
    if "\n" not in board or len(board) > MAX_ROWS_CHARACTERS:
        return [("Board", board)]
    return [("Board", board), *(("Row", row) for row in board.splitlines())]


def _extras(state: Json, players: list[str]) -> Iterator[tuple[str, object]]:
    if "clocks_ms" in state:
        yield "Clocks", " ".join("-" if ms is None else f"{ms / 1000:.1f}" for ms in state["clocks_ms"])
    for name, ms in zip(players, state.get("times_left_ms", ()), strict=False):
        if ms is not None:
            yield "Time-Left", f"{name} {ms / 1000:.1f}"
    if "draw_offer" in state:
        yield "Draw-Offer", players[state["draw_offer"]]
    for forfeit in state.get("forfeits", ()):
        yield "Forfeit", f"{players[forfeit['seat']]} {forfeit['reason']}"


def _places(ending: Ending, players: list[str]) -> Iterator[tuple[str, object]]:
    """The best first. In a game for two without scores, they would say no more than the winner does."""
    scores = scores_of(ending)
    if not ending.void and (scores or len(players) > 2):
        places = places_of(ending, len(players))
        for seat in sorted(range(len(players)), key=places.__getitem__):
            yield "Place", f"{places[seat]} {players[seat]}" + (f" {scores[seat]}" if scores else "")


def _message(first_line: str, headers: Headers) -> bytes:
    lines = [first_line, *(f"{key}: {escaped(str(value))}" for key, value in headers), "", ""]
    return "\r\n".join(lines).encode()
