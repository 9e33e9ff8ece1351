"""What clients of each protocol send, when they are right."""

import inspect

from hypothesis import strategies as st

from gamehall_games.catalog import load_game
from gamehall_gateway.adapters.json_lines import COMMANDS
from gamehall_gateway.adapters.text_requests import METHODS
from gamehall_proto import protocols
from gamehall_proto.tokens import seat_token
from tests.system.fuzz.inputs import among, as_json, mostly, numbers, objects, scalars, spoilt, texts, values
from tests.system.simulation.world import SECRET

KINDS = ("battle", "chess", "corral", "go", "tictactoe")
PROTOCOLS = sorted(name for name, protocol in protocols.PROTOCOLS.items() if protocol.switchable)
FENS = among(
    "r3k2r/pPp2ppp/8/3pP3/8/8/P4PpP/R3K2R w KQkq d6 0 20",
    "k7/8/8/8/8/K7/4p3/8 b - - 99 1",
    "4k3/8/8/8/8/8/8/RN2K1NR w KQ - 0 1",
)

_small = mostly(st.integers(0, 9), numbers)
_pixel = mostly(st.integers(0, 400), numbers)
names = mostly(among("eve", "fay", "EVE", "ann", "guest", "eve#token"), texts)
kinds = among(*KINDS)

ACTIONS = {
    "battle": st.tuples(st.just("mouse"), _pixel, _pixel)
    | st.tuples(st.just("key"), among(*b"abszA09") | numbers, _pixel, _pixel),
    "chess": spoilt(
        among("e2e4", "e7:e5", "Nf3", "O-O", "e1h1", "b7a8n", "bxa8=K", "e5d6", "e2e1", "Q@e4", "--"), texts
    ),
    "corral": st.lists(st.tuples(_small, _small), max_size=3),
    "go": spoilt(st.just("pass") | st.builds("{}-{}".format, _small, _small), texts),
    "tictactoe": _small,
}
actions = st.one_of(*ACTIONS.values(), values)


def options_of(kind):
    """A few of the game's options."""
    known = {
        "fen": spoilt(FENS, texts),
        "slots": st.lists(_small, max_size=3),
        "knights": spoilt(st.just("1-9"), texts),
    }
    pairs = [
        st.tuples(st.just(name), mostly(known.get(name, st.just(field.default) | numbers), values))
        for name, field in load_game(kind).options_type.model_fields.items()
    ]
    return st.lists(st.one_of(pairs), max_size=2).map(dict)


options = st.one_of([options_of(kind) for kind in KINDS])
_ARGUMENTS = {
    "action": actions,
    "auto": st.none() | kinds,
    "fault": st.booleans(),
    "game": kinds | _small,
    "games": st.lists(kinds, max_size=2),
    "heartbeat_s": st.none() | _small,
    "moves": st.booleans(),
    "name": names,
    "observer": st.booleans(),
    "opponent": names,
    "options": options,
    "protocol": among(*PROTOCOLS),
    "reason": texts,
    "skip_states": st.booleans(),
    "text": texts,
    "token": st.just("") | spoilt(st.just(seat_token(SECRET, game=999, seat=0, key="")), texts),
    "version": st.just(1),
}


def _request(command):
    taken = list(inspect.signature(COMMANDS[command].run).parameters)[2:]
    return objects(
        {"do": st.just(command), "id": mostly(_small, scalars)} | {n: _ARGUMENTS.get(n, _small) for n in taken}
    )


def _line(*words):
    return st.tuples(*words).map(lambda said: " ".join(map(str, said)).encode() + b"\n")


_notes = st.dictionaries(st.sampled_from(["score", "mate", "depth"]), st.integers(-2, 2) | actions, max_size=2)
_move = st.fixed_dictionaries(
    {"do": st.just("move"), "action": actions, "position": st.integers(1, 2)}, optional={"note": _notes}
)

# A protocol that is not described here is sent lines of any text.
MESSAGES = dict.fromkeys(PROTOCOLS, _line(texts)) | {
    "battle": ACTIONS["battle"].flatmap(lambda words: _line(*map(st.just, words)))
    | _line(among("connect -", "connect host", "disconnect"), among(0, 5000) | numbers),
    "chess": _line(ACTIONS["chess"]) | _line(names) | _line(names, st.just("vs"), names),
    "corral": st.lists(st.binary(min_size=2, max_size=2), max_size=3).map(lambda s: bytes([3, len(s)]) + b"".join(s))
    | among(b"\0\2no", b"\1\7", b"\2", b"\3\0", b"\4", b"\5", b"\6"),
    "go": (ACTIONS["go"] | names | st.just("OK")).map(as_json),
    "json_lines": mostly(st.one_of([_request(name) for name in COMMANDS]), _move).map(lambda r: as_json(r) + b"\n"),
    "text": _line(among(*METHODS), st.just("") | _small | names | actions.map(as_json).map(bytes.decode))
    | _line(among("PLAY", "LOGIN"), names, among("", "AUTO"), kinds)
    | _line(st.just("OBSERVE"), _small, among("", "MOVES") | texts),
}
