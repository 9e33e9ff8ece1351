"""Puts a game that a runner has vouched for on record, and keeps each entrant's latest failures as its checks."""

from collections.abc import Sequence

from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.arenas.pages import FailedGame, Version
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_matchmaker.runners.failures import failure_of
from gamehall_proto.arena.jobs import Played
from gamehall_proto.arena.results import FILLER, UNPLACED, PlayedGame, PlayedSeat, pack_result
from gamehall_proto.arena.spec import MAX_CHECKS, Purpose
from gamehall_proto.endings import describe, forfeits_of
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.places import places_of
from gamehall_proto.record_pb2 import ArenaGame, ProgramRun
from gamehall_proto.runs import RunReport


def record_game(
    write_queue: WriteQueue,
    arena: Arena,
    purpose: Purpose,
    game: int,
    seats: Sequence[tuple[str, Version | None]],
    ending: Ending | None,
    played: Played,
    deadline: int = 0,
) -> PlayedGame:
    """`seats` has the name and the version in each, or no version for a house player that is no fixed mark there.

    `deadline` is as `pack_result` takes it.
    """
    names = [name for name, _ in seats]
    if ending:
        places, message = places_of(ending, len(seats)), describe(ending, names)
    else:
        last = len(seats) - len(played.absent) + 1
        places = [last if seat in played.absent else UNPLACED for seat in range(len(seats))]
        message = "; ".join(f"the program of {names[seat]} did not start" for seat in played.absent)
    forfeits = {each.seat: each for each in forfeits_of(ending)} if ending else {}
    shown = []
    for seat, (name, version) in enumerate(seats):
        run = run_of(played, name) if version else None
        failure = failure_of(forfeits.get(seat), run)
        if not ending:
            failure = failure or "crash" if seat in played.absent else None
        elif places[seat] == 1 and seat not in forfeits and purpose != "trial":
            failure = None
        if version and failure and ending:
            _add_check(arena, version, FailedGame(game=game, seat=seat, version=version.number, failure=failure))
        if run:
            write_queue.add_run(
                ProgramRun(game=game, name=name, json=run.model_dump_json(exclude={"log"}), log=run.log)
            )
        number = version.number if version else FILLER
        shown.append(PlayedSeat(name=name, version=number, place=places[seat], failure=failure))
    row = PlayedGame(
        game=game, purpose=purpose, ended_at=arena.clock(), seats=shown, message=message, has_replay=bool(ending)
    )
    result = packed([version for _, version in seats], row, deadline) if purpose == "ladder" else b""
    write_queue.add_arena_game(ArenaGame(arena=arena.id, json=row.model_dump_json(), result=result))
    return row


def packed(versions: Sequence[Version | None], row: PlayedGame, deadline: int) -> bytes:
    ids = [each.id if each else FILLER for each in versions]
    return pack_result(ids, [seat.place for seat in row.seats], deadline)


def run_of(played: Played, name: str) -> RunReport | None:
    return next((run for run in played.runs if run.name == name), None)


def _add_check(arena: Arena, version: Version, failed: FailedGame) -> None:
    """They are the latest by number, as are the failures whose logs the record keeps."""
    entrant = arena.owner(version)
    entrant.checks = sorted([*entrant.checks, failed], key=lambda each: each.game)[-MAX_CHECKS:]
    arena.save(entrant)
