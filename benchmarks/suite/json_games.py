"""Tic-tac-toe, chess and Go over JSON: 1,000 games at full speed, and 5,000 at 5 s a move with a referee killed."""

from benchmarks.rig import Rig
from benchmarks.steady import measure


def run(rig: Rig) -> None:
    with rig.floor() as floor:
        floor_us = sum(rig.load(floor, bots=2000, seconds=4).us_per_move().values())
    print(f"the floor, with Corral at full speed: {floor_us:.1f} µs a move")
    for game in ("tictactoe", "chess", "go"):
        with rig.hall({}) as hall:
            fast = measure(hall, game, 1000, think_ms=0, seconds=10)
        print(f"{game} at full speed, {fast.total_us / floor_us:.0f} x floor: {fast}", flush=True)
        with rig.hall({"referees": 4}) as hall:
            slow = measure(hall, game, 5000, think_ms=5000, seconds=30, kill_referee=True)
        print(f"{game} at 5 s a move: {slow}", flush=True)
