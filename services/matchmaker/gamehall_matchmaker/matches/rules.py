"""Turns a match's terms into what the referee enforces."""

import math
from collections.abc import Sequence
from typing import Final

from pydantic_core import from_json

from gamehall_games.game import Game
from gamehall_matchmaker.games.catalog import Terms
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import MatchRules, SeatClock
from gamehall_proto.match.terms import Adjudication, MatchTerms, SearchLimits
from gamehall_proto.time_controls import HANG_GUARD_MS
from gamehall_proto.tournament import Spec

MOVETIME_MARGIN_S: Final = 1
"""An engine that is told how long to think uses all of that, and only then answers."""


def check_suits_game(terms: MatchTerms, kind: str, game: type[Game]) -> None:
    if game.tick_ms and (_is_limited(terms) or terms.adjudication != Adjudication()):
        raise HallError("bad_request", f"{kind} is played in real time, so a match has no limits or adjudication")


def rules_for(spec: Spec, terms: MatchTerms, seated: Sequence[int], opening: Terms) -> MatchRules:
    """`seated` has the players' places in the roster."""
    clocks = [_clock(terms.players[player].limits, spec, opening) for player in seated]
    return MatchRules(clocks=clocks if _is_limited(terms) else [], **terms.adjudication.model_dump())


def _is_limited(terms: MatchTerms) -> bool:
    return any(player.limits != SearchLimits() for player in terms.players)


def _clock(limits: SearchLimits, spec: Spec, opening: Terms) -> SeatClock:
    move_ms = _ms(limits.movetime_s + MOVETIME_MARGIN_S) if limits.movetime_s else 0
    if control := limits.time_control:
        base_ms, increment_ms = _ms(control.base_s), _ms(control.increment_s)
        return SeatClock(base_ms=base_ms, increment_ms=increment_ms, moves=control.moves, move_ms=move_ms)
    if move_ms:
        return SeatClock(move_ms=move_ms)
    options = from_json(opening.options)
    if limits.nodes or limits.depth:
        return SeatClock(move_ms=_ms(options["move_timeout_s"]) if "move_timeout_s" in spec.options else HANG_GUARD_MS)
    base_ms, increment_ms = _ms(options["clock_s"]), _ms(options["increment_s"])
    return SeatClock(
        base_ms=base_ms, increment_ms=increment_ms if base_ms else 0, move_ms=_ms(options["move_timeout_s"])
    )


def _ms(seconds: float) -> int:
    """Only no time at all gives 0, which means no limit."""
    return max(round(1000 * seconds), math.ceil(min(seconds, 1)))
