"""What a match is asked to be."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from gamehall.local.match.players import Contestant
from gamehall.options.match import Openings
from gamehall_clients import ClientError
from gamehall_clients.books import Book
from gamehall_games.catalog import load_game
from gamehall_proto.arena.archive import Archive
from gamehall_proto.match.terms import MatchTerms
from gamehall_proto.option_limits import objection
from gamehall_proto.tournament import Spec

_KEY_CHARACTERS: Final = 16


@dataclass(frozen=True)
class Plan:
    spec: Spec
    players: Sequence[Contestant]
    openings: Openings
    book: Book | None
    archives: Mapping[str, Archive]
    """The programs to send to another hall, by digest."""
    concurrency: int
    games_file: Path | None
    as_json: bool

    @property
    def terms(self) -> MatchTerms:
        assert self.spec.match
        return self.spec.match

    @property
    def names(self) -> list[str]:
        return self.spec.roster

    def key(self, place: str) -> str:
        """It is the same for two commands only if their games could be counted together. `place` is where they run."""
        programs = [each.local and (each.local.program.protocol, each.local.program.words) for each in self.players]
        book = self.book and (self.book.digest, self.openings.is_shuffled, self.openings.plies)
        parts = [self.spec.model_dump(mode="json", exclude={"match": {"games"}}), programs, book, place]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:_KEY_CHARACTERS]

    def check_playable(self, limits: Mapping[str, Mapping[str, Sequence[Any]]]) -> None:
        """Raises `ClientError` if a player's limits, by its name, rule out the options of the first opening."""
        game, first = self.spec.game, self.book.opening(0) if self.book else {}
        options = load_game(game).options_type.model_validate(self.spec.options | first)
        values = options.model_dump(mode="json") | options.traits()
        for name, only in limits.items():
            if values.get("chess960") and True not in only.get("chess960", [True]):
                raise ClientError(f"{name} cannot play Chess960: the engine does not offer that variant")
            if why := objection(name, {game: only}, game, values, values):
                raise ClientError(why)

    def seed(self, drawn: int) -> int:
        """Of the openings' order."""
        return drawn if self.openings.seed is None else self.openings.seed

    def openings_by_number(self, drawn_seed: int) -> Callable[[int], dict[str, Any]]:
        if not self.book:
            return lambda _: {}
        return (self.book.shuffled(self.seed(drawn_seed)) if self.openings.is_shuffled else self.book).opening
