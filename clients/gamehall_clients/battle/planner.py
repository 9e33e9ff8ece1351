"""A player with a plan.

Troops flow towards the nearest goal: a town or a foreign base, an enemy, or the edge of the fog. They take two ways
where two are as short, so they arrive on a broad front. Before a stronger enemy they gather and spread round its
flanks, and then all go in together. Meanwhile some of the bases pay for a new one behind the lines.
"""

from typing import Any, Final

from gamehall_clients.battle.survey import PARTS, SIGHT, VECTORS, WHOLE_BASE, Survey
from gamehall_games.battle.grid import MIDDLE

_PLAN_EVERY_TICKS: Final = 5
_INPUTS_PER_PLAN: Final = 24
"""Within the hall's 50 a second."""
_SETTLE_TICKS: Final = 10
"""A click toggles, so a cell is left alone until the view must show its last order."""
_ENEMY_DETOUR: Final = 3
_FOG_DETOUR: Final = 5
"""How many steps farther off than a town these seem."""
_STALE_TICKS: Final = 300
_ODDS: Final = 1.5
_FLANK_SURPLUS: Final = 300
_FULL: Final = 900
"""A cell with more can pay for a part of a base, and gains little by waiting."""
_MAX_BASES: Final = 16
_SAFE_STEPS: Final = 4


class Planner:
    """Plays one seat of one game."""

    def __init__(self) -> None:
        self._next_plan = 0
        self._settled_at: dict[int, int] = {}
        self._seen_at: dict[int, int] = {}

    def __call__(self, seat: int, view: Any) -> list[Any]:
        tick = view["tick"]
        if tick < self._next_plan:
            return []
        self._next_plan = tick + _PLAN_EVERY_TICKS
        survey = Survey(seat, view)
        distances = survey.distances(self._goals(survey, tick))
        site, works = _works(survey)
        inputs: list[Any] = []
        if site is not None and survey.held.get(site, 0) > _FULL:
            inputs.append(["key", ord("b"), *survey.grid.centre(site)])
        for cell in sorted(survey.held, key=lambda cell: -survey.held[cell]):
            if tick < self._settled_at.get(cell, 0):
                continue
            ways = works[cell] if cell in works else _ways(survey, distances, cell, site)
            clicks = _clicks(survey.cells[cell][VECTORS], ways)
            if len(inputs) + len(clicks) > _INPUTS_PER_PLAN:
                break
            if clicks:
                self._settled_at[cell] = tick + _SETTLE_TICKS
                inputs += (["mouse", *survey.grid.point(cell, way)] for way in clicks)
        return inputs

    def _goals(self, survey: Survey, tick: int) -> dict[int, int]:
        self._seen_at.update((index, tick) for index, cell in survey.cells.items() if cell[SIGHT])
        fog = [cell for cell in range(survey.grid.cells) if cell not in survey.cells]
        if not (survey.theirs or survey.prizes):
            fog += (cell for cell, seen_at in self._seen_at.items() if tick - seen_at > _STALE_TICKS)
        goals = dict.fromkeys(fog, _FOG_DETOUR) | dict.fromkeys(survey.theirs, _ENEMY_DETOUR)
        return goals | dict.fromkeys(survey.prizes, 0)


def _works(survey: Survey) -> tuple[int | None, dict[int, list[int]]]:
    """Where to build, if anywhere, and the vectors of that cell and of the bases that supply it."""
    if not 1 < len(survey.bases) < _MAX_BASES:
        return None, {}
    danger = survey.distances(dict.fromkeys(survey.theirs, 0))
    sites = [
        (survey.cells[to][PARTS], -to)
        for base in survey.bases
        for _, to in survey.exits(base)
        if to in survey.cells and survey.cells[to][PARTS] < WHOLE_BASE and danger.get(to, _SAFE_STEPS) >= _SAFE_STEPS
    ]
    if not sites:
        return None, {}
    site = -max(sites)[1]
    suppliers = [(cell, [(way + 3) % 6]) for way, cell in survey.exits(site) if cell in survey.bases]
    return site, {site: [], **dict(suppliers[: len(survey.bases) // 2])}


def _ways(survey: Survey, distances: dict[int, int], cell: int, site: int | None) -> list[int]:
    """The directions in which a cell that we hold should send."""
    if cell not in distances:
        return []
    exits = sorted(survey.exits(cell), key=lambda each: distances[each[1]])
    if enemies := [(way, to) for way, to in exits if to in survey.theirs]:
        for way, target in enemies:
            if _can_take(survey, target):
                return [way]
        way, target = enemies[0]
        troops, around = survey.held[cell], survey.grid.neighbours[target]
        flanks = [
            side
            for side, to in exits
            if to in around and to not in survey.theirs and survey.ours.get(to, 0) + _FLANK_SURPLUS < troops
        ]
        return flanks or ([way] if troops > _FULL else [])
    return [way for way, to in exits if distances[to] < distances[cell] and to != site][:2] or [
        way for way, to in exits if distances[to] < distances[cell]
    ]


def _can_take(survey: Survey, target: int) -> bool:
    around = sum(survey.held.get(cell, 0) for cell in survey.grid.neighbours[target])
    inside = survey.ours.get(target, 0)
    # An attack that has begun goes on at even odds, since those who are inside cannot retreat.
    return inside + around >= survey.theirs[target] * (1 if inside else _ODDS)


def _clicks(vectors: int, ways: list[int]) -> list[int]:
    """The fewest clicks that leave a cell with just these vectors."""
    toggles = [way for way in range(6) if (vectors >> way & 1) != (way in ways)]
    return min(toggles, [MIDDLE, *ways], key=len)
