"""The rated games. The ladder chooses each set, which is played with one seed, once for each rotation of its seats."""

from functools import partial
from typing import Final

from gamehall_matchmaker.arenas.ratings import Ratings
from gamehall_matchmaker.arenas.results import packed
from gamehall_matchmaker.arenas.work.games import GameTask, LineUp, can_seat, rotated
from gamehall_matchmaker.arenas.work.setbacks import LadderSetbacks
from gamehall_matchmaker.arenas.work.tasks import Context, Lanes
from gamehall_matchmaker.runners.work import CanRun, Work
from gamehall_proto.arena.jobs import Played
from gamehall_proto.arena.results import FILLER, PlayedGame
from gamehall_proto.journal_pb2 import Ending

MAX_WAITING_GAMES: Final = 64
"""With so many that cannot be handed out, no further set is chosen."""
_ASK_AGAIN_S: Final = 0.25


class LadderGames:
    def __init__(self, context: Context, ratings: Ratings) -> None:
        self.context = context
        self.ratings = ratings
        self.lanes: Lanes[LadderGame] = Lanes(one_at_a_time=False)
        """One for each set."""
        self.setbacks = LadderSetbacks()
        self._sets = 0
        self._found_none: dict[CanRun, tuple[float, int]] = {}
        """By runner, when the ladder last had no set for it, and the ratings' revision then."""

    def next_work(self, can_run: CanRun) -> Work | None:
        if work := self.lanes.next_work(can_run):
            return work
        return self.lanes.next_work(can_run) if self._add_set(can_run) else None

    def _add_set(self, can_run: CanRun) -> bool:
        context, ratings = self.context, self.ratings
        arena, now = context.arena, context.hall.node.now
        ratings.follow_arena()
        if not (ratings.is_loaded and ratings.ladder.games_to_play) or self.setbacks.holds_all(now):
            return False
        self._found_none = {key: it for key, it in self._found_none.items() if now < it[0] + _ASK_AGAIN_S}
        if self._found_none.get(can_run, (0, None))[1] == ratings.revision:
            return False

        def is_free(version: int) -> bool:
            return not self.setbacks.holds(version, now) and can_seat(context, arena.versions[version], can_run)

        table = None
        if sum(not game.work for game in self.lanes) < MAX_WAITING_GAMES:
            table = ratings.ladder.next_set(context.entropy, is_free)
        if table is None:
            self._found_none[can_run] = now, ratings.revision
            return False
        line_up, seed = [None if each == FILLER else arena.versions[each] for each in table], context.new_seed()
        self._sets += 1
        for steps in range(arena.seats):
            self.lanes.add(self._sets, LadderGame(self, table, rotated(line_up, steps), seed))
        return True


class LadderGame(GameTask):
    purpose = "ladder"

    def __init__(self, games: LadderGames, table: tuple[int, ...], line_up: LineUp, seed: int) -> None:
        super().__init__(games.context, line_up, seed)
        self._games = games
        self._table = table

    def counted(self, row: PlayedGame, ending: Ending | None, played: Played) -> None:
        self._games.setbacks.note_success(self._table)
        self.context.hall.write_queue.then(partial(self._games.ratings.add, packed(self.line_up, row), self._table))

    def set_back(self, why: str) -> None:
        super().set_back(why)
        versions = [each for each in self._table if each != FILLER]
        self._games.setbacks.note(versions, self.context.hall.node.now, why)

    def give_up(self) -> None:
        self._games.ratings.ladder.release(self._table)
