"""What the terminal client makes of a board of rows, and of a game that goes on after a forfeit."""

import asyncio

from click import unstyle

from gamehall_clients.terminal.activity import Activity
from gamehall_clients.terminal.messages import Message, read_message


def told(activity, event, *headers):
    message = Message(f"EVENT {event}", [("Game", "7"), *(tuple(header.split(": ")) for header in headers)])
    return unstyle(activity.event(message)).splitlines()


def playing_as(name):
    activity = Activity()
    activity.name = name
    told(activity, "start", "Kind: cards", "Seat: North")
    return activity


def test_rows_are_shown_as_the_board_with_their_indents():
    async def read():
        reader = asyncio.StreamReader()
        reader.feed_data(b"EVENT state\r\nGame: 7\r\nBoard:   x\\no\r\nRow:   x\r\nRow: o\r\nTurn: bob\r\n\r\n")
        return await read_message(reader)

    assert unstyle(playing_as("bob").event(asyncio.run(read()))).splitlines() == ["", "  x", "o", "", "Your turn."]


def test_a_player_sees_who_is_out_and_plays_on():
    lines = told(playing_as("bob"), "state", "Board: 1", "Turn: bob cy", "Forfeit: ann timeout")
    assert lines[-2:] == ["Out: ann ran out of time.", "Your turn."]


def test_a_player_who_is_out_is_told_once_and_then_gets_the_places():
    ann, state = playing_as("ann"), ("state", "Board: 1", "Turn: bob cy", "Forfeit: ann resigned")
    assert told(ann, *state)[-1] == "You are out. Wait for the result, or start another game."
    assert told(ann, *state) == []
    places = "Place: 1 cy 2.5", "Place: 2 bob 1", "Place: 3 ann 4"
    assert told(ann, "end", "Result: loss", "Reason: most points", *places) == [
        "Game 7 is over: most points. You lose.",
        "  1. cy, score 2.5",
        "  2. bob, score 1",
        "  3. ann, score 4",
    ]
