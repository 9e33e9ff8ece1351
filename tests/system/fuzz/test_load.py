"""What the load tool's bots make of a server that says anything."""

import asyncio
from unittest.mock import Mock, patch

from hypothesis import example, given
from hypothesis import strategies as st

from gamehall_clients.load.plan import Plan
from gamehall_clients.load.tally import Tally
from gamehall_clients.load.worker import BOTS
from gamehall_proto.corral import Codec, Dialect
from gamehall_proto.names import is_plain
from tests.system.fuzz.inputs import among, as_json, cuts, mostly, objects, pieces, spoilt, texts, values
from tests.system.fuzz.messages import FENS

_NAME = "load-0"
_CODEC = Codec(Dialect())
_games = among("tictactoe", "chess", "go", "corral", "plug-in")
_boards = mostly(st.just("X...O....") | FENS, spoilt(among("XOXOXOXOX", '{"board":1}') | FENS, texts))
_results = among("win", "void")


def streams(start, *others):
    rest = st.lists(st.one_of(*reversed(others), start), min_size=1, max_size=5).map(b"".join)
    whole = st.tuples(mostly(start, st.just(b"")), rest).map(b"".join)
    return mostly(whole, spoilt(whole))


def line(fields):
    return as_json(fields) + b"\n"


def json_message(**fields):
    return objects({k: v if isinstance(v, st.SearchStrategy) else st.just(v) for k, v in fields.items()}).map(line)


def text_message(first, **headers):
    fill_in = "".join(f"{name}: {{}}\r\n" for name in headers).format
    return st.tuples(*headers.values()).map(lambda given: f"{first}\r\n{fill_in(*given)}\r\n".encode())


def check(protocol, game, think_ms, chunks):
    """Returns the tally, once the connection is over."""
    tally, transport, thoughts = Tally(), Mock(), []

    def think(_delay_s, move):
        thoughts.append(asyncio.Handle(move, (), asyncio.get_running_loop()))
        return thoughts[-1]

    async def listen():
        with patch("secrets.token_hex", return_value="0"):
            bot = BOTS[protocol].factory(Plan(protocol=protocol, game=game, think_ms=think_ms), tally)()
        asyncio.get_running_loop().call_later = think
        bot.connection_made(transport)
        for chunk in chunks:
            if not transport.close.called:
                bot.data_received(chunk)
            due = [thought for thought in thoughts if not thought.cancelled()]
            assert len(due) <= (0 if transport.close.called else 1) and tally.playing in (0, 1)
            thoughts.clear()
            for thought in due:
                thought._run()
        bot.connection_lost(None)
        assert await bot.closed or tally.errors

    asyncio.run(listen())
    assert tally.playing == 0
    assert all(type(detail) is str and is_plain(detail) and len(detail) <= 2000 for detail in tally.examples.values())
    return tally


_START = {"event": "start", "game": 1, "kind": "tictactoe", "seat": 0, "players": [_NAME, "zoe"], "options": {}}
_STATE = {"event": "state", "your_turn": True, "position": 1, "view": {"board": "." * 9}, "legal": None}
_END = {"event": "end", "result": "win", "message": "three in a row"}
_json_streams = streams(
    json_message(**_START),
    json_message(ok=st.booleans(), message=texts),
    json_message(event="bye", message=texts),
    json_message(**_END | {"result": _results, "message": texts}),
    json_message(**_STATE | {"view": objects({"board": _boards}), "legal": mostly(among(None, [1]), values)}),
)


def test_a_turn_that_is_put_twice_gets_one_move_and_is_no_error():
    cut_short = line(_START) + line(_STATE) + line(_END)
    tally = check("json", "tictactoe", 1, [cut_short, line(_START), line(_STATE) * 2, line(_END)])
    assert (tally.moves, tally.games, list(tally.errors)) == (1, 2, ["dropped"])


@given(_games, among(0, 1), _json_streams, cuts)
@example("tictactoe", 0, line(_STATE), [])
@example("corral", 0, line(_START) + line(_STATE | {"view": {"size": 10**6, "knights": []}}), [])
@example("tictactoe", 0, b"[" * 3000 + b"\n", [])
@example("tictactoe", 0, line(_START) * 2, [])
@example("tictactoe", 1, line(_START) + line(_STATE | {"view": {"board": ""}}), [])
@example("tictactoe", 1, line({"ok": False, "message": "no"}) + line(_START) + line(_STATE), [])
@example("tictactoe", 0, line({"ok": False, "message": None}), [])
@example("tictactoe", 0, line({"ok": False, "message": "\ud800\x1b[2J" * 999}), [])
def test_a_json_bot_counts_what_it_cannot_follow_and_its_counts_stay_true(game, think_ms, data, places):
    check("json", game, think_ms, pieces(data, places))


_text_streams = streams(
    text_message("EVENT start", Game=mostly(st.just("1"), texts), Opponent=mostly(st.just("zoe"), texts)),
    text_message("400 ERROR", Reason=texts),
    text_message("EVENT bye", Reason=texts),
    text_message("EVENT end", Result=_results, Reason=texts),
    text_message("EVENT state", Turn=mostly(st.just(_NAME), texts), Board=_boards),
)


@given(_games, among(0, 1), _text_streams, cuts)
@example("chess", 0, b"EVENT end\r\nResult: win\r\nReason: mate\r\n\r\n", [])
def test_a_text_bot_counts_what_it_cannot_follow_and_its_counts_stay_true(game, think_ms, data, places):
    check("text", game, think_ms, pieces(data, places))


_corral_streams = streams(
    st.just(_CODEC.game(7)),
    among(_CODEC.win, _CODEC.lose, _CODEC.play, _CODEC.error("no"), _CODEC.move(b"")),
    st.lists(among(b"\6\0", b"\4\1", b"\2\2", b"\0\6"), min_size=1, max_size=2).map(b"".join).map(_CODEC.move),
)


@given(among(0, 1), _corral_streams, cuts)
@example(1, _CODEC.game(7) + _CODEC.move(b"\6\0") + _CODEC.win + _CODEC.game(7), [])
def test_a_corral_bot_counts_what_it_cannot_follow_and_its_counts_stay_true(think_ms, data, places):
    check("corral", "corral", think_ms, pieces(data, places))
