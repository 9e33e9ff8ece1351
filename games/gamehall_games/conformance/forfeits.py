"""Has seats forfeit. It goes through `Play`, as a referee does, so a game that takes stand-ins gets them."""

from collections.abc import Sequence
from typing import Final

from gamehall_games.conformance.blame import blaming
from gamehall_games.conformance.random_game import RandomGame, check_ended, most_steps, random_step, refused_offer
from gamehall_games.conformance.views import fingerprint
from gamehall_games.contract import check_state
from gamehall_games.play import Play, Refused
from gamehall_games.real_time_play import RealTimePlay
from gamehall_games.stand_ins import takes_stand_ins
from gamehall_proto.journal import HEADER, LEAVE, MOVE, TICK, UNNUMBERED, parting
from gamehall_proto.journal_pb2 import Opening, Seat

STEPS_BETWEEN_FORFEITS: Final = 3


def try_forfeits(played: RandomGame, positions: Sequence[int]) -> bytes:
    """From each position the seats leave one by one. From one, a seat leaves and the others play to the end."""
    dice, seen = played.dice, []
    for position in positions:
        game = _Forfeits(played, position)
        for seat in dice.shuffled(range(played.seats)):
            game.go_on_without(seat, dice.below(STEPS_BETWEEN_FORFEITS + 1))
        seen.append(game.seen())
    game = _Forfeits(played, positions[dice.below(len(positions))])
    game.finish_without(dice.below(played.seats))
    return b"".join([*seen, game.seen()])


class _Forfeits:
    def __init__(self, played: RandomGame, position: int) -> None:
        self._game, self._dice = played.replay(position), played.dice
        self._has_stand_ins = takes_stand_ins(played.rules)
        opening = Opening(seed=played.seed, seats=[Seat()] * played.seats, stand_ins=self._has_stand_ins)
        self._play = (RealTimePlay if self._game.tick_ms else Play)(opening, self._game, played.options)

    def go_on_without(self, seat: int, steps: int) -> None:
        if self._game.outcome is not None:
            return
        with blaming(f"a forfeit of seat {seat}"):
            self._apply(LEAVE, seat, parting("resigned", ""))
            fingerprint(self._game)
            for _ in range(steps):
                if self._game.outcome is not None:
                    break
                self._play_step()
            fingerprint(self._game)

    def finish_without(self, seat: int) -> None:
        self.go_on_without(seat, most_steps(self._game))
        with blaming(f"a forfeit of seat {seat}"):
            check_ended(self._game)

    def seen(self) -> bytes:
        return fingerprint(self._game) + (b"" if self._game.outcome is None else self._play.ending())

    def _play_step(self) -> None:
        present = [seat for seat in self._game.to_act if seat not in self._play.gone]
        for seat, action in random_step(self._game, present, self._dice):
            try:
                self._apply(MOVE, seat, action)
            except Refused as refusal:
                raise refused_offer(action, refusal) from None
        if self._game.tick_ms:
            self._apply(TICK, 0, b"")

    def _apply(self, what: int, seat: int, payload: bytes) -> None:
        number = UNNUMBERED if what == TICK else self._play.numbers[seat] + 1
        self._play.apply(HEADER.pack(what, seat, number, 0) + payload)
        # The rules are not told of a seat that has a stand-in, so they may still wait for it.
        check_state(self._game, () if self._has_stand_ins else self._play.gone)
