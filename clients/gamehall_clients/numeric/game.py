"""Plays one game. The protocol sends only moves, so the client keeps a board of its own."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing

import chess
import click

from gamehall_clients.numeric.moves import read_move
from gamehall_clients.numeric.wire import DRAW, GameOver, Wire, strange
from gamehall_clients.sdk.dial import dial
from gamehall_clients.terminal.boards import draw

Player = Callable[[chess.Board], Awaitable[chess.Move | None]]
"""Gives a legal move, or `None` to resign."""


async def play_game(host: str, port: int, greeting: str, player: Player, *, as_fen: bool) -> None:
    """Show the game as it goes, and its result. Raises `ClientError` if there is none."""
    reader, writer = await asyncio.open_connection(sock=dial(host, port))
    with closing(writer):
        wire = Wire(reader, writer)
        wire.send(greeting)
        click.echo("Waiting for an opponent.")
        seat = await wire.read()
        if seat not in ("0", "1"):
            raise strange(repr(seat[:40]))
        click.echo(f"You are {_side(seat)}.")
        await _Game(wire, seat, player, as_fen).play()


class _Game:
    def __init__(self, wire: Wire, seat: str, player: Player, as_fen: bool) -> None:
        self._wire = wire
        self._seat = seat
        self._player = player
        self._as_fen = as_fen
        self._board = chess.Board()

    async def play(self) -> None:
        self._show()
        try:
            await self._take_turns()
        except GameOver as over:
            click.echo(self._verdict(over.result))
        else:
            click.echo("You resign.")

    async def _take_turns(self) -> None:
        wire, board = self._wire, self._board
        turn = await wire.read()
        while turn == ("0" if board.turn == chess.WHITE else "1") and not _ending(board):
            if turn != self._seat:
                self._push(await self._their_move())
                turn = await wire.read()
                continue
            if (move := await wire.during(self._player(board.copy()))) is None:
                return
            wire.send(f"{move.uci()[:2]}:{move.uci()[2:]}")
            answer = await wire.read()
            turn = await wire.read()  # Only now is it certain that the answer was not the result.
            if answer != "0":
                raise strange(f"a refusal of the legal move {move.uci()}")
            self._push(move)
        raise await wire.result()

    async def _their_move(self) -> chess.Move:
        line = await self._wire.read()
        if line.isdigit():
            raise await self._wire.result()
        try:
            return read_move(self._board, line)
        except ValueError:
            raise strange(repr(line[:40])) from None

    def _push(self, move: chess.Move) -> None:
        board = self._board
        click.echo(f"{board.fullmove_number}{'.' if board.turn == chess.WHITE else '...'} {board.san(move)}")
        board.push(move)
        self._show()

    def _show(self) -> None:
        fen = self._board.fen()
        click.echo(fen if self._as_fen else f"\n{draw('chess', fen, _side(self._seat).lower())}\n")

    def _verdict(self, result: str) -> str:
        ending = _ending(self._board)
        if result == DRAW:
            return f"Draw by {ending or 'a fallen flag against a side that cannot mate'}."
        how = f"by {ending}" if ending else f"as {_side('1' if result == '0' else '0')} left or ran out of time"
        return f"{_side(result)} wins {how}. You {'win' if result == self._seat else 'lose'}."


def _side(seat: str) -> str:
    return "White" if seat == "0" else "Black"


def _ending(board: chess.Board) -> str | None:
    if outcome := board.outcome():
        return outcome.termination.name.lower().replace("_", " ")
    if board.is_repetition():
        return "threefold repetition"
    return "the fifty-move rule" if board.is_fifty_moves() else None
