"""A tournament's report without the free text in it.

A hall shows that text to its visitors, but it was not written for the whole internet. The organiser's note may tell of
a student's illness, the words of a forfeit may quote what a program printed, and an engine's option may be a path
or a key.
"""

import re
from collections.abc import Mapping
from typing import Final

from gamehall_proto.endings import describe_forfeit
from gamehall_proto.journal_pb2 import Forfeit
from gamehall_proto.match.terms import Player
from gamehall_proto.tournament import (
    FAILED,
    SET_BY_ORGANISER,
    Bout,
    Change,
    Head,
    Intervention,
    Report,
    Spec,
    Standing,
)

_SETTING: Final = re.compile(r"true|false|-?\d{1,7}(\.\d{1,7})?", re.IGNORECASE)
_LEFT_OUT: Final = "…"
_DISQUALIFIED: Final = "disqualified"
_COIN: Final = "; decided by a coin"


def public_report(report: Report, endings: Mapping[int, str]) -> Report:
    """`endings` says how each published game ended, without the details."""
    head = report.head
    matches = [
        match.model_copy(update={"bouts": [_bout(head, bout, endings) for bout in match.bouts], "secret_deals": {}})
        for match in report.matches
    ]
    return report.model_copy(
        update={
            "head": _head(head),
            "matches": matches,
            "standings": public_standings(report.standings),
            "interventions": [_intervention(each) for each in report.interventions],
            "present": [],
            "playing": [],
        }
    )


def public_standings(rows: list[Standing]) -> list[Standing]:
    return [row.model_copy(update={"cheated": row.cheated and _DISQUALIFIED}) for row in rows]


def _head(head: Head) -> Head:
    return Head(
        id=head.id,
        spec=_spec(head.spec),
        seed=0,
        arena=head.arena,
        status=head.status,
        entrants=[each.model_copy(update={"cheated": each.cheated and _DISQUALIFIED}) for each in head.entrants],
        starters=head.starters,
        round=head.round,
        rounds=head.rounds,
        tally=head.tally,
    )


def _spec(spec: Spec) -> Spec:
    terms = spec.match and spec.match.model_copy(update={"players": tuple(map(_player, spec.match.players))})
    return spec.model_copy(update={"seed": None, "match": terms})


def _player(player: Player) -> Player:
    options = {name: text if _SETTING.fullmatch(text) else _LEFT_OUT for name, text in player.options.items()}
    return Player(house=player.house, options=options, limits=player.limits)


def _bout(head: Head, bout: Bout, endings: Mapping[int, str]) -> Bout:
    """One that a cancellation overtook loses its game, or a page would take it for live and ask a hall for it."""
    return bout.model_copy(update={"reason": _reason(head, bout, endings), "game": bout.game if bout.points else 0})


def _reason(head: Head, bout: Bout, endings: Mapping[int, str]) -> str:
    if not bout.points:
        return FAILED if bout.faults else ""
    if not bout.game or bout.reason == SET_BY_ORGANISER:
        return bout.reason  # The hall's own words.
    forfeits = (describe_forfeit(Forfeit(reason=why), head.entrants[each].name) for each, why in bout.forfeits.items())
    clauses = [endings.get(bout.game) or "; ".join(forfeits) or "the game is not on record"]
    clauses += [f"{head.entrants[each].name} did not play" for each in bout.missing]
    return "; ".join(clauses) + (_COIN if bout.reason.endswith(_COIN) else "")


def _intervention(made: Intervention) -> Intervention:
    changes = [
        Change(what=each.what, before="cheated" if each.after == "cleared" else each.before, after=each.after)
        for each in made.changes
    ]
    return Intervention(at=made.at, action=made.action, changes=changes, set_aside=made.set_aside)
