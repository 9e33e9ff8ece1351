"""What the user is doing in the hall. Each message updates that, and is put into words. No I/O."""

from dataclasses import dataclass

from click import style

from gamehall_clients.terminal.boards import HINTS, draw
from gamehall_clients.terminal.commands import COMMANDS
from gamehall_clients.terminal.messages import Message
from gamehall_proto.endings import describe_forfeit
from gamehall_proto.journal_pb2 import Forfeit

_RESULTS = {"win": "You win. Well played!", "loss": "You lose.", "draw": "A draw.", "void": "No result."}
_OUT = "You are out. Wait for the result, or start another game."
_NOT_LISTED = ("Game", "Board", "Row", "Turn", "Forfeit", "Time-Left")


@dataclass(frozen=True)
class Game:
    id: str
    kind: str
    seat: str = ""


class Activity:
    def __init__(self) -> None:
        self.name = ""
        self.automatic = False
        self.playing: Game | None = None
        self.observing: Game | None = None
        self.my_turn = False
        self.is_out = False
        """The user has forfeited a game that goes on."""
        self.expects_game = False
        """A game may yet start without the user's asking: by a challenge, or by automatic pairing."""

    def response(self, word: str, argument: str, message: Message) -> str:
        if word == "play":
            self.expects_game = message.ok or self.automatic
            if self.is_out:
                self.playing, self.is_out = None, False
        if not message.ok:
            return ""
        if COMMANDS[word].needs_turn or word == "resign":
            self.my_turn = False
        match word:
            case "login":
                self.name, self.automatic, self.expects_game = message["Name"], len(argument.split()) > 1, True
                return f"Logged in as {self.name}."
            case "who":
                return _listing(word, message, message.all("Player")) or "Nobody is available."
            case "games":
                return _listing(word, message, [*map(_title, message.all("Game"))]) or "No games are being played."
            case "legal":
                return _listing(word, message, message.all("Action"))
            case "observe":
                self.observing = Game(*_fields(message["Game"])[:2])
                return _observing(message)
            case "unobserve":
                self.observing = None
                return "No longer observing."
            case "exit":
                return "Goodbye."
        return ""

    def event(self, message: Message) -> str:
        match message.event:
            case "wait":
                return "Waiting for an opponent."
            case "start":
                return self._start(message)
            case "state":
                return self._state(message)
            case "moves":
                return "\n".join(map(_move, message.all("Move")))
            case "end":
                return self._end(message)
            case "comment":
                return f"{style(message['From'], bold=True)}: {message['Text']}"
        return ""

    def _start(self, message: Message) -> str:
        game = self.playing = Game(message["Game"], message["Kind"], message["Seat"])
        hint = HINTS.get(game.kind, "Act with: move ACTION. List the actions with: legal")
        return f"Game {game.id}: {game.kind} against {', '.join(message.all('Opponent'))}. You are {game.seat}.\n{hint}"

    def _state(self, message: Message) -> str:
        games = (game for game in (self.playing, self.observing) if game and game.id == message["Game"])
        game = next(games, Game(message["Game"], ""))
        if game is self.playing and self.is_out:
            return ""
        to_move = message["Turn"].split()
        lines = ["", "\n".join(message.all("Row")) or draw(game.kind, message["Board"], game.seat), ""]
        lines += [f"{key}: {value}" for key, value in message.headers if key not in _NOT_LISTED]
        lines += map(_time_left, message.all("Time-Left"))
        forfeits = {name: reason for name, _, reason in (each.partition(" ") for each in message.all("Forfeit"))}
        lines += [f"Out: {describe_forfeit(Forfeit(reason=reason), name)}." for name, reason in forfeits.items()]
        if game is self.playing:
            self.my_turn, self.is_out = self.name in to_move, self.name in forfeits
        if game is self.playing and self.is_out:
            lines.append(style(_OUT, bold=True))
        elif game is self.playing and self.my_turn:
            lines.append(style("Your turn.", bold=True))
        elif to_move:
            lines.append(f"Game {game.id}: {', '.join(to_move)} to move.")
        return "\n".join(lines)

    def _end(self, message: Message) -> str:
        if result := message["Result"]:
            self.playing, self.my_turn, self.is_out, self.expects_game = None, False, False, self.automatic
            verdict = _RESULTS.get(result, result)
        else:
            self.observing = None
            verdict = f"Won by {message['Winner']}." if message["Winner"] else "Nobody wins."
        summary = f"Game {message['Game']} is over: {message['Reason']}. {style(verdict, bold=True)}"
        return "\n".join([summary, *map(_placing, message.all("Place"))])


def _observing(message: Message) -> str:
    lines = [f"Observing game {_title(message['Game'])}."]
    if options := message.all("Option"):
        lines.append(f"Options: {', '.join(options)}")
    return "\n".join([*lines, *(f"Time control: {each}" for each in message.all("Time-Control"))])


def _move(header: str) -> str:
    number, _, rest = header.partition(" ")
    name, _, notation = rest.partition(" ")
    return f"  {'' if number == '-' else f'{number}. '}{name}: {notation or '(secret)'}"


def _time_left(header: str) -> str:
    name, _, seconds = header.partition(" ")
    return f"{name} has {seconds} s left for this move."


def _placing(header: str) -> str:
    place, _, rest = header.partition(" ")
    name, _, score = rest.partition(" ")
    return f"  {place}. {name}, score {score}" if score else f"  {place}. {name}"


def _fields(listing: str) -> tuple[str, str, list[str]]:
    game, _, rest = listing.partition(" ")
    kind, _, players = rest.partition(" ")
    return game, kind, players.split()


def _title(listing: str) -> str:
    game, kind, players = _fields(listing)
    return f"{game}: {kind}, {' vs '.join(players)}"


def _listing(word: str, message: Message, rows: list[str]) -> str:
    more = [f"For more: {word} {message['More']}"] if message["More"] else []
    return "\n".join([*(f"  {row}" for row in rows), *more])
