"""CPU per Corral move, all processes together, against the floor. Then other boards, to show any cliff."""

from statistics import median

from benchmarks.chart import stacked_bars
from benchmarks.rig import FLOORS_BOARD, WITH_HOUSE, Rig

BOTS = 2000
SECONDS = 4
OTHER_BOARDS: dict[str, dict[str, object]] = {
    "the default mix": {},
    "16 knights": {"corral.size": 30, "corral.knights": 16},
    "64 knights": {"corral.size": 30, "corral.knights": 64},
    "255 knights": {"corral.size": 30, "corral.knights": 255},
}


def run(rig: Rig) -> None:
    floors, halls = [], []
    # The two alternate, so that a change in the machine's speed touches both.
    for _ in range(rig.rounds):
        with rig.floor() as floor:
            floors.append(rig.load(floor, bots=BOTS, seconds=SECONDS).us_per_move())
        halls.append(_play(rig, "4 knights", FLOORS_BOARD))
        print(f"  the floor: {sum(floors[-1].values()):.1f} µs")
    ratios = [sum(hall.values()) / sum(floor.values()) for hall, floor in zip(halls, floors, strict=True)]
    bars = {"the floor": _medians(floors), "4 knights": _medians(halls)}
    print(f"{median(ratios):.2f} x floor:", ", ".join(f"{part} {us:.1f}" for part, us in bars["4 knights"].items()))
    bars |= {name: _play(rig, name, board) for name, board in OTHER_BOARDS.items()}
    if rig.charts:
        (rig.charts / "cost.svg").write_text(stacked_bars("CPU per Corral move, in µs", bars), encoding="utf-8")


def _play(rig: Rig, name: str, board: dict[str, object]) -> dict[str, float]:
    with rig.hall(board | WITH_HOUSE) as hall:
        played = rig.load(hall, bots=BOTS, seconds=SECONDS)
    split, moves = played.us_per_move(), played.report["moves"]
    length = moves / played.report["wins"]
    print(f"{name}: {sum(split.values()):.1f} µs a move, {moves / SECONDS:,.0f} moves/s, {length:.0f} moves a game")
    return split


def _medians(splits: list[dict[str, float]]) -> dict[str, float]:
    return {part: median(split[part] for split in splits) for part in sorted(splits[0])}
