"""A game as its viewers know it. The check sees no more than they do."""

import hashlib

from gamehall_games.contract import encode_checked
from gamehall_games.game import Game


def viewers(seats: int) -> tuple[int | None, ...]:
    return (None, *range(seats))


def seen_by(game: Game, viewer: int | None) -> dict[str, bytes]:
    """Each part as JSON, by its name."""
    legal = game.legal_actions(viewer) if viewer is not None and not game.outcome and viewer in game.to_act else None
    parts = {"the view": game.view(viewer), "legal_actions": legal, "to_act": game.to_act, "outcome": game.outcome}
    return {what: encode_checked(what, part) for what, part in parts.items()}


def fingerprint(game: Game) -> bytes:
    """The same for two positions that no viewer can tell apart."""
    parts = (part for viewer in viewers(game.seats) for part in seen_by(game, viewer).values())
    return hashlib.sha256(b"\n".join(parts)).digest()
