"""How a game's ending is put to people."""

from collections.abc import Sequence
from typing import Final

from gamehall_proto.journal_pb2 import Ending, Forfeit

_FORFEITS: Final = {
    "resigned": "{} resigned",
    "timeout": "{} ran out of time",
    "quit": "{} left",
    "disconnected": "{} disconnected",
    "hall_fault": "the hall lost {}'s connection",
}
SILENT_FORFEITS: Final = frozenset({"timeout", "disconnected", "dropped"})
"""Those that an outage can bring about."""
_STOPPAGES: Final = frozenset({"quit", "disconnected", "hall_fault"})


def forfeits_of(ending: Ending) -> list[Forfeit]:
    """In order, and so with any that ended the game last."""
    if not ending.HasField("forfeited"):
        return ending.earlier_forfeits[:]
    return [*ending.earlier_forfeits, Forfeit(seat=ending.forfeited, reason=ending.reason, detail=ending.detail)]


def list_forfeits(forfeits: Sequence[Forfeit]) -> list[dict[str, int | str]]:
    """As clients are told them: without the details, which may quote a move that is secret while the game goes on."""
    return [{"seat": each.seat, "reason": each.reason} for each in forfeits]


def without_details(ending: Ending) -> Ending:
    """A copy without the words of its forfeits, or of its rules' failure. They may tell of hidden cards."""
    copy = Ending()
    copy.CopyFrom(ending)
    if copy.HasField("forfeited") or copy.reason == "game_fault":
        copy.detail = ""
    for forfeit in copy.earlier_forfeits:
        forfeit.detail = ""
    return copy


def is_halls_fault(ending: Ending) -> bool:
    """The hall lost a player, so the result must not count, even if the game went on."""
    return "hall_fault" in [ending.reason, *[each.reason for each in ending.earlier_forfeits[:]]]


def describe(ending: Ending, players: Sequence[str]) -> str:
    """One line that says why the game ended, and who had forfeited before that."""
    if ending.HasField("forfeited"):
        stopped = "the game stopped: " if ending.reason in _STOPPAGES else ""
        why = stopped + describe_forfeit(ending, players[ending.forfeited])
    else:
        why = ending.detail or ending.reason.replace("_", " ")
    return "; ".join([why, *[describe_forfeit(each, players[each.seat]) for each in ending.earlier_forfeits[:]]])


def describe_forfeit(forfeit: Ending | Forfeit, player: str) -> str:
    if forfeit.reason == "resigned" and forfeit.detail:
        return f"{player} resigned: {forfeit.detail}"
    if forfeit.reason in _FORFEITS:
        return _FORFEITS[forfeit.reason].format(player)
    return f"{player} forfeited: {forfeit.detail or forfeit.reason.replace('_', ' ')}"


def result_for(ending: Ending, seat: int) -> str:
    """`win`, `loss`, `draw` or `void`. In a game that nobody won, only the seats in the first place have drawn."""
    if ending.void:
        return "void"
    if not ending.winners:
        return "loss" if ending.places and ending.places[seat] > 1 else "draw"
    return "win" if seat in ending.winners else "loss"
