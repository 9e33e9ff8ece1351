"""How well Blue plays chess at 0.2 s a move, and how its personalities differ."""

import math
import shutil
from collections.abc import Callable
from functools import partial
from itertools import cycle
from random import Random
from statistics import mean

import chess
import chess.engine
import click

from benchmarks.rig import Rig
from gamehall_clients.blue import PERSONALITIES, Blue

THINK_S = 0.2
RANDOM_GAMES = 50
ROOK_ENDINGS = 10
MATES_IN_TWO = 20
STOCKFISH_GAMES = 10
STOCKFISH_ELO = 1500
STYLE_GAMES = 10
STYLE_PLIES = 50

Player = Callable[[chess.Board], chess.Move]


def run(_: Rig) -> None:
    for measure in (_against_random, _rook_endings, _mates_in_two, _styles, _against_stockfish):
        print(measure(), flush=True)


def _blue(seed: int, personality: str | None = None) -> Player:
    return partial(Blue(personality, seed).choose, think_s=THINK_S)


def _random(rng: Random) -> Player:
    return lambda board: rng.choice(list(board.legal_moves))


def _play(board: chess.Board, white: Player, black: Player, max_plies: float = math.inf) -> chess.Board:
    while board.ply() < max_plies and not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        board.push((white if board.turn else black)(board))
    return board


def _match(opponent: Player, games: int) -> str:
    points = []
    for game, color, personality in zip(range(games), cycle(chess.COLORS), cycle(PERSONALITIES)):
        blue = _blue(game, personality)
        board = _play(chess.Board(), *((blue, opponent) if color else (opponent, blue)))
        points.append(float(board.turn != color) if board.is_checkmate() else 0.5)
    return f"{mean(points):.0%} ({points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost)"


def _against_random() -> str:
    return f"against random moves: {_match(_random(Random(0)), RANDOM_GAMES)}; the goal is 98%"


def _against_stockfish() -> str:
    program = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")
    if not program:
        raise click.ClickException("this benchmark needs stockfish")
    with chess.engine.SimpleEngine.popen_uci(program) as engine:
        engine.configure({"UCI_LimitStrength": True, "UCI_Elo": STOCKFISH_ELO})
        limit = chess.engine.Limit(time=THINK_S / 4)
        score = _match(lambda board: engine.play(board, limit).move or chess.Move.null(), STOCKFISH_GAMES)
        return f"against {engine.id['name']} at Elo {STOCKFISH_ELO}: {score}"


def _rook_endings() -> str:
    rng = Random(0)
    ends: list[chess.Board] = []
    while len(ends) < ROOK_ENDINGS:
        board = chess.Board(None)
        board.set_piece_map(dict(zip(rng.sample(chess.SQUARES, 3), map(chess.Piece.from_symbol, "KRk"), strict=True)))
        if board.is_valid():
            ends.append(_play(board, _blue(len(ends)), partial(Blue(seed=0).choose, think_s=THINK_S, max_depth=3)))
    lengths = [board.fullmove_number for board in ends if board.is_checkmate()]
    return f"king and rook: {len(lengths)} of {len(ends)} mated, in at most {max(lengths, default=0)} moves"


def _mates(board: chess.Board, move: chess.Move, within: int) -> bool:
    """By brute force, which shares nothing with Blue."""
    board.push(move)
    forced = board.is_checkmate() or (
        within > 1 and any(board.legal_moves) and all(_is_lost(board, reply, within - 1) for reply in board.legal_moves)
    )
    board.pop()
    return forced


def _is_lost(board: chess.Board, reply: chess.Move, within: int) -> bool:
    board.push(reply)
    lost = _has_mate(board, within)
    board.pop()
    return lost


def _has_mate(board: chess.Board, within: int) -> bool:
    return any(_mates(board, move, within) for move in board.legal_moves)


def _mates_in_two() -> str:
    wander = _random(Random(0))
    found: list[bool] = []
    while len(found) < MATES_IN_TWO:
        board = chess.Board(_play(chess.Board(), wander, wander, max_plies=90).fen())
        if not _has_mate(board, 1) and _has_mate(board, 2):
            found.append(_mates(board, _blue(len(found))(board), 2))
    return f"mates in two: {sum(found)} of {len(found)} found"


def _styles() -> str:
    return "\n".join(map(_style, PERSONALITIES))


def _style(personality: str) -> str:
    checks, invasions, shelter = [], [], []
    for game in range(STYLE_GAMES):
        wander = _random(Random(game))
        white, black = (
            partial(Blue(name, game).choose, think_s=math.inf, max_depth=2) for name in (personality, "balanced")
        )
        board = _play(_play(chess.Board(), wander, wander, max_plies=4), white, black, STYLE_PLIES)
        while board.move_stack:
            move = board.pop()
            if board.turn == chess.WHITE:
                checks.append(board.gives_check(move))
                invasions.append(chess.square_rank(move.to_square) >= 4)
                beside_king = board.attacks(chess.msb(board.pieces_mask(chess.KING, chess.WHITE)))
                shelter.append(len(beside_king & board.pieces(chess.PAWN, chess.WHITE)))
    return (
        f"{personality}: {mean(invasions):.0%} of moves end in the other half, {mean(checks):.1%} give check, "
        f"{mean(shelter):.1f} pawns stand beside its king"
    )
