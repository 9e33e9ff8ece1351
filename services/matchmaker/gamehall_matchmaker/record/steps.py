"""A stored game's journal as the steps of a replay. Step 0 is the opening, and each other is an entry or a tick.

What the seats did is in the journal. The states, the notation and the stand-ins' moves need the game's rules.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from itertools import islice
from typing import Final, NamedTuple

from pydantic_core import from_json, to_json

from gamehall_games.catalog import game_names, is_in_family, load_game
from gamehall_games.contract import GameFault, check_size
from gamehall_games.game import Game, Json
from gamehall_games.play import Play
from gamehall_games.real_time_play import start_play
from gamehall_matchmaker.record import playback
from gamehall_matchmaker.record.replay_notation import Moves, noting
from gamehall_matchmaker.record.stopped_clocks import StoppedClocks
from gamehall_proto import journal
from gamehall_proto.endings import forfeits_of
from gamehall_proto.journal import HEADER, HEADER_BYTES
from gamehall_proto.journal_pb2 import Ending, Forfeit, Opening
from gamehall_proto.notes import MoveNote, PlayedMove, unpack_note

_TYPES: Final = {
    journal.MOVE: "move",
    journal.EXTEND: "extend",
    journal.LEAVE: "leave",
    journal.WAITED: "timeout",
    journal.DRAW: "draw",
}


class Sequel(NamedTuple):
    """What only the rules can tell of a step."""

    state: bytes = b"null"
    consequences: Mapping[str, Json] = {}
    """More fields for the step."""


class _Position(NamedTuple):
    """The game after an entry."""

    play: Play
    clocks: StoppedClocks
    prompted: Sequence[int]
    """The seats whose turn begins."""
    consequences: dict[str, Json]


class Steps:
    def __init__(
        self, entries: Sequence[bytes], opening: Opening, ending: Ending, *, is_withheld: bool, has_details: bool
    ) -> None:
        """If it `is_withheld`, the steps tell no more than a spectator could see at the time.

        Unless it `has_details`, they quote nothing that a player sent but its accepted moves.
        """
        self._entries = entries
        self._opening = opening
        self._ending = ending
        self._is_withheld = is_withheld
        self._has_details = has_details and not is_withheld
        self.is_real_time = any(entry[0] == journal.TICK for entry in entries[1:])
        self._ticks = playback.by_tick(entries) if self.is_real_time else None

    def __len__(self) -> int:
        return len(self._ticks or self._entries)

    @cached_property
    def rules(self) -> type[Game]:
        """`Game` itself, if they are not installed."""
        try:
            return load_game(self._opening.kind)
        except (KeyError, GameFault):
            return Game

    def step(self, number: int) -> dict[str, Json]:
        """As the journal has it."""
        if not number:
            return {"step": 0, "type": "start"}
        if self._ticks:
            unseen = (journal.TICK, journal.MOVE) if self._is_withheld else (journal.TICK,)
            deeds = [self._deed(index) for index in self._ticks[number] if self._entries[index][0] not in unseen]
            return {"step": number, "type": "tick", "deeds": deeds}
        return {"step": number, **self._deed(number)}

    def last_deed(self) -> dict[str, Json]:
        return self._deed(len(self._entries) - 1)

    def sequels(self, start: int, seat: int | None) -> Iterator[Sequel]:
        """Of each step from `start`, with the state that a spectator or the seat saw. It may raise anything."""
        revealed = seat is None and not self._is_withheld
        if not self._ticks:
            for position in islice(self._played(revealed=revealed), start, None):
                yield Sequel(_seen_by(seat, position), position.consequences)
        elif seat is None:
            yield from map(Sequel, playback.states(self._entries, self._ticks, start, revealed=revealed))
        else:
            for state in playback.seat_states(self._entries, self._ticks, start, seat):
                yield Sequel(_as_sent(state, your_turn=False))

    def sequels_without_states(self, start: int) -> Iterator[Sequel]:
        """As `sequels`. Most games need not be replayed for these. It may raise anything."""
        return (Sequel(consequences=each) for each in islice(self.consequences(), start, None))

    def noted_moves(self, start: int) -> AbstractContextManager[Iterator[Moves]]:
        """Those of each step from `start`. Enter it before making the steps, so that both are done at once."""
        if self.is_real_time or self.rules is Game:
            return nullcontext(iter(()))
        return noting(self._opening, self._entries, start)

    def consequences(self) -> Iterator[dict[str, Json]]:
        """Those of every step's sequel, or nothing if all are empty. It may raise anything."""
        if self._ending.earlier_forfeits and not self._ticks:
            yield from (position.consequences for position in self._played())

    def final_position(self) -> Game:
        """Ready to be exported, so it is told any notes, and a match's times. It may raise anything."""
        moves: list[PlayedMove] = []
        for index, (play, *_) in enumerate(self._played()):
            if index and (entry := self._entries[index])[0] == journal.MOVE and entry[1] not in play.gone:
                moves.append(self._played_move(entry))
            moves += [PlayedMove(0, None)] * len(play.stand_in_moves)
        if self._opening.HasField("match") or any(move.note for move in moves):
            play.game.annotate(moves, self._opening.match.clocks)
        return play.game

    def _played_move(self, entry: bytes) -> PlayedMove:
        _, seat, _, elapsed_ms = HEADER.unpack_from(entry)
        _, note = journal.read_move(entry[HEADER_BYTES:], is_packed=self._opening.seats[seat].packed)
        return PlayedMove(elapsed_ms, MoveNote(**unpack_note(note)) if note else None)

    def _deed(self, index: int) -> dict[str, Json]:
        entry = self._entries[index]
        what, seat, _, elapsed_ms = HEADER.unpack_from(entry)
        step: dict[str, Json] = {"type": _TYPES[what], "seat": seat, "elapsed_ms": elapsed_ms}
        action = entry[HEADER_BYTES:] if what == journal.MOVE else None
        if what == journal.LEAVE:
            reason, detail = journal.read_parting(entry[HEADER_BYTES:])
            step |= {"reason": reason, "detail": detail if self._has_details else ""}
        if what in (journal.LEAVE, journal.WAITED):
            action = journal.refused_action(entry[HEADER_BYTES:])
        if not self._has_details and (what != journal.MOVE or index in self._last_before_time_outs):
            action = None
        if action is not None and not self._is_withheld:
            is_packed = self._opening.seats[seat].packed
            action, note = journal.read_move(action, is_packed=is_packed)
            read: Callable[[bytes], Json] = self.rules.unpack_action if is_packed else from_json
            try:
                step["action"] = read(action)
            except ValueError:  # A late or refused action may be anything.
                step["action"] = Game.unpack_action(action)
            if note and what == journal.MOVE:  # That of a refused move may have been cut short.
                step["note"] = unpack_note(note)
        return step

    @cached_property
    def _last_before_time_outs(self) -> set[int]:
        """The index of the last entry of each seat that ran out of time. If that is a move, it came too late."""
        seats = () if self._ticks else {each.seat for each in forfeits_of(self._ending) if each.reason == "timeout"}
        last = {entry[1]: index for index, entry in enumerate(self._entries) if index and entry[1] in seats}
        return set(last.values())

    def _played(self, *, revealed: bool = False) -> Iterator[_Position]:
        if self._opening.kind not in game_names() and not is_in_family(self._opening.kind):
            raise GameFault(f"{self._opening.kind} is not installed")
        play = start_play(self._opening)
        if revealed:
            play.game.reveal()
        clocks = StoppedClocks(play)
        yield _Position(play, clocks, play.game.to_act, {})
        for entry in self._entries[1:]:
            gone = play.gone
            clocks.before(entry)
            prompted = play.apply(entry) or ()
            is_put_out = play.gone != gone and play.change and entry[0] != journal.LEAVE
            consequences = self._why_out(play.gone[-1]) if is_put_out else {}
            if play.stand_in_moves:
                consequences["stand_in_moves"] = [
                    {"seat": seat} if self._is_withheld else {"seat": seat, "action": from_json(action)}
                    for seat, action in play.stand_in_moves
                ]
            yield _Position(play, clocks, prompted, consequences)

    def _why_out(self, seat: int) -> dict[str, Json]:
        """The clock has put the seat out of a game that went on. An older ending does not tell of that."""
        forfeits = (each for each in self._ending.earlier_forfeits if each.seat == seat)
        forfeit = next(forfeits, Forfeit(reason="timeout"))
        return {"reason": forfeit.reason, "detail": forfeit.detail}


def _seen_by(seat: int | None, position: _Position) -> bytes:
    play, clocks, prompted, _ = position
    if seat is not None:
        return _as_sent(play.state(seat) if play.change else None, your_turn=seat in prompted)
    check_size("a view", state := clocks.spectators_state())
    return state


def _as_sent(state: bytes | None, *, your_turn: bool) -> bytes:
    """As the JSON protocol sends it, whichever protocol the seat used. `null` where it sends none."""
    if state is None:
        return b"null"
    check_size("a view", state)
    return b'{"your_turn":%b,%b' % (to_json(your_turn), state[1:])
