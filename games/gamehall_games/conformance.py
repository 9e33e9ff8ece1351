"""The check that every game must pass. It plays seeded random games, and raises `GameFault` at the first fault.

In a game's own tests, call `check_game(MyGame)`. `gamehall check-game` calls `check_installed`.
"""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Final

from pydantic_core import from_json

from gamehall_games.catalog import load_game
from gamehall_games.contract import MAX_ACTIONS, GameFault, check_opening, check_size, check_state, encode_checked
from gamehall_games.game import Dice, Game, IllegalAction, Json, Options
from gamehall_games.renderer import read_renderer

GAMES: Final = 10
PROBED_POSITIONS: Final = 8
PROBED_ACTIONS: Final = 4
TICKS: Final = 30
"""A real-time game is played only this far, because random input may take hours to end it."""
TIMEOUT_S: Final = 300

_SCALARS: Final = (None, True, False, -1, 0, 1, 1.5, 10**30, "", "?", "0", "\0\N{SNOWMAN}", "x" * 5000)
_PARTS: Final[tuple[Json, ...]] = (*_SCALARS, [], {})
_JUNK: Final[tuple[Json, ...]] = (
    *_SCALARS,
    *([scalar] for scalar in _SCALARS),
    *([scalar, scalar] for scalar in _SCALARS),
    *([[scalar, scalar]] for scalar in _SCALARS),
    *([], [[]], [{}], {}, {"": None}, {"?": [{}]}),
)


def check_game(rules: type[Game], options: Options | None = None, games: int = GAMES) -> str:
    """Check the rules at every number of seats. Returns a digest of all that was seen in play."""
    read_renderer(rules)
    with _blaming("the options"):
        options = options or rules.options_type()
        if rules.options_type.model_validate_json(options.model_dump_json()) != options:
            raise GameFault("they change when written as JSON and read back")
    digest, seeds = hashlib.sha256(), Dice(0)
    for seats in range(rules.min_seats, rules.max_seats + 1):
        for _ in range(games):
            seed = seeds.below(1 << 30) << 34 | seeds.below(1 << 30)
            with _blaming(f"{seats} seats, seed {seed}"):
                digest.update((_RealTimeTrial if rules.tick_ms else _Trial)(rules, seats, options, seed).run())
    return digest.hexdigest()


def check_installed(name: str, games: int = GAMES, timeout_s: float = TIMEOUT_S) -> None:
    """`check_game` in two fresh processes, which also exposes endless loops and reliance on the order of a set."""
    command, digests = [sys.executable, "-P", "-m", __name__, name, str(games)], set()
    for hash_seed in "12":
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        try:
            run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=timeout_s)
        except subprocess.TimeoutExpired:
            raise GameFault(f"the check did not end within {timeout_s:g} s: look for an endless loop") from None
        if run.returncode or not run.stdout:
            raise GameFault(run.stderr.strip() or f"the game ended its process, with status {run.returncode}")
        digests.add(run.stdout.split()[-1])
    if len(digests) > 1:
        raise GameFault("it plays differently in another process: look for hash(), id() or the order of a set")


