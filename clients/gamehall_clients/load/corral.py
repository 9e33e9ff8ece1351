"""The load bot for Corral.

The protocol never names an opponent, yet a one-way relay time needs both ends of a move. So a bot posts the
position after its first move, and a bot of the same process that is then sent that position takes it for its
opponent. From then on each times the other's moves, for as long as the positions agree in both directions. Bots of two
games that run alike fail that test, since the one that is ahead is sent a position before the other has played it.
"""

from functools import partial
from random import Random
from time import perf_counter

from gamehall_clients.corral.player import ErrorReceived, IllegalPosition, Lost, Player, ServerFault, Started, Turn, Won
from gamehall_clients.corral.strategies import play_randomly
from gamehall_clients.load.bot import Bot, BotFactory
from gamehall_clients.load.plan import Plan
from gamehall_clients.load.tally import Tally
from gamehall_proto.corral import Codec

_Opening = tuple[int, ...]
"""The board size, then the knights in order."""


class CorralBot(Bot):
    def __init__(
        self, plan: Plan, tally: Tally, codec: Codec, rng: Random, openings: dict[_Opening, "CorralBot"]
    ) -> None:
        super().__init__(plan, tally)
        self._codec = codec
        self._player = Player(codec, play_randomly, rng)
        self._openings = openings
        self._opening: _Opening = ()
        self._opponent: CorralBot | None = None
        self._size = 0

    @classmethod
    def factory(cls, plan: Plan, tally: Tally) -> BotFactory:
        return partial(cls, plan, tally, Codec(plan.dialect), Random(), {})

    def greeting(self) -> bytes:
        return self._codec.play

    def next_move(self) -> bytes:
        is_first = not self._player.left_outside
        message = self._player.move()
        if is_first and not self._opponent:
            self._opening = (self._size, *sorted(self._player.left_outside))
            self._openings[self._opening] = self
        return message

    def data_received(self, data: bytes) -> None:
        now = perf_counter()
        try:
            for event in self._player.receive(data):
                match event:
                    case Turn(knights):
                        self._time_relay(sorted(knights), now)
                        self.begin_turn(now)
                    case Started(size):
                        self._size = size
                        self.begin_game()
                    case Won(early, owed):
                        if early:
                            self.tally.count_error("early_win", "a game ended with knights outside the barn")
                        self.end_game()
                        self.send(owed)
                    case Lost():
                        self.tally.games += 1
                        self.leave()
        except ErrorReceived as error:
            self.fail("error_message", str(error))
        except ServerFault as fault:
            self.send(self._codec.error(str(fault)))
            self.fail("illegal_position" if isinstance(fault, IllegalPosition) else "protocol", str(fault))

    def end_game(self) -> None:
        super().end_game()
        self._forget_opponent()
        if self._openings.get(self._opening) is self:
            del self._openings[self._opening]

    def _time_relay(self, knights: list[int], now: float) -> None:
        opponent = self._opponent
        if not self._player.left_outside:
            # Two games can open alike, so this move only introduces the bots, and is not timed.
            self._opponent = self._openings.pop((self._size, *knights), None)
            if self._opponent:
                self._opponent._opponent = self
        elif opponent and opponent.waiting_since is not None and sorted(opponent._player.left_outside) == knights:
            self.tally.count_relay(now - opponent.waiting_since)
        else:
            self._forget_opponent()

    def _forget_opponent(self) -> None:
        if self._opponent:
            self._opponent._opponent = None
        self._opponent = None
