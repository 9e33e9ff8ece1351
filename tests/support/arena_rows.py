"""What an arena stores, made by hand. Only the fields that the record reads are in the pages."""

import json
from datetime import UTC, datetime

from gamehall_proto.arena.results import PlayedGame, PlayedSeat, pack_result
from gamehall_proto.record_pb2 import ArenaGame, ArenaPage


def arena_pages(arena=1, title="Autumn ladder", by_invitation=False, **kinds):
    """The head and the entrants: Ann and Bob, and any that are named with their kinds."""
    entrants = {"Ann": "person", "Bob": "person", **kinds}.items()
    spec = {"title": title, "game": "chess", "by_invitation": by_invitation}
    return [ArenaPage(arena=arena, kind="head", json=json.dumps({"spec": spec}))] + [
        ArenaPage(arena=arena, kind="entrant", number=number, json=json.dumps({"name": name, "kind": kind}))
        for number, (name, kind) in enumerate(entrants, 1)
    ]


def arena_game(game, arena=1, purpose="ladder", failed=(), has_replay=True, **versions):
    """By default between the first versions of Ann and Bob. Its packed result has the game's number in it."""
    seats = [
        PlayedSeat(name=name, version=version, place=place, failure="crash" if name in failed else None)
        for place, (name, version) in enumerate((versions or {"Ann": 1, "Bob": 1}).items(), 1)
    ]
    played = PlayedGame(game=game, purpose=purpose, ended_at=datetime(2026, 1, 1, tzinfo=UTC), seats=seats, message="")
    played.has_replay = has_replay
    result = pack_result([game, 1], [1, 2]) if purpose == "ladder" else b""
    return ArenaGame(arena=arena, json=played.model_dump_json(), result=result)
