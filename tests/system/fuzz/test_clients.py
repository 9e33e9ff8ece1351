"""What the clients make of a server or a keyboard that says anything."""

import asyncio
from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import Mock

import chess
from click import unstyle
from hypothesis import example, given
from hypothesis import strategies as st

from gamehall_clients import ClientError
from gamehall_clients.numeric.game import _Game
from gamehall_clients.numeric.moves import read_move
from gamehall_clients.numeric.wire import Wire
from gamehall_clients.sdk.connection import Connection
from gamehall_clients.terminal.client import Client
from gamehall_clients.terminal.commands import COMMANDS
from gamehall_proto.names import is_plain
from tests.system.fuzz.inputs import among, as_json, mostly, objects, spoilt, texts
from tests.system.fuzz.messages import ACTIONS, FENS, kinds


def streams(*messages):
    whole = st.lists(st.one_of(messages), min_size=1, max_size=6).map(b"".join)
    return whole | spoilt(whole)


def reader_of(data):
    reader = asyncio.StreamReader()
    reader.feed_data(data)
    reader.feed_eof()
    return reader


@given(FENS, ACTIONS["chess"])
def test_a_typed_chess_move_is_legal_or_explained(fen, text):
    board = chess.Board(fen)
    try:
        move = read_move(board, text)
    except ValueError as error:
        assert type(error) is ValueError and str(error).isprintable()
    else:
        assert move in board.legal_moves


@given(
    among("0", "1"), streams(among(b"0\n", b"1\n", b"2\n", b"-1\n"), ACTIONS["chess"].map(lambda m: f"{m}\n".encode()))
)
def test_the_numeric_chess_client_ends_with_a_result_or_its_own_error(seat, data):
    async def first_move(board):
        return next(iter(board.legal_moves))

    async def play():
        await _Game(Wire(reader_of(b"0\n" + data), Mock()), seat, first_move, as_fen=True).play()

    with suppress(ClientError):
        asyncio.run(play())


_HEADERS = {
    "Game": among("1", "1 go ann bob") | texts,
    "Kind": kinds,
    "Board": spoilt(FENS | among("X...O....", "B./.W"), texts),
    **dict.fromkeys(("Seat", "Turn", "Name", "Result", "Reason", "More", "Text"), mostly(st.just("ann"), texts)),
}
_text_messages = st.builds(
    lambda first, headers: "\r\n".join([first, *map(": ".join, headers.items()), "", ""]).encode(),
    among("EVENT start", "EVENT state", "EVENT end", "EVENT comment", "EVENT bye", "200 OK", "400 ERROR"),
    st.fixed_dictionaries(_HEADERS),
)


@given(
    st.lists(spoilt(among(*(each.syntax for each in COMMANDS.values())), texts), max_size=4), streams(_text_messages)
)
def test_the_terminal_sends_a_line_for_a_line_and_shows_no_control_character(typed, data):
    shown, writer = [], Mock()

    async def visit():
        client = Client(writer, SimpleNamespace(show=shown.append, complain=shown.append), auto=True, sends_tokens=True)
        commands = [asyncio.create_task(client.perform(line)) for line in typed]
        await asyncio.sleep(0)
        try:
            await client.listen(reader_of(data))
        except ClientError as error:
            shown.append(str(error))
        for command in commands:
            if command.done():
                command.result()

    asyncio.run(visit())
    assert all(call.args[0].count(b"\n") == 1 for call in writer.write.call_args_list)
    assert all(is_plain(line) for text in shown for line in unstyle(text).split("\n"))


_cause = {"error": st.just("busy"), "message": texts}
_json_messages = objects({"ok": st.booleans(), **_cause}) | objects({"event": among("bye", "ping", "wait"), **_cause})


@given(streams(_json_messages.map(lambda message: as_json(message) + b"\n")))
@example(b'{"ok":false}\n')
def test_a_bots_request_ends_in_a_response_or_its_own_error(data):
    async def ask():
        connection, loop = Connection(Mock(), silence_s=60), asyncio.get_running_loop()
        loop.call_soon(connection.data_received, data)
        loop.call_soon(connection.connection_lost, None)
        await connection.request("who")
        while True:
            assert "event" in await connection.event()

    with suppress(ClientError):
        asyncio.run(ask())
