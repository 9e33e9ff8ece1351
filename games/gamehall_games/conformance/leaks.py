"""Looks for hidden state in what viewers are sent, and keeps track of how far it could look.

A redeal replaces what one viewer cannot know, so if that viewer is then sent something else, there is a leak. But a
redeal that replaces nothing passes too. So it counts only if another viewer, or the rest of the game, shows a change.
"""

from collections.abc import Sequence
from typing import Final

from gamehall_games.conformance.notation import compare_deals
from gamehall_games.conformance.random_game import RandomGame, play_step
from gamehall_games.conformance.views import fingerprint, seen_by, viewers
from gamehall_games.contract import GameFault, encode_checked
from gamehall_games.game import Game

COMPARED_STEPS: Final = 50
"""After a redeal, the views are compared for this many steps, and then only at the end."""


class LeakSearch:
    """One search covers all the random games of a check."""

    def __init__(self, rules: type[Game]) -> None:
        self._rules = rules
        self._has_redeal = rules.redeal is not Game.redeal
        self._redealt: set[int | None] = set()
        """The viewers for which `redeal` has returned."""
        self._searched: set[int | None] = set()
        """Those for which it has also changed something."""
        self._views_differ = False

    def look(self, played: RandomGame, position: int) -> None:
        game = played.replay(position)
        if self._rules.hides_nothing:
            views = {encode_checked("the view", game.view(viewer)) for viewer in viewers(game.seats)}
            self._views_differ |= len(views) > 1
        if not self._has_redeal:
            return
        for viewer in viewers(game.seats):
            twin = played.replay(position)
            try:
                twin.redeal(viewer, played.dice)
            except NotImplementedError:
                continue
            self._redealt.add(viewer)
            if (sent := _sent_to(twin, viewer, position)) != (expected := _sent_to(game, viewer, position)):
                what = next(part for part in sent if sent[part] != expected[part])
                raise GameFault(
                    f"hidden state leaks to {_named([viewer])}: a redeal turns {what} from "
                    f"{expected[what].decode():.300} into {sent[what].decode():.300}"
                )
            if viewer is None and not game.tick_ms and game.outcome is None:
                compare_deals(game, twin)
            if viewer not in self._searched and _has_changed(twin, played, position):
                self._searched.add(viewer)

    def describe(self) -> str:
        if self._rules.hides_nothing and not self._searched:
            if self._views_differ:
                return "The game says that it hides nothing. That is not confirmed, since its viewers' views differ."
            return "The game says that it hides nothing, and every seat had the same view as a spectator."
        if not self._has_redeal:
            return "Could not look for leaks: the game has no redeal. Write one, or set hides_nothing if that is so."
        everybody = viewers(self._rules.max_seats)
        searched = [each for each in everybody if each in self._searched]
        unchanged = [each for each in everybody if each in self._redealt - self._searched]
        refused = [each for each in everybody if each not in self._redealt]
        findings = (
            (searched, "Looked for leaks to {}, and found none."),
            (unchanged, "Could not look for leaks to {}: redeal never changed anything that showed in a view."),
            (refused, "Could not look for leaks to {}: the game cannot redeal for them."),
        )
        return "\n".join(sentence.format(_named(them)) for them, sentence in findings if them)


def _sent_to(game: Game, viewer: int | None, position: int) -> dict[str, bytes]:
    changes = {"changes": encode_checked("changes", game.changes(viewer))} if game.tick_ms and position else {}
    return seen_by(game, viewer) | changes


def _has_changed(twin: Game, played: RandomGame, position: int) -> bool:
    """Whether any viewer can tell the twin from the game that was played, now or after the same actions."""
    try:
        for now, step in enumerate(played.steps[position:], position):
            is_compared = now - position <= COMPARED_STEPS
            if twin.outcome is not None or (is_compared and fingerprint(twin) != played.fingerprints[now]):
                return True
            play_step(twin, step)
        return fingerprint(twin) != played.fingerprints[-1]
    except Exception:  # The actions were chosen for another deal, so this is a difference and not a fault.
        return True


def _named(them: Sequence[int | None]) -> str:
    """Such as "a spectator or seats 0, 2"."""
    seats = [str(viewer) for viewer in them if viewer is not None]
    names = ["a spectator"] if None in them else []
    if seats:
        names.append(f"{'seat' if len(seats) == 1 else 'seats'} {', '.join(seats)}")
    return " or ".join(names)
