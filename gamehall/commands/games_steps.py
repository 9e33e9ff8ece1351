"""A replay's heading, actions and positions, as `games show` prints them."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any, Final

from gamehall_clients.terminal.boards import RENDERERS
from gamehall_proto.escapes import fully_escaped

_ACTS: Final = {
    "move": "moves",
    "extend": "asks for more time",
    "timeout": "runs out of time",
    "draw": "offers or accepts a draw",
}


def end_time(game: Any) -> str:
    return f"{datetime.fromisoformat(game['ended_at']).astimezone():%Y-%m-%d %H:%M}"


def heading(game: Any) -> Iterator[str]:
    occasion = f", tournament {game['tournament']}" if game["tournament"] else ""
    yield f"Game {game['game']}: {game['kind']}{occasion}, ended {end_time(game)}"
    yield "Rated: yes" if game["rated"] else f"Rated: no, because {game['why_unrated']}"
    yield "Players: " + ", ".join(f"{name} ({seat})" for name, seat in zip(game["players"], game["seats"], strict=True))
    yield f"Options: {json.dumps(game['options'])}"
    yield game["sealed"] or f"Seed: {game['seed']}"


def describe_step(game: Any, step: Any) -> Iterator[str]:
    """A tick of a real-time game holds any number of acts, which are timed from the game's start."""
    if "deeds" not in step:
        yield from _describe_act(game, step)
    for act in step.get("deeds", ()):
        yield from _describe_act(game, {**act, "step": step["step"], "elapsed_ms": step["step"] * game["tick_ms"]})
    for move in step.get("stand_in_moves", ()):
        yield f"{'stand-in':>17}  {game['players'][move['seat']]}  {json.dumps(move['action'])}"


def _describe_act(game: Any, step: Any) -> Iterator[str]:
    if step["type"] == "leave":
        act = f"is out: {step['reason']}"
    elif step["type"] == "move" and "action" in step:
        act = json.dumps(step["action"])
    else:
        act = _ACTS.get(step["type"], step["type"])
    if "reason" in step and step["type"] not in ("leave", "timeout"):
        act += f", and is out: {step['reason']}"
    if step["type"] != "move" and "action" in step:
        act += f", after the refused move {json.dumps(step['action'])}"
    yield f"{step['step']:5}. {step['elapsed_ms'] / 1000:8.3f} s  {game['players'][step['seat']]}  {act}"


def position(kind: str, view: Any) -> str:
    if kind in RENDERERS:
        return RENDERERS[kind](view["board"], "")
    lines = map(fully_escaped, view.splitlines()) if isinstance(view, str) else [json.dumps(view)]
    return "\n".join(f"       {line}" for line in lines)
