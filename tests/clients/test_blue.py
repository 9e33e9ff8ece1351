import asyncio
import math
import multiprocessing
import subprocess
import sys
from random import Random

import chess
import psutil
import pytest

from gamehall_clients import play
from gamehall_clients.blue import PERSONALITIES, Blue, think_time_s
from gamehall_clients.blue.evaluation import evaluate
from gamehall_clients.blue.pool import Pool
from gamehall_clients.players.catalog import built_in
from tests.support.halls import PATIENCE_S, wait_until

BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
ITALIAN = "r1bq1rk1/ppp2ppp/2np1n2/2b1p3/2B1P3/2NP1N2/PPP2PPP/R1BQ1RK1 w - - 0 7"


def choose(board, depth, personality="balanced", seed=0):
    return Blue(personality, seed).choose(board, math.inf, max_depth=depth)


async def ask(pool, think_s=PATIENCE_S):
    return (await pool.choose("balanced", BACK_RANK, "", chess.Board(BACK_RANK), think_s)).action


@pytest.mark.parametrize("personality", PERSONALITIES)
@pytest.mark.parametrize(
    ("fen", "key"),
    [
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "a1a6"),
        ("r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 10", "d5f6"),
        ("6k1/pp4p1/2p5/2bp4/8/P5Pb/1P3rrP/2BRRN1K b - - 0 1", "g2g1"),
    ],
)
def test_a_mate_in_two_is_found_even_by_sacrifice(fen, key, personality):
    assert choose(chess.Board(fen), 3, personality).uci() == key


@pytest.mark.parametrize("fen", ["8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "7k/7r/8/8/3K4/8/8/8 b - - 0 1"])
def test_king_and_rook_mate_a_bare_king(fen):
    board = chess.Board(fen)
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        board.push(choose(board, 3))
    assert board.is_checkmate()


def test_a_defended_pawn_is_not_taken_by_the_queen_at_the_horizon():
    assert choose(chess.Board("4k3/pp6/4p3/3p4/8/8/PP6/3QK3 w - - 0 1"), 1).uci() != "d1d5"


def test_a_lost_game_is_steered_into_a_repetition():
    board = chess.Board("6k1/3q1ppp/8/8/8/8/6PP/5N1K b - - 0 1")
    for move in ("g8h8", "f1g3", "h8g8"):
        board.push_uci(move)
    assert choose(board, 2).uci() == "g3f1"


@pytest.mark.parametrize("think_s", [-1, 0, 1e-9, 0.01])
def test_any_time_at_all_gives_a_legal_move_and_leaves_the_board_alone(think_s):
    board = chess.Board(ITALIAN)
    assert Blue().choose(board, think_s) in board.legal_moves
    assert board.fen() == ITALIAN


@pytest.mark.parametrize("personality", PERSONALITIES.values())
def test_both_colours_are_judged_alike(personality):
    board, rng = chess.Board(), Random(0)
    while board.ply() < 200 and not board.is_game_over():
        assert evaluate(board, personality, chess.WHITE) == evaluate(board.mirror(), personality, chess.BLACK)
        board.push(rng.choice(list(board.legal_moves)))


def test_the_aggressive_personality_invades_more_than_the_defensive():
    def invasions(personality):
        board, count = chess.Board(ITALIAN), 0
        for _ in range(12):
            board.push(move := choose(board, 2, personality))
            count += chess.square_rank(move.to_square) >= 4
            board.push(choose(board, 2))
        return count

    assert invasions("aggressive") > invasions("defensive")


def test_a_personality_is_picked_at_random_or_by_name():
    assert {Blue(seed=seed).personality for seed in range(30)} == set(PERSONALITIES)
    assert Blue("Defensive").personality == "defensive"
    with pytest.raises(ValueError, match="no timid personality, only aggressive, balanced, defensive"):
        Blue("timid")


@pytest.mark.parametrize(("clock_s", "increment_s"), [(0.05, 30), (10, 0), (10, 0.1), (900, 10)])
def test_think_time_varies_and_never_uses_up_the_clock(clock_s, increment_s):
    board, rng, times_s = chess.Board(ITALIAN), Random(0), set()
    for _ in range(300):
        times_s.add(think_s := think_time_s(board, clock_s, increment_s, rng))
        assert 0 < think_s <= clock_s / 5
        clock_s += increment_s - think_s
    assert len(times_s) > 100


def test_a_pool_with_no_time_answers_without_starting_a_process():
    before = set(multiprocessing.active_children())
    assert chess.Move.from_uci(asyncio.run(ask(Pool(1), 0))) in chess.Board(BACK_RANK).legal_moves
    assert set(multiprocessing.active_children()) <= before


def test_a_frozen_or_killed_worker_costs_no_game_its_move():
    async def scenario():
        pool, before = Pool(1), set(multiprocessing.active_children())
        assert await ask(pool) == "a1a8"
        [worker] = (psutil.Process(child.pid) for child in set(multiprocessing.active_children()) - before)
        assert worker.nice() > psutil.Process().nice() or worker.nice() == 19
        worker.suspend()
        try:
            moves = await asyncio.gather(*(ask(pool, 0.1) for _ in range(50)))
        finally:
            worker.kill()
        moves.append(await ask(pool))
        assert set(moves) <= {move.uci() for move in chess.Board(BACK_RANK).legal_moves}
        assert await ask(pool) == "a1a8"

    asyncio.run(scenario())


def test_workers_die_with_a_killed_parent():
    program = f"""
import asyncio, chess
from gamehall_clients.blue.pool import Pool
pool = Pool(1)
print(asyncio.run(pool.choose("balanced", {BACK_RANK!r}, "", chess.Board({BACK_RANK!r}), 60)).action, flush=True)
input()
"""
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"a1a8\n"
        children = psutil.Process(parent.pid).children()
        parent.kill()

    def is_dead(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert children
    wait_until(lambda: all(map(is_dead, children)), "the workers to end")


@pytest.mark.parametrize(
    ("fen", "note"),
    [
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", {"mate": 2}),
        ("kbK5/pp6/RP6/8/8/8/8/8 b - - 1 1", {"mate": -1}),
        (BACK_RANK, {"mate": 1}),
    ],
)
def test_blue_notes_how_far_off_a_mate_is(fen, note):
    assert note.items() < Blue(seed=0).answer(chess.Board(fen), math.inf, max_depth=3).note().items()


def test_blue_notes_its_score_from_its_own_side():
    behind = Blue(seed=0).answer(chess.Board("4k3/pp6/8/8/8/8/PP6/3QK3 b - - 0 1"), math.inf, max_depth=2)
    assert behind.score < -600 and behind.depth == 2


def test_blue_does_not_take_castling_in_chess960_for_the_win_of_a_rook():
    board = chess.Board("6k1/8/8/8/8/n7/1P6/5KR1 b K - 0 1", chess960=True)
    board.push_uci("g8f7")
    assert "f1g1" in map(str, board.legal_moves)
    assert Blue(seed=0).choose(board, 0).uci() == "b2a3"


def test_blue_mates_in_one_even_with_no_time_to_think():
    assert {Blue(seed=seed).choose(chess.Board(BACK_RANK), 0).uci() for seed in range(10)} == {"a1a8"}


def test_the_house_player_blue_mates_in_a_real_hall(module_halls):
    port = module_halls.serve({"house.max_games": 2}).port("json_lines")
    options = {"fen": BACK_RANK}
    [result] = play(built_in("chess", "blue-balanced"), "chess", opponent="blue", options=options, port=port)
    assert result.reason == "checkmate"
