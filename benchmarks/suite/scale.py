"""5,000 and 50,000 simultaneous Corral games at 5 s a move: cost, memory, latency, and the loss of a referee."""

from benchmarks.rig import FLOORS_BOARD, Rig
from benchmarks.steady import measure

SETTINGS = {"referees": 4, **FLOORS_BOARD}
THINK_MS = 5000


def run(rig: Rig) -> None:
    with rig.floor() as floor:
        print("the floor, 5,000 games:", measure(floor, "corral", 5000, think_ms=THINK_MS, seconds=30), flush=True)
    figures = []
    for games, seconds in ((5000, 120), (50_000, 300)):
        with rig.hall(SETTINGS) as hall:
            figures.append(measure(hall, "corral", games, think_ms=THINK_MS, seconds=seconds, kill_referee=True))
        print(f"{games:,} games:", figures[-1], flush=True)
    small, large = figures
    print(
        f"50,000 against 5,000: {large.total_us / small.total_us:.2f} x the cost a move,"
        f" {large.bytes_per_game / small.bytes_per_game:.2f} x the memory a game"
    )
