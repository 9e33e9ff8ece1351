"""How near a ladder's ratings come to the truth, and how honest its errors are, over many simulated seasons."""

from collections import defaultdict
from statistics import fmean

from benchmarks.rig import Rig
from tests.support.ladders import Season

SEEDS_PER_ROUND = 10
ENTRANTS = 40
RESUBMITTED = 20
CASES = [(2, False), (4, False), (6, False), (2, True), (4, True)]


def run(rig: Rig) -> None:
    for seats, deterministic in CASES:
        seen: dict[str, list[float]] = defaultdict(list)
        for seed in range(seeds := SEEDS_PER_ROUND * rig.rounds):
            _observe(Season(seed, seats, deterministic=deterministic), seen)
        correlations = seen.pop("correlation")
        print(f"{seats} seats, {'deterministic' if deterministic else 'random'} programs, {seeds} seeds")
        print(f"  rank correlation: mean {fmean(correlations):.3f}, least {min(correlations):.3f},", end=" ")
        print(f"at least 0.95 in {fmean(each >= 0.95 for each in correlations):.0%}")
        print(f"  a new version's error: {fmean(seen.pop('error')):.0f} Elo")
        for name, cases in seen.items():
            print(f"  {name}: {fmean(cases):.1%} of {len(cases)}", flush=True)


def _observe(season: Season, seen: dict[str, list[float]]) -> None:
    versions = season.enter(ENTRANTS)
    season.settle(10)
    seen["correlation"].append(season.rank_correlation())
    seen["first versions within their errors"] += map(season.is_covered, versions)
    for entrant in range(RESUBMITTED):
        new = season.submit(entrant, season.rng.gauss(0, 200))
        season.settle(8)
        seen["error"].append(season.ladder.rating(new).error)
        seen["new versions within 75 Elo"].append(abs(season.miss(new)) <= 75)
        seen["new versions within their errors"].append(season.is_covered(new))
        same = season.submit_unchanged(entrant)
        season.settle(8)
        verdict = season.ladder.compare(same, new).verdict
        seen["unchanged programs called stronger or weaker"].append(verdict != "no_difference")
    season.close()
    season.settle(10)
    seen["within their errors after the deadline"] += map(season.is_covered, season.standing.values())
