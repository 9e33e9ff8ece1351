"""Says whether an action is legal in a recorded position, and whether two are one move in different spellings.

It plays the game along with the rules that are installed here. Without them it knows only a turn's `legal`.
"""

import json
import pickle
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any, Final

from pydantic_core import from_json, to_json

from gamehall_clients.rerun.recorded import RecordedGame, RecordedTurn
from gamehall_clients.sdk.json_stream import Refused
from gamehall_games.game import Game, IllegalAction, MalformedAction
from gamehall_games.rules import set_up_here
from gamehall_proto.journal_pb2 import Opening, Seat


def _in_any_order(action: Any) -> Any:
    return sorted(action, key=json.dumps) if isinstance(action, list) else action


def _as_line(action: Any) -> Any:
    """The record has a line such as `mouse 16 14` for a seat that used the game's own protocol."""
    return (" ".join(map(str, action)) if isinstance(action, list) else str(action)).lower().split()


_SPELLINGS: Final[Mapping[str, Callable[[Any], Any]]] = {"corral": _in_any_order, "battle": _as_line}
"""By game, what all spellings of an action have in common, where the position after it does not tell."""


def exactly(action: Any) -> str:
    """To Python alone, 1, 1.0 and true are the same."""
    return json.dumps(action, sort_keys=True)


class Judge:
    def __init__(self, game: RecordedGame) -> None:
        self._table, self._is_real_time = game.table, bool(game.tick_ms)
        self._rules: Game | None = None
        self._steps: list[Any] = []
        """Those that have led to this position."""
        self._legal: list[Any] | None = None
        self._opening = Opening(
            kind=game.table.kind,
            rules_version=game.details["rules_version"],
            options=json.dumps(game.table.options),
            seed=int(game.details["seed"]),
            seats=[Seat(name=name) for name in game.table.players],
            stand_ins=game.details["stand_ins"],
        )
        with suppress(Exception):  # A plug-in may be missing or of another version, and may raise anything.
            self._rules, _ = set_up_here(self._opening)

    @property
    def has_rules(self) -> bool:
        return self._rules is not None

    def go_to(self, recorded: RecordedTurn) -> None:
        """Call it for every turn, in order."""
        self._legal = recorded.turn.legal
        if self._is_real_time or not (rules := self._rules):
            return
        self._rules = None
        with suppress(Exception):
            self._steps += recorded.earlier
            self._play(rules, recorded.earlier)
            if from_json(to_json(rules.view(self._table.seat), inf_nan_mode="null")) == recorded.turn.view:
                self._rules = rules

    def refusal(self, action: Any) -> Refused | None:
        """Why the hall would refuse it. In real time only its shape counts, since the game moves on meanwhile."""
        if self._is_listed(action):
            return None
        try:
            if self._is_real_time:
                return self._rules.apply(self._table.seat, action) if self._rules else None
            self._after(action)
        except MalformedAction as error:
            return Refused("malformed_action", str(error))
        except IllegalAction as error:
            return None if self._is_real_time else Refused("illegal_action", str(error))
        except Exception:
            if self._legal is not None and not self._is_real_time:
                has_shape = any(type(each) is type(action) for each in self._legal)
                return Refused("illegal_action" if has_shape else "malformed_action", "it is not in the turn's `legal`")
        return None

    def spelling(self, action: Any) -> str:
        """Actions with the same are the same, in any position."""
        return exactly(_SPELLINGS.get(self._table.kind, lambda action: action)(action))

    def are_same(self, one: Any, other: Any) -> bool:
        """They are if they leave the game in the same state, hidden parts included, and that can be pickled."""
        if self.spelling(one) == self.spelling(other):
            return True
        if self._is_real_time or (self._is_listed(one) and self._is_listed(other)):
            return False
        try:
            return pickle.dumps(self._after(one)) == pickle.dumps(self._after(other))
        except Exception:
            return False

    def _is_listed(self, action: Any) -> bool:
        return any(each == action and exactly(each) == exactly(action) for each in self._legal or ())

    def _after(self, action: Any) -> Game:
        if not self._rules:
            raise LookupError("the rules are not installed")
        try:
            rules = deepcopy(self._rules)
        except Exception:  # It may wrap a library's own objects.
            rules, _ = set_up_here(self._opening)
            self._play(rules, self._steps)
        rules.apply(self._table.seat, deepcopy(action))
        return rules

    def _play(self, rules: Game, steps: Iterable[Any]) -> None:
        """None of them ends the game. So if it takes stand-ins, each seat that forfeits gets one."""
        for step in steps:
            if "reason" in step and not self._opening.stand_ins:
                rules.forfeit(step["seat"], step["reason"])
            elif "reason" not in step and step["type"] == "move":
                rules.apply(step["seat"], deepcopy(step["action"]))
            for move in step.get("stand_in_moves", ()):
                rules.apply(move["seat"], deepcopy(move["action"]))
