"""Whether the hall costs instant chess bots a game on time, with 200 games at once at 10 s + 0.1 s."""

import asyncio
import time
from random import Random

import chess
from click import ClickException

from benchmarks.rig import Rig

GAMES = 200
PATIENCE_S = 300


def run(rig: Rig) -> None:
    with rig.hall({"chess.clock_s": 10, "chess.increment_s": 0.1}) as hall:
        began = time.perf_counter()
        boards = asyncio.run(_play_all(hall.port_of("chess")))
        elapsed_s = time.perf_counter() - began
    moves = sum(board.ply() for board in boards) // 2
    cut_short = (sum(not _is_over(board) for board in boards) + 1) // 2
    print(f"{GAMES} games, {moves} moves in {elapsed_s:.0f} s: {cut_short} ended on time or by a fault")
    if cut_short:
        raise ClickException("not every game ended on the board")


async def _play_all(port: int) -> list[chess.Board]:
    all_seated = asyncio.Barrier(2 * GAMES)
    async with asyncio.timeout(PATIENCE_S):
        return await asyncio.gather(*(_play(port, number, all_seated) for number in range(2 * GAMES)))


async def _play(port: int, number: int, all_seated: asyncio.Barrier) -> chess.Board:
    """Play at random on the numeric protocol, and return the last position."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(b"bot%d\n" % number)
    board, random = chess.Board(), Random(number)
    is_white = await reader.readline() == b"0\n"
    await all_seated.wait()
    while not _is_over(board) and await reader.readline():
        if board.turn == is_white:
            move = random.choice(list(board.legal_moves))
            writer.write(f"{move.uci()}\n".encode())
            if await reader.readline() != b"0\n":
                break
            board.push(move)
        elif b":" in (line := await reader.readline()):
            board.push(_read_move(board, line.decode()))
    await reader.read()
    writer.close()
    return board


def _read_move(board: chess.Board, line: str) -> chess.Move:
    move = chess.Move.from_uci(line.strip().replace(":", ""))
    return board.find_move(move.from_square, move.to_square, move.promotion)


def _is_over(board: chess.Board) -> bool:
    return board.is_game_over() or board.is_fifty_moves() or board.is_repetition(3)