class _Trial:
    """One random game, and experiments on replays of it."""

    def __init__(self, rules: type[Game], seats: int, options: Options, seed: int) -> None:
        self._new = partial(rules, seats, options, seed)
        self._dice = Dice(seed + 1)
        self._moves: list[tuple[int, bytes]] = []

    def run(self) -> bytes:
        story = self._play()
        game = self._new()
        # The first game was looked at before every move, and this one is not: a referee replays it in that way.
        if _snapshot(game) != story[0] or _snapshot(self._replay(len(self._moves))) != story[-1]:
            raise GameFault("the same seed and actions give a different game")
        for position in sorted(self._dice.shuffled(range(len(self._moves)))[:PROBED_POSITIONS]):
            if _snapshot(self._replay(position)) != story[position]:
                raise GameFault(f"the same seed and actions give a different game after {position} actions")
            self._try_junk(position)
            self._try_listed_actions(position)
            self._try_forfeits(position)
            self._try_redeals(position)
        self._try_redeals(len(self._moves))
        return b"".join(story)

    def _play(self) -> list[bytes]:
        game = self._new()
        check_opening(game)
        story = [_snapshot(game)]
        while game.outcome is None:
            if len(self._moves) == MAX_ACTIONS:
                raise GameFault(f"random play does not end within {MAX_ACTIONS} actions")
            seat = game.to_act[self._dice.below(len(game.to_act))]
            self._moves.append((seat, encode_checked("an action", game.random_action(seat, self._dice))))
            _apply_legal(game, *self._moves[-1])
            story.append(_snapshot(game))
        return story

    def _replay(self, length: int) -> Game:
        game = self._new()
        for seat, action in self._moves[:length]:
            try:
                game.apply(seat, from_json(action))
            except IllegalAction:
                raise GameFault("the same seed and actions give a different game") from None
        return game

    def _try_junk(self, position: int) -> None:
        """Besides junk, try actions from elsewhere in the game, and the next one with a part spoilt."""
        game, (seat, next_action) = self._replay(position), self._moves[position]
        before, legal = _snapshot(game), from_json(encode_checked("legal_actions", game.legal_actions(seat)))
        elsewhere = [from_json(action) for _, action in self._dice.shuffled(self._moves)[:PROBED_ACTIONS]]
        for action in (*_JUNK, *elsewhere, *_spoilt(from_json(next_action))):
            if legal is not None and action in legal:
                continue
            with _blaming(f"the action {action!r:.60}"):
                try:
                    game.apply(seat, from_json(encode_checked("an action", action)))
                except IllegalAction:
                    if _snapshot(game) != before:
                        raise GameFault("it is refused, but changes the game") from None
                    continue
                if legal is not None and _snapshot(game) not in self._successors(position, seat, legal):
                    raise GameFault("it is accepted, but legal_actions does not list it")
                check_state(game, ())
            game = self._replay(position)

    def _successors(self, position: int, seat: int, legal: Sequence[Json]) -> Iterator[bytes]:
        """Where the listed actions lead. An unlisted one that leads there too is only another way to write one."""
        for action in legal:
            game = self._replay(position)
            _apply_legal(game, seat, encode_checked("an action", action))
            yield _snapshot(game)

    def _try_listed_actions(self, position: int) -> None:
        game = self._replay(position)
        for seat in game.to_act:
            for action in self._dice.shuffled(game.legal_actions(seat) or ())[:PROBED_ACTIONS]:
                _apply_legal(self._replay(position), seat, encode_checked("an action", action))

    def _try_forfeits(self, position: int) -> None:
        game, gone = self._replay(position), []
        for seat in self._dice.shuffled(range(game.seats)):
            with _blaming(f"a forfeit of seat {seat}"):
                game.forfeit(seat, "resigned")
                gone.append(seat)
                check_state(game, gone)
                _snapshot(game)
                if game.outcome is not None:
                    return

    def _try_redeals(self, position: int) -> None:
        game = self._replay(position)
        if type(game).redeal is Game.redeal:
            return
        for viewer in (None, *range(game.seats)):
            twin = self._replay(position)
            twin.redeal(viewer, self._dice)
            if (seen := _seen_by(twin, viewer)) != (expected := _seen_by(game, viewer)):
                who = "a spectator" if viewer is None else f"seat {viewer}"
                raise GameFault(f"hidden state leaks to {who}: a redeal turns {expected!r:.300} into {seen!r:.300}")


