"""A replay's heading, actions and positions, as `games show` prints them."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any, Final

from gamehall_clients.terminal.boards import RENDERERS
from gamehall_games.action_text import action_text
from gamehall_games.exporting import decimal
from gamehall_proto.escapes import fully_escaped

_ACTS: Final = {
    "extend": "asks for more time",
    "timeout": "runs out of time",
    "draw": "offers or accepts a draw",
}
_REPLACED_OPTIONS: Final = ("clock_s", "increment_s", "move_timeout_s")
"""By the seats' own time controls."""


def end_time(game: Any) -> str:
    return f"{datetime.fromisoformat(game['ended_at']).astimezone():%Y-%m-%d %H:%M}"


def heading(game: Any) -> Iterator[str]:
    occasion = f", {'match' if game.get('match') else 'tournament'} {game['tournament']}" if game["tournament"] else ""
    yield f"Game {game['game']}: {game['kind']}{occasion}, ended {end_time(game)}"
    yield "Rated: yes" if game["rated"] else f"Rated: no, because {game['why_unrated']}"
    yield "Players: " + ", ".join(f"{name} ({seat})" for name, seat in zip(game["players"], game["seats"], strict=True))
    if controls := game.get("time_controls"):
        yield from (f"Time of {name}: {_control(each)}" for name, each in zip(game["players"], controls, strict=True))
    options = {key: value for key, value in game["options"].items() if not (controls and key in _REPLACED_OPTIONS)}
    yield f"Options: {json.dumps(options)}"
    yield game["sealed"] or f"Seed: {game['seed']}"
    if book := game["steps"][0].get("book"):
        yield f"Opening: {' '.join(move['notation'] for move in book if 'notation' in move)}"


def describe_step(game: Any, step: Any) -> Iterator[str]:
    """A tick of a real-time game holds any number of acts, which are timed from the game's start."""
    if "deeds" not in step:
        yield from _describe_act(game, step)
    for act in step.get("deeds", ()):
        yield from _describe_act(game, {**act, "step": step["step"], "elapsed_ms": step["step"] * game["tick_ms"]})
    for move in step.get("stand_in_moves", ()):
        yield f"{'stand-in':>17}  {game['players'][move['seat']]}  {_move(move)}"


def _describe_act(game: Any, step: Any) -> Iterator[str]:
    if step["type"] == "leave":
        act = f"is out: {step['reason']}"
    elif step["type"] == "move":
        act = _move(step)
    else:
        act = _ACTS.get(step["type"], step["type"])
    if "note" in step:
        act += f"  ({', '.join(_note(step['note']))})"
    if "reason" in step and step["type"] not in ("leave", "timeout"):
        act += f", and is out: {step['reason']}"
    if step["type"] != "move" and "action" in step:
        act += f", after the refused move {json.dumps(step['action'])}"
    yield f"{step['step']:5}. {step['elapsed_ms'] / 1000:8.3f} s  {game['players'][step['seat']]}  {act}"


def _move(move: Any) -> str:
    """What the player sent, and then the game's notation if that reads differently."""
    if "action" not in move:
        return str(move.get("notation", "moves"))
    sent, notation = json.dumps(move["action"]), move.get("notation")
    return sent if notation in (None, action_text(move["action"])) else f"{sent}  {notation}"


def _control(control: Any) -> str:
    base_s, increment_s, move_s = (decimal(control[key] / 1000) for key in ("base_ms", "increment_ms", "move_ms"))
    clauses = []
    if control["base_ms"]:
        period = {0: "the game", 1: "each move"}.get(control["moves"], f"each {control['moves']} moves")
        clauses.append(f"{base_s} s for {period}")
        clauses += [f"plus {increment_s} s a move"] if control["increment_ms"] else []
    clauses += [f"at most {move_s} s a move"] if control["move_ms"] else []
    return ", ".join(clauses) or "no limit"


def _note(note: Any) -> Iterator[str]:
    if "score" in note:
        yield f"{note['score'] / 100:+.2f}"
    if "mate" in note:
        yield f"{'wins' if note['mate'] > 0 else 'loses'} in {abs(note['mate'])}"
    if "depth" in note:
        yield f"depth {note['depth']}"


def position(kind: str, view: Any) -> str:
    if kind in RENDERERS:
        return RENDERERS[kind](view["board"], "")
    lines = map(fully_escaped, view.splitlines()) if isinstance(view, str) else [json.dumps(view)]
    return "\n".join(f"       {line}" for line in lines)
