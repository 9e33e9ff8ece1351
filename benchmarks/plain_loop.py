"""`python -m benchmarks.plain_loop ENGINE BOOK`: what an engine's author would write with python-chess alone.

It plays each position of the book twice at depth 1, under the hall's rules, and prints each game's moves.
"""

import sys
from pathlib import Path

import chess
import chess.engine


def main(command: str, book: Path) -> None:
    with chess.engine.SimpleEngine.popen_uci(command) as first, chess.engine.SimpleEngine.popen_uci(command) as second:
        for fen in book.read_text().splitlines():
            for engines in ((first, second), (second, first)):
                board, game = chess.Board(fen), object()
                while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition(3)):
                    move = engines[board.turn == chess.BLACK].play(board, chess.engine.Limit(depth=1), game=game).move
                    assert move
                    board.push(move)
                print(*board.move_stack)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
