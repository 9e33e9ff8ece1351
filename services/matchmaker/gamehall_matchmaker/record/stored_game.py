"""One stored game, shown as a line of a list, as a replay, or as a file.

Only views and the game's own format need its rules to run. The rest is in the journal, so it can be read after a
plug-in has changed or gone.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Final

from pydantic_core import from_json, to_json

from gamehall_games.catalog import game_names, is_in_family, load_game
from gamehall_games.contract import MAX_JOURNAL_BYTES, GameFault, check_size
from gamehall_games.exporting import RULING
from gamehall_games.game import Game, Json, Outcome
from gamehall_games.play import Play
from gamehall_games.real_time_play import start_play
from gamehall_matchmaker.record import playback
from gamehall_matchmaker.record.rated import SET_ASIDE, why_stored_unrated
from gamehall_proto import journal
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.endings import describe, forfeits_of
from gamehall_proto.errors import HallError
from gamehall_proto.escapes import shortened
from gamehall_proto.journal import HEADER, HEADER_BYTES
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.places import places_of, scores_of
from gamehall_proto.record_pb2 import Ruling

STEPS_PER_PAGE: Final = 1000
PAGE_BYTES: Final = 1 << 20
"""A page of a replay ends with the step that takes it past this."""
MAX_EXPORT_CHARACTERS: Final = 4 * MAX_JOURNAL_BYTES
MAX_QUOTED_CHARACTERS: Final = 200
"""Of a refused move, in a comment of an export."""

_TYPES: Final = {
    journal.MOVE: "move",
    journal.EXTEND: "extend",
    journal.LEAVE: "leave",
    journal.WAITED: "timeout",
    journal.DRAW: "draw",
}


class StoredGame:
    def __init__(self, data: bytes, ended_at: datetime, *, rated: bool, ruling: bytes | None = None) -> None:
        result = Result.FromString(data)
        self._entries = result.entries
        self.opening = Opening.FromString(result.entries[0])
        self._ending = Ending.FromString(result.ending)
        self._players = [seat.name for seat in self.opening.seats]
        self._ended_at = ended_at
        self._ruling = Ruling.FromString(ruling) if ruling else None
        self._why_unrated = None if rated else why_stored_unrated(self.opening, self._ending)
        if self._ruling and not self._ruling.counts:
            self._why_unrated = SET_ASIDE
        is_real_time = any(entry[0] == journal.TICK for entry in self._entries[1:])
        self._ticks = playback.by_tick(self._entries) if is_real_time else None
        self._steps = len(self._ticks or self._entries)

    def summary(self) -> dict[str, Json]:
        opening, ending = self.opening, self._ending
        return {
            "game": opening.game,
            "kind": opening.kind,
            "players": self._players,
            "winners": list(ending.winners),
            "scores": scores_of(ending),
            "places": None if ending.void else places_of(ending, len(self._players)),
            "forfeits": [{"seat": f.seat, "reason": f.reason, "detail": f.detail} for f in forfeits_of(ending)],
            "reason": ending.reason,
            "message": describe(ending, self._players),
            "ended_at": f"{self._ended_at:%Y-%m-%dT%H:%M:%SZ}",
            "tournament": opening.tournament or None,
            "rated": self._why_unrated is None,
            "why_unrated": self._why_unrated,
            "ruling": self._ruled(),
            "length": self._steps - 1,
        }

    def replay(self, start: int, runs: Sequence[Json] = (), seat: int | None = None) -> dict[str, Json]:
        """A page of steps. Step 0 is the opening position, and each has what a spectator, or the seat, saw after it."""
        if seat is not None and seat >= len(self._players):
            raise HallError("bad_request", f"game {self.opening.game} has the seats 0 to {len(self._players) - 1}")
        steps: list[Json] = []
        size, trouble, states = 0, None, self._states(start) if seat is None else self._seat_states(start, seat)
        for number in range(start, min(start + STEPS_PER_PAGE, self._steps)):
            state = b"null"
            try:
                state = next(states, state)
            except Exception as error:
                trouble = _cannot_replay(error)
            step = self._step(number)
            steps.append({**step, "state": from_json(state)})
            if (size := size + len(state) + len(to_json(step))) > PAGE_BYTES:
                break
        more = start + len(steps) if start + len(steps) < self._steps else None
        return {**self._details(runs), "seat": seat, "steps": steps, "more": more, "trouble": trouble}

    def export(
        self, format: str, tournament_tags: Mapping[str, str] | None = None, runs: Sequence[Json] = ()
    ) -> dict[str, Json]:
        """The whole game as a file: by default in the game's own format, if it has one."""
        format = format or self._formats[0]
        if format not in self._formats:
            raise HallError("bad_request", f"{self.opening.kind} exports as {' or '.join(self._formats)}, not {format}")
        text = self._as_json(runs) if format == "json" else self._in_own_format(tournament_tags or {})
        if len(text) > MAX_EXPORT_CHARACTERS:
            raise HallError("too_large", f"the game's export has more than {MAX_EXPORT_CHARACTERS} characters")
        return {"file": f"game-{self.opening.game}.{format}", "format": format, "text": text}

    @cached_property
    def _rules(self) -> type[Game]:
        try:
            return load_game(self.opening.kind)
        except (KeyError, GameFault):
            return Game

    @property
    def _formats(self) -> list[str]:
        return [self._rules.export_format, "json"] if self._rules.export_format else ["json"]

    def _details(self, runs: Sequence[Json]) -> dict[str, Json]:
        opening = self.opening
        return {
            **self.summary(),
            "seats": list(self._rules.seat_names[: len(self._players)]),
            "options": from_json(opening.options),
            "untimed": opening.untimed,
            "stand_ins": opening.stand_ins,
            "seed": str(opening.seed),  # JavaScript would round a number of 64 bits.
            "rules_version": opening.rules_version,
            "forfeit": self._forfeit(),
            "runs": list(runs),
            "formats": self._formats,
            **({"tick_ms": self._rules.tick_ms} if self._ticks else {}),
        }

    def _ruled(self) -> Json:
        if not (ruling := self._ruling):
            return None
        places = places_of(ruling, len(self._players)) if ruling.counts else None
        return {"counts": ruling.counts, "winners": list(ruling.winners), "places": places, "message": ruling.message}

    def _forfeit(self) -> Json:
        """The last entry of a forfeited game is what lost it."""
        if not self._ending.HasField("forfeited"):
            return None
        last = self._deed(len(self._entries) - 1)
        return {
            "seat": self._ending.forfeited,
            "detail": self._ending.detail,
            "sent": last.get("action"),
            "refused": "action" in last and last["type"] != "move",
            "elapsed_ms": last.get("elapsed_ms"),
        }

    def _step(self, number: int) -> dict[str, Json]:
        if not number:
            return {"step": 0, "type": "start"}
        if self._ticks:
            deeds = [self._deed(index) for index in self._ticks[number] if self._entries[index][0] != journal.TICK]
            return {"step": number, "type": "tick", "deeds": deeds}
        return {"step": number, **self._deed(number)}

    def _deed(self, index: int) -> dict[str, Json]:
        entry = self._entries[index]
        what, seat, _, elapsed_ms = HEADER.unpack_from(entry)
        step: dict[str, Json] = {"type": _TYPES[what], "seat": seat, "elapsed_ms": elapsed_ms}
        action = entry[HEADER_BYTES:] if what == journal.MOVE else None
        if what == journal.LEAVE:
            step["reason"], step["detail"] = journal.read_parting(entry[HEADER_BYTES:])
        if what in (journal.LEAVE, journal.WAITED):
            action = journal.refused_action(entry[HEADER_BYTES:])
        if action is not None:
            read: Callable[[bytes], Json] = self._rules.unpack_action if self.opening.seats[seat].packed else from_json
            try:
                step["action"] = read(action)
            except ValueError:  # A late or refused action may be anything.
                step["action"] = Game.unpack_action(action)
        return step

    def _played(self) -> Iterator[tuple[Play, Sequence[int]]]:
        """The game after each entry, and the seats whose turn begins."""
        if self.opening.kind not in game_names() and not is_in_family(self.opening.kind):
            raise GameFault(f"{self.opening.kind} is not installed")
        play = start_play(self.opening)
        yield play, play.game.to_act
        for entry in self._entries[1:]:
            yield play, play.apply(entry) or ()

    def _states(self, start: int) -> Iterator[bytes]:
        if self._ticks:
            yield from playback.states(self._entries, self._ticks, start)
            return
        for number, (play, _) in enumerate(self._played()):
            if number >= start:
                check_size("a view", state := play.state(None))
                yield state

    def _seat_states(self, start: int, seat: int) -> Iterator[bytes]:
        """As the JSON protocol sends them, whichever protocol the seat used. `null` where it sends none."""
        if self._ticks:
            for state in playback.seat_states(self._entries, self._ticks, start, seat):
                yield _as_sent(state, your_turn=False)
            return
        for play, prompted in islice(self._played(), start, None):
            yield _as_sent(play.state(seat) if play.change else None, your_turn=seat in prompted)

    def _as_json(self, runs: Sequence[Json]) -> str:
        steps = [self._step(number) for number in range(1, self._steps)]
        steps = [step for step in steps if step.get("deeds") != []]
        return to_json({**self._details(runs), "steps": steps}, inf_nan_mode="null").decode() + "\n"

    def _in_own_format(self, tournament_tags: Mapping[str, str]) -> str:
        tags = {
            "Event": "Casual game" if self._why_unrated else "Rated game",
            "Site": "Gamehall",
            "Date": f"{self._ended_at:%Y.%m.%d}",
            "Round": "-",
            "GameId": str(self.opening.game),
            **tournament_tags,
        }
        try:
            *_, (play, _) = self._played()
            self._apply_ruling(play.game)
            return play.game.export(self._players, self._ending_in_words(), tags)
        except Exception as error:
            raise HallError("conflict", f"{_cannot_replay(error)}; it can still be exported as json") from None

    def _apply_ruling(self, game: Game) -> None:
        if (ruling := self._ruling) and not (ruling.counts and ruling.winners[:] == self._ending.winners[:]):
            game.overrule(Outcome(tuple(ruling.winners), RULING) if ruling.counts else None)

    def _ending_in_words(self) -> str:
        clauses = [describe(self._ending, self._players)]
        if (forfeit := self._forfeit()) and forfeit["refused"]:
            sent = json.dumps(forfeit["sent"])
            sent = shortened(sent, MAX_QUOTED_CHARACTERS)
            clauses.append(f"the last move of {self._players[forfeit['seat']]} was refused: {sent}")
        if self._ruling:
            clauses.append(self._ruling.message)
            clauses += [] if self._ruling.counts else ["this game does not count"]
        return "; ".join(clauses)


def _as_sent(state: bytes | None, *, your_turn: bool) -> bytes:
    if state is None:
        return b"null"
    check_size("a view", state)
    return b'{"your_turn":%b,%b' % (to_json(your_turn), state[1:])


def _cannot_replay(error: Exception) -> str:
    return f"the game cannot be replayed: {str(error) or repr(error):.300}"
