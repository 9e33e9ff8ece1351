"""Tic-tac-toe, chess and Go over JSON: 1,000 games at full speed, and 5,000 at 5 s a move with a referee killed."""

from statistics import median

from benchmarks.rig import Rig
from benchmarks.steady import measure

GAMES = ("tictactoe", "chess", "go")


def run(rig: Rig) -> None:
    for game in GAMES:
        at_full_speed(rig, game, ask_for_less=False)
        with rig.hall({"referees": 4}) as hall:
            slow = measure(hall, game, 5000, think_ms=5000, seconds=30, kill_referee=True)
        print(f"{game} at 5 s a move: {slow}", flush=True)
    for game in GAMES:
        at_full_speed(rig, game, ask_for_less=True)


def at_full_speed(rig: Rig, game: str, *, ask_for_less: bool) -> None:
    """The floor and the hall alternate, so that a change in the machine's speed touches both."""
    floors_us, halls = [], []
    for _ in range(rig.rounds):
        with rig.floor() as floor:
            floors_us.append(sum(rig.load(floor, bots=2000, seconds=4).us_per_move().values()))
        with rig.hall({}) as hall:
            halls.append(measure(hall, game, 1000, think_ms=0, seconds=10, ask_for_less=ask_for_less))
    ratio = median(hall.total_us / floor_us for hall, floor_us in zip(halls, floors_us, strict=True))
    middle = sorted(halls, key=lambda hall: hall.total_us)[len(halls) // 2]
    asking = ", asking for less" if ask_for_less else ""
    print(f"{game} at full speed{asking}, {ratio:.1f} x the floor's {median(floors_us):.1f} µs: {middle}", flush=True)
