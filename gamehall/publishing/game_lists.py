"""The lists of a publication's games: one of them all, and one for each entrant. Only a page of each is in memory."""

from collections import Counter
from collections.abc import Sequence
from typing import Final

from gamehall.publishing import layout
from gamehall.publishing.folder import Draft
from gamehall.publishing.pages import Pages
from gamehall.publishing.replays import PublishedGame
from gamehall_proto.names import key_of
from gamehall_proto.tournament import Entrant

GAMES_PER_PAGE: Final = 100


class GameLists:
    def __init__(self, draft: Draft, pages: Pages, entrants: Sequence[Entrant]) -> None:
        self._draft = draft
        self._pages = pages
        self._entrants = {key_of(each.name): index for index, each in enumerate(entrants)}
        self._unwritten: dict[int | None, list[PublishedGame]] = {None: []}
        self._written: Counter[int | None] = Counter()

    def add(self, game: PublishedGame) -> None:
        for entrant in {None, *(self._entrants.get(key_of(name)) for name in game.players)}:
            if len(self._unwritten.setdefault(entrant, [])) == GAMES_PER_PAGE:
                self._write(entrant, has_more=True)
            self._unwritten[entrant].append(game)

    def finish(self) -> list[int]:
        """The entrants who have a list."""
        for entrant in self._unwritten:
            self._write(entrant, has_more=False)
        return sorted(each for each in self._unwritten if each is not None)

    def _write(self, entrant: int | None, *, has_more: bool) -> None:
        page = self._written[entrant] = self._written[entrant] + 1
        text = self._pages.game_list(entrant, page, self._unwritten[entrant], has_more=has_more)
        self._draft.write(layout.game_list(entrant, page), text)
        self._unwritten[entrant].clear()