class _RealTimeTrial(_Trial):
    """Here a position is a number of ticks."""

    def __init__(self, rules: type[Game], seats: int, options: Options, seed: int) -> None:
        super().__init__(rules, seats, options, seed)
        self._inputs: list[list[tuple[int, bytes]]] = []
        """Those before each tick."""

    def run(self) -> bytes:
        game, story = self._new(), []
        check_opening(game)
        while game.outcome is None and len(self._inputs) < TICKS:
            self._inputs.append(
                [(s, encode_checked("an action", game.random_action(s, self._dice))) for s in game.to_act]
            )
            _play_ticks(game, self._inputs[-1:])
            story += [encode_checked("changes", game.changes(viewer)) for viewer in (None, *range(game.seats))]
        end = _snapshot(game)
        if _snapshot(self._replay(len(self._inputs))) != end:
            raise GameFault("the same seed and actions give a different game")
        position = self._dice.below(len(self._inputs))
        self._try_snapshot(position, end)
        self._try_junk(position)
        self._try_forfeits(position)
        self._try_redeals(position)
        return b"".join([*story, end])

    def _replay(self, length: int) -> Game:
        _play_ticks(game := self._new(), self._inputs[:length])
        return game

    def _try_snapshot(self, position: int, end: bytes) -> None:
        if snapshot := self._replay(position).snapshot():
            check_size("a snapshot", snapshot)
            (game := self._new()).restore(snapshot)
            _play_ticks(game, self._inputs[position:])
            if _snapshot(game) != end:
                raise GameFault(f"a game restored from its snapshot after {position} ticks plays on differently")

    def _try_junk(self, position: int) -> None:
        game, (seat, next_action) = self._replay(position), self._inputs[position][0]
        before = _snapshot(game)
        for action in (*_JUNK, *_spoilt(from_json(next_action)), from_json(next_action)):
            with _blaming(f"the action {action!r:.60}"), suppress(IllegalAction):
                game.apply(seat, from_json(encode_checked("an action", action)))
        if _snapshot(game) != before:
            raise GameFault("an action changes a view before the next tick")
        _play_ticks(game, [[]])


def _play_ticks(game: Game, ticks: Sequence[Sequence[tuple[int, bytes]]]) -> None:
    for inputs in ticks:
        for seat, action in inputs:
            _apply_legal(game, seat, action)
        game.tick()
        check_state(game, ())


def _apply_legal(game: Game, seat: int, action: bytes) -> None:
    try:
        game.apply(seat, from_json(action))
    except IllegalAction as error:
        raise GameFault(f"the game offers the action {action.decode():.60}, but refuses it: {error}") from None
    check_state(game, ())


def _spoilt(action: Json) -> Sequence[Json]:
    if isinstance(action, dict):
        lacking = [{other: value for other, value in action.items() if other != key} for key in action]
        return lacking + [{**action, key: junk} for key in action for junk in _PARTS]
    if isinstance(action, list):
        return [action[1:], *([junk, *action[1:]] for junk in _PARTS)]
    return [action[:-1], action + "?"] if isinstance(action, str) else []


def _seen_by(game: Game, viewer: int | None) -> bytes:
    legal = game.legal_actions(viewer) if viewer is not None and not game.outcome and viewer in game.to_act else None
    parts = {"the view": game.view(viewer), "legal_actions": legal, "to_act": game.to_act, "outcome": game.outcome}
    return b" ".join(encode_checked(what, part) for what, part in parts.items())


def _snapshot(game: Game) -> bytes:
    return b"\n".join(_seen_by(game, viewer) for viewer in (None, *range(game.seats)))


@contextmanager
def _blaming(circumstance: str) -> Iterator[None]:
    try:
        yield
    except GameFault as fault:
        raise GameFault(f"{circumstance}: {fault}") from fault.__cause__
    except Exception as error:
        raise GameFault(f"{circumstance}: the game raises {error!r}") from error


if __name__ == "__main__":
    try:
        print("\n" + check_game(load_game(sys.argv[1]), games=int(sys.argv[2])))
    except GameFault as fault:
        if fault.__cause__:
            sys.excepthook(type(fault.__cause__), fault.__cause__, fault.__cause__.__traceback__)
        sys.exit(str(fault))
