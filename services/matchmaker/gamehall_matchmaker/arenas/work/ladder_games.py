"""The rated games. The ladder chooses each set, which is played with one seed, once for each rotation of its seats.

A seat may have an advantage, so a set that has begun is stored with its games' results until it is finished.
"""

from functools import partial
from itertools import count
from typing import Final

from gamehall_matchmaker.arenas.pages import BegunSets, LadderSet
from gamehall_matchmaker.arenas.ratings import Ratings
from gamehall_matchmaker.arenas.results import packed
from gamehall_matchmaker.arenas.work.games import MAX_FAULTS, GameTask, can_seat, rotated
from gamehall_matchmaker.arenas.work.setbacks import LadderSetbacks
from gamehall_matchmaker.arenas.work.tasks import Context, TaskQueues
from gamehall_matchmaker.runners.work import CanRun, Work
from gamehall_proto.arena.jobs import Played
from gamehall_proto.arena.results import FILLER, PlayedGame
from gamehall_proto.journal_pb2 import Ending

MAX_WAITING_GAMES: Final = 64
"""With so many of new sets that cannot be handed out, no further set is chosen."""
_ASK_AGAIN_S: Final = 0.25


class LadderGames:
    def __init__(self, context: Context, ratings: Ratings) -> None:
        self.context = context
        self.ratings = ratings
        self.queues: TaskQueues[LadderGame] = TaskQueues(one_at_a_time=False)
        """One for each set."""
        self.setbacks = LadderSetbacks()
        self.begun: dict[int, LadderSet] = {}
        """By number, the sets of which some games have counted and some are still to play."""
        self.suspended: list[LadderGame] = []
        """Their games that wait for a disqualification or a withdrawal to be undone."""
        self._numbers = count(1)
        self._field_revision = context.arena.field_revision
        self._found_none: dict[CanRun, tuple[float, int]] = {}
        """By runner, when the ladder last had no set for it, and the ratings' revision then."""

    def resume(self, page: BegunSets) -> None:
        for set_ in page.sets:
            self.begun[number := next(self._numbers)] = set_
            self.suspended += [LadderGame(self, number, set_, steps) for steps in set_.unplayed]
        self._take_up()

    def follow_arena(self) -> None:
        """It costs next to nothing if nothing has changed."""
        self.ratings.follow_arena()
        if self._field_revision != self.context.arena.field_revision:
            self._field_revision = self.context.arena.field_revision
            self._take_up()

    def cross_off(self, game: "LadderGame") -> None:
        self.begun[game.number] = game.set
        game.set.unplayed.remove(game.steps)
        if not game.set.unplayed:
            del self.begun[game.number]
        self.context.arena.save_sets(BegunSets(sets=list(self.begun.values())))

    def drop_set_of(self, game: "LadderGame") -> None:
        if game.set.unplayed:
            game.set.unplayed.clear()
            for other in [each for each in self.queues if each.set is game.set and each is not game]:
                other.drop_unless_wanted()

    def _take_up(self) -> None:
        for game in [game for game in self.suspended if game.can_play]:
            self.suspended.remove(game)
            self.ratings.ladder.take_up(game.set.table)
            self.queues.add(game.number, game)

    def next_work(self, can_run: CanRun) -> Work | None:
        if work := self.queues.next_work(can_run):
            return work
        return self.queues.next_work(can_run) if self._add_set(can_run) else None

    def _add_set(self, can_run: CanRun) -> bool:
        context, ratings = self.context, self.ratings
        arena, now = context.arena, context.hall.node.now
        self.follow_arena()
        if not (ratings.is_loaded and ratings.ladder.games_to_play) or self.setbacks.holds_all(now):
            return False
        self._found_none = {key: it for key, it in self._found_none.items() if now < it[0] + _ASK_AGAIN_S}
        if self._found_none.get(can_run, (0, None))[1] == ratings.revision:
            return False

        def is_free(version: int) -> bool:
            return not self.setbacks.holds(version, now) and can_seat(context, arena.versions[version], can_run)

        table = None
        if sum(not (game.work or game.is_of_begun_set) for game in self.queues) < MAX_WAITING_GAMES:
            table = ratings.ladder.next_set(context.entropy, is_free)
        if table is None:
            self._found_none[can_run] = now, ratings.revision
            return False
        deadline = ratings.ladder.deadline_of(table)
        set_ = LadderSet(table=table, seed=context.new_seed(), unplayed=list(range(arena.seats)), deadline=deadline)
        number = next(self._numbers)
        for steps in set_.unplayed:
            self.queues.add(number, LadderGame(self, number, set_, steps))
        return True


class LadderGame(GameTask):
    purpose = "ladder"

    def __init__(self, games: LadderGames, number: int, set_: LadderSet, steps: int) -> None:
        line_up = [None if each == FILLER else games.context.arena.versions[each] for each in set_.table]
        super().__init__(games.context, rotated(line_up, steps), set_.seed, set_.deadline)
        self.number = number
        """Its set's."""
        self.set = set_
        self.steps = steps
        self._games = games

    @property
    def is_of_begun_set(self) -> bool:
        return self.number in self._games.begun

    @property
    def can_play(self) -> bool:
        return all(map(self.context.arena.can_play, filter(None, self.line_up)))

    def is_wanted(self) -> bool:
        """The rest of a set among standing versions waits even for a runner that can run them."""
        if not self.set.unplayed:
            return False
        if super().is_wanted():
            return True
        arena = self.context.arena
        all_stand = all(arena.standing(arena.owner(each)) is each for each in filter(None, self.line_up))
        return self.is_of_begun_set and self.faults < MAX_FAULTS and self.can_play and all_stand

    def counted(self, row: PlayedGame, ending: Ending | None, played: Played) -> None:
        games, table = self._games, self.set.table
        games.setbacks.note_success(table)
        games.cross_off(self)
        self.context.hall.write_queue.then(partial(games.ratings.add, packed(self.line_up, row, self.deadline), table))

    def set_back(self, why: str) -> None:
        super().set_back(why)
        versions = [each for each in self.set.table if each != FILLER]
        self._games.setbacks.note(versions, self.context.hall.node.now, why)

    def give_up(self) -> None:
        self._games.ratings.ladder.release(self.set.table)
        if not self.is_of_begun_set:
            self._games.drop_set_of(self)
        elif self.can_play:
            self._games.cross_off(self)
        else:
            self._games.suspended.append(LadderGame(self._games, self.number, self.set, self.steps))
