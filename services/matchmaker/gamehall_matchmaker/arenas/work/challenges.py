"""The unrated games that an entrant has asked for. Its page lists those that are still to play."""

from gamehall_matchmaker.arenas.pages import Challenge, Entrant
from gamehall_matchmaker.arenas.work.games import GameTask, rotated
from gamehall_matchmaker.arenas.work.tasks import Context
from gamehall_proto.arena.jobs import Played
from gamehall_proto.arena.results import PlayedGame
from gamehall_proto.journal_pb2 import Ending


class ChallengeGame(GameTask):
    purpose = "challenge"

    def __init__(self, context: Context, challenger: Entrant, challenge: Challenge, index: int) -> None:
        arena = context.arena
        line_up = [*(arena.versions[each] for each in challenge.versions), *[None] * (arena.seats - 2)]
        super().__init__(context, rotated(line_up, index % arena.seats), challenge.seeds[index // arena.seats])
        self._challenger = challenger
        self._challenge = challenge
        self._index = index

    def counted(self, row: PlayedGame, ending: Ending | None, played: Played) -> None:
        self._cross_off()

    def give_up(self) -> None:
        self._cross_off()

    def _cross_off(self) -> None:
        self._challenge.unplayed.remove(self._index)
        self.context.arena.save(self._challenger)
