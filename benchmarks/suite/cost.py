"""CPU per Corral move, all processes together, against the floor."""

from statistics import median

from benchmarks.rig import Rig

BOTS = 2000
SECONDS = 4
BOARD = {"corral.size": 30, "corral.knights": 4}


def run(rig: Rig) -> None:
    ratios, splits = [], []
    # The two alternate, so that a change in the machine's speed touches both.
    for _ in range(rig.rounds):
        with rig.floor() as floor:
            floor_us = sum(rig.load(floor, bots=BOTS, seconds=SECONDS).us_per_move().values())
        with rig.hall(BOARD) as hall:
            played = rig.load(hall, bots=BOTS, seconds=SECONDS)
        splits.append(played.us_per_move())
        hall_us = sum(splits[-1].values())
        ratios.append(hall_us / floor_us)
        print(f"floor {floor_us:.1f} µs, hall {hall_us:.1f} µs at {played.report['moves'] / SECONDS:,.0f} moves/s")
    for part in sorted(splits[0]):
        print(f"  {part:<11}{median(split[part] for split in splits):5.1f} µs a move")
    print(f"{median(ratios):.2f} x floor")
