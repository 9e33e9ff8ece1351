"""The end of `games show`: who won, why the others lost, and what their programs did. The lines are not escaped."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final

from gamehall_clients.programs.log import lines_of, note_in
from gamehall_proto.escapes import shortened

LAST_LINES: Final = 20
MAX_LINE_CHARACTERS: Final = 300
_REFUSALS: Final = ("illegal_action", "malformed_action")


def result_of(game: Any) -> str:
    """The one that counts."""
    if (ruling := game["ruling"]) and not ruling["counts"]:
        return "does not count"
    winners, places = (ruling or game)["winners"], (ruling or game)["places"]
    if winners:
        return f"{', '.join(game['players'][seat] for seat in winners)} won"
    first = [name for name, place in zip(game["players"], places, strict=True) if place == 1]
    return "a draw" if len(first) == len(places) else f"{', '.join(first)} drew"


def places_in(game: Any) -> list[str]:
    """Each player with the place that counts and any score, the best first. Empty if the winners tell as much."""
    result = game["ruling"] or game
    places, scores = result["places"], result.get("scores")
    if not places or not (scores or len(set(places)) > 2):
        return []
    return [
        f"{places[seat]}. {game['players'][seat]}" + (f" ({scores[seat]:.12g})" if scores else "")
        for seat in sorted(range(len(places)), key=places.__getitem__)
    ]


def verdict(game: Any, runs: Sequence[Any], departures: Mapping[int, Any]) -> Iterator[str]:
    """`runs` may lack their private fields. `departures` has, by seat, the act with which it forfeited."""
    if game["trouble"]:
        yield f"Positions are missing, because {game['trouble']}"
    forfeit, as_played = game["forfeit"], game["message"]
    if forfeit and any(run["seat"] == forfeit["seat"] and _says(run, forfeit["detail"]) for run in runs):
        as_played = f"{game['players'][forfeit['seat']]} forfeited"
    yield f"Result: {result_of(game)} ({game['ruling']['message'] if game['ruling'] else as_played})"
    if places := places_in(game):
        yield f"Places: {', '.join(places)}"
    if game["ruling"]:
        yield f"Overruled. As played: {as_played}"
        if places := places_in({**game, "ruling": None}):
            yield f"Places as played: {', '.join(places)}"
    if forfeit and (forfeit["detail"] or forfeit["refused"]):
        yield from _forfeit(game, has_runs=bool(runs))
    of_note = {each["seat"] for each in (*game["forfeits"], *runs)} - {forfeit and forfeit["seat"]}
    for seat, act in departures.items():
        if seat in of_note:
            yield from _early_departure(game, act, [run for run in runs if run["seat"] == seat])
    for run in runs:
        yield from (f"The program of {run['name']} {failure}" for failure in _failures(run))
    for run in runs:
        cpu_s, memory_mb = run["cpu_ms"] / 1000, run["peak_memory_bytes"] / (1 << 20)
        yield f"{run['name']} used {cpu_s:,.3f} s of CPU time, and at most {memory_mb:,.1f} MB of memory"
    if any("log" not in run for run in runs):
        yield "The programs' logs and faults need the admin token: give --admin-token-file, or the hall's --data-dir"
        return
    for run in runs:
        if _failures(run) or run["seat"] in departures or game["places"][run["seat"]] > 1:
            yield from _last_lines(run)


def _forfeit(game: Any, *, has_runs: bool) -> Iterator[str]:
    forfeit = game["forfeit"]
    name, cause = game["players"][forfeit["seat"]], forfeit["detail"] or game["reason"]
    is_told = cause in game["message"]
    if forfeit["refused"] and game["reason"] not in _REFUSALS:
        yield f"The last move of {name} was refused: {json.dumps(forfeit['sent'])}"
        if not is_told:
            yield f"Why the game ended: {cause}"
        return
    if forfeit["refused"] or forfeit["sent"] is not None:
        yield f"{name} sent: {json.dumps(forfeit['sent'])}"
    elif game["reason"] == "timeout":
        yield f"{name} had sent no valid move after {forfeit['elapsed_ms'] / 1000:.3f} s"
    if not (is_told and has_runs):
        yield f"Why that ended the game: {cause}"


def _early_departure(game: Any, act: Any, its_runs: Sequence[Any]) -> Iterator[str]:
    """From a game that went on without it."""
    name, detail = game["players"][act["seat"]], act.get("detail", "")
    cause = detail if detail and not any(_says(run, detail) for run in its_runs) else act.get("reason", "timeout")
    yield f"{name} was out early: {cause}"
    if "action" in act:
        what = "came too late" if act["type"] == "move" else "was refused"
        yield f"The last move of {name} {what}: {json.dumps(act['action'])}"
    if game["stand_ins"] and "tick_ms" not in game:
        yield f"From then on the hall made random moves for {name}, who is placed last"


def _failures(run: Any) -> list[str]:
    return [text for text in (run["broken_limit"], run.get("fault")) if text]


def _says(run: Any, sentence: str) -> bool:
    """Whether the report has all that "the program ..." or "the engine ..." says, which may be cut short."""
    predicate = _words(sentence)[2:]
    return bool(predicate) and any(" ".join(_words(text)).startswith(" ".join(predicate)) for text in _failures(run))


def _words(text: str) -> list[str]:
    """A reason for resigning has spaces in place of control characters."""
    return "".join(c if c.isprintable() else " " for c in text).split()


def _last_lines(run: Any) -> Iterator[str]:
    lines = [line for line in lines_of(run["log"]) if not _says(run, note_in(line))]
    if not lines:
        yield f"{run['name']} logged nothing"
    elif len(lines) <= LAST_LINES:
        yield f"The log of {run['name']}:"
    else:
        yield f"The last {LAST_LINES} lines of the log of {run['name']} (`games log` prints all of it):"
    for line in map(str.expandtabs, lines[-LAST_LINES:]):
        yield f"    {shortened(line, MAX_LINE_CHARACTERS)}"
