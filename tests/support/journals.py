"""Finished games, as a referee reports them."""

import json

from gamehall_games.catalog import load_game
from gamehall_games.real_time_play import start_play
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.journal import HEADER, LEAVE, MOVE, parting, with_note
from gamehall_proto.journal_pb2 import Opening, Seat
from gamehall_proto.notes import MoveNote, pack_note
from gamehall_proto.record_pb2 import ProgramRun, Writing
from gamehall_proto.runs import RunReport

FOOLS_MATE = ["f2f3", "e7e5", "g2g4", "d8h4"]


def result(
    game,
    kind="chess",
    moves=FOOLS_MATE,
    players=("Ann", "Bob"),
    *,
    packed=False,
    last=None,
    registered=(),
    options=None,
    **terms,
):
    """If the moves do not end the game, the player on turn then does `last`, or resigns."""
    rules = load_game(kind)
    opening = Opening(
        game=game,
        kind=kind,
        rules_version=rules.rules_version,
        options=rules.options_type(**options or {}).model_dump_json(),
        seed=2**63 + game,
        seats=[Seat(name=name, packed=packed, registered=name in registered) for name in players],
        **terms,
    )
    play, entries = start_play(opening), [opening.SerializeToString()]
    actions = [(MOVE, 250, move if packed else json.dumps(move).encode()) for move in moves]
    for what, elapsed_ms, payload in [*actions, last or (LEAVE, 0, parting("resigned", ""))]:
        if play.game.outcome is None:
            entries.append(HEADER.pack(what, play.game.to_act[0], len(entries), elapsed_ms) + payload)
            play.apply(entries[-1])
    return Result(game=game, entries=entries, ending=play.ending())


def noted(action, note):
    """The payload of a move."""
    return with_note(json.dumps(action).encode(), pack_note(MoveNote(**note or {})))


class Journal:
    """A game in which the test says which seat does what."""

    def __init__(self, kind, seats=2, packed=False, terms=None, **options):
        options = load_game(kind).options_type(**options).model_dump_json()
        seats = [Seat(name=name, packed=packed) for name in ("Ann", "Bob", "Cy", "Dan", "Eve", "Fay")[:seats]]
        version = load_game(kind).rules_version
        opening = Opening(game=1, kind=kind, rules_version=version, options=options, seed=7, seats=seats, **terms or {})
        self.play, self.entries = start_play(opening), [opening.SerializeToString()]
        self.game = self.play.game

    def add(self, what, seat=0, payload=b"", elapsed_ms=10):
        self.entries.append(HEADER.pack(what, seat, 0, elapsed_ms) + payload)
        assert self.play.apply(self.entries[-1]) is not None

    def move(self, seat, action, note=None, **when):
        self.add(MOVE, seat, noted(action, note), **when)

    def result(self):
        return Result(game=1, entries=self.entries, ending=self.play.ending())


def writing(*results, **more):
    return Writing(results=[each.SerializeToString() for each in results], **more)


def program_run(game, name, log="", **fields):
    """For `writing(runs=...)`."""
    report = RunReport(name=name, **{"cpu_ms": 1250, "peak_memory_bytes": 3 << 20, **fields})
    return ProgramRun(game=game, name=name, json=report.model_dump_json(exclude={"log"}), log=log)
