"""One stored game, shown as a line of a list, as a replay, or as a file.

Only views, stand-ins' moves and the game's own format need its rules to run. The rest is in the journal, so it can be
read after a plug-in has changed or gone.

Nobody is shown the seed of a sealed game (see seals.py). From all but the organiser, whatever could tell of hidden
cards is *withheld* too: actions, seats' views, exports, and the words of a forfeit or of a failure.

An arena's game that its runner has not confirmed is shown without its result and only up to its first forfeit.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Final

from pydantic_core import from_json, to_json

from gamehall_games.catalog import is_built_in
from gamehall_games.contract import MAX_JOURNAL_BYTES
from gamehall_games.exporting import RULING
from gamehall_games.game import Game, Json, Outcome
from gamehall_matchmaker.record.confirmation import UNCONFIRMED, before_any_forfeit
from gamehall_matchmaker.record.rated import SET_ASIDE, why_stored_unrated
from gamehall_matchmaker.record.replay_notation import add_notation
from gamehall_matchmaker.record.steps import Sequel, Steps
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.endings import describe, forfeits_of, without_details
from gamehall_proto.errors import HallError
from gamehall_proto.escapes import shortened
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.places import places_of, scores_of
from gamehall_proto.record_pb2 import Ruling
from gamehall_proto.time_controls import list_time_controls

STEPS_PER_PAGE: Final = 1000
PAGE_BYTES: Final = 1 << 20
"""A page of a replay ends with the step that takes it past this."""
MAX_EXPORT_CHARACTERS: Final = 4 * MAX_JOURNAL_BYTES
MAX_QUOTED_CHARACTERS: Final = 200
"""Of a refused move, in a comment of an export."""
WHY_UNCONFIRMED: Final = "its runner has not confirmed that it was fair"


class StoredGame:
    def __init__(
        self,
        data: bytes,
        ended_at: datetime,
        *,
        rated: bool,
        ruling: bytes | None = None,
        seal_on: Callable[[Opening], str | None] = lambda opening: None,
        is_confirmed: bool = True,
        for_organiser: bool = False,
        has_details: bool = True,
    ) -> None:
        result = Result.FromString(data)
        self.opening = Opening.FromString(result.entries[0])
        self._ending = Ending.FromString(result.ending)
        self._players = [seat.name for seat in self.opening.seats]
        self._ended_at = ended_at
        self._ruling = Ruling.FromString(ruling) if ruling else None
        self._why_unrated = None if rated else why_stored_unrated(self.opening, self._ending)
        if self._ruling and not self._ruling.counts:
            self._why_unrated = SET_ASIDE
        entries: Sequence[bytes] = result.entries
        if self.opening.arena and not is_confirmed:
            entries = before_any_forfeit(entries, self._ending)
            self._ending = Ending(reason=UNCONFIRMED, detail="it has no result")
            self._ruling = self._ruling or Ruling(counts=False, message=WHY_UNCONFIRMED)
            self._why_unrated = WHY_UNCONFIRMED
        self._seal = seal_on(self.opening)
        self._is_withheld = bool(self._seal) and not for_organiser
        self._has_details = has_details
        if self._is_withheld or not has_details:
            self._ending = without_details(self._ending)
        self._steps = Steps(entries, self.opening, self._ending, is_withheld=self._is_withheld, has_details=has_details)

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
            "arena": opening.arena or None,
            "rated": self._why_unrated is None,
            "why_unrated": self._why_unrated,
            "ruling": self._ruled(),
            "length": len(self._steps) - 1,
            "sealed": self._seal,
            **({"match": True} if opening.HasField("match") else {}),
        }

    def replay(
        self, start: int, runs: Sequence[Json] = (), seat: int | None = None, *, has_states: bool = True
    ) -> dict[str, Json]:
        """A page of steps. Step 0 is the opening position, and each has what a spectator, or the seat, saw after it."""
        if seat is not None and seat >= len(self._players):
            raise HallError("bad_request", f"game {self.opening.game} has the seats 0 to {len(self._players) - 1}")
        if seat is not None:
            self._refuse_if_withheld("what a seat saw")
        with self._steps.noted_moves(start) as noted:
            steps, trouble = self._page(start, seat, has_states)
            for step, moves in zip(steps, noted, strict=False):
                add_notation(step, moves)
        more = start + len(steps) if start + len(steps) < len(self._steps) else None
        return {**self._details(runs), "seat": seat, "steps": steps, "more": more, "trouble": trouble}

    def export(
        self, format: str, event_tags: Mapping[str, str] | None = None, runs: Sequence[Json] = ()
    ) -> dict[str, Json]:
        """The whole game as a file: by default in the game's own format, if it has one."""
        self._refuse_if_withheld("an export")
        format = format or self._formats[0]
        if format not in self._formats:
            what = "this sealed game" if self._seal else self.opening.kind
            raise HallError("bad_request", f"{what} exports as {' or '.join(self._formats)}, not {format}")
        text = self._as_json(runs) if format == "json" else self._in_own_format(event_tags or {})
        if len(text) > MAX_EXPORT_CHARACTERS:
            raise HallError("too_large", f"the game's export has more than {MAX_EXPORT_CHARACTERS} characters")
        return {"file": f"game-{self.opening.game}.{format}", "format": format, "text": text}

    @property
    def _formats(self) -> list[str]:
        """A plug-in's own format might have the seed in it."""
        if self._is_withheld:
            return []
        own = self._steps.rules.export_format
        return [own, "json"] if own and (is_built_in(self.opening.kind) or not self._seal) else ["json"]

    def _page(self, start: int, seat: int | None, has_states: bool) -> tuple[list[dict[str, Json]], str | None]:
        """Its steps, and why they lack their states if they do."""
        steps = []
        size, trouble = 0, None
        sequels = self._steps.sequels(start, seat) if has_states else self._steps.sequels_without_states(start)
        for number in range(start, min(start + STEPS_PER_PAGE, len(self._steps))):
            try:
                state, consequences = next(sequels, Sequel())
            except Exception as error:
                (state, consequences), trouble = Sequel(), self._cannot_replay(error)
            step = {**self._steps.step(number), **consequences}
            steps.append({**step, "state": from_json(state)})
            if (size := size + len(state) + len(to_json(step))) > PAGE_BYTES:
                break
        return steps, trouble

    def _refuse_if_withheld(self, what: str) -> None:
        if self._is_withheld:
            raise HallError("forbidden", f"{self._seal} Until then, only the organiser can get {what}.")

    def _cannot_replay(self, error: Exception) -> str:
        cause = "its rules are missing or fail" if self._seal else str(error) or repr(error)
        return f"the game cannot be replayed: {cause:.300}"

    def _details(self, runs: Sequence[Json]) -> dict[str, Json]:
        opening = self.opening
        return {
            **self.summary(),
            "seats": list(self._steps.rules.seat_names[: len(self._players)]),
            "options": from_json(opening.options),
            **({"time_controls": list_time_controls(opening.match.clocks)} if opening.match.clocks else {}),
            "untimed": opening.untimed,
            "stand_ins": opening.stand_ins,
            "seed": None if self._seal else str(opening.seed),  # JavaScript would round a number of 64 bits.
            "rules_version": opening.rules_version,
            "forfeit": self._forfeit(),
            "runs": list(runs) if self._has_details else [],
            "formats": self._formats,
            **({"tick_ms": self._steps.rules.tick_ms} if self._steps.is_real_time else {}),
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
        last = self._steps.last_deed()
        return {
            "seat": self._ending.forfeited,
            "detail": self._ending.detail,
            "sent": last.get("action"),
            "refused": "action" in last and last["type"] != "move",
            "elapsed_ms": last.get("elapsed_ms"),
        }

    def _as_json(self, runs: Sequence[Json]) -> str:
        steps = [self._steps.step(number) for number in range(len(self._steps))]
        with suppress(Exception):  # This format must not depend on the rules.
            for step, consequences in zip(steps, self._steps.consequences(), strict=False):
                step.update(consequences)
        steps = [step for step in steps[1:] if step.get("deeds") != []]
        return to_json({**self._details(runs), "steps": steps}, inf_nan_mode="null").decode() + "\n"

    def _in_own_format(self, event_tags: Mapping[str, str]) -> str:
        tags = {
            "Event": "Casual game" if self._why_unrated else "Rated game",
            "Site": "Gamehall",
            "Date": f"{self._ended_at:%Y.%m.%d}",
            "Round": "-",
            "GameId": str(self.opening.game),
            **event_tags,
        }
        try:
            self._overrule(game := self._steps.final_position())
            return game.export(self._players, self._ending_in_words(), tags)
        except Exception as error:
            raise HallError("conflict", f"{self._cannot_replay(error)}; it can still be exported as json") from None

    def _overrule(self, game: Game) -> None:
        """Give the game the result that counts, if its rules came to another."""
        ruling, ending, seats = self._ruling, self._ending, len(self._players)
        if ruling and not ruling.counts:
            game.overrule(None)
        elif ruling and (ruling.winners != ending.winners or places_of(ruling, seats) != places_of(ending, seats)):
            game.overrule(Outcome(tuple(ruling.winners), RULING))
        elif game.outcome and set(game.outcome.winners) != set(ending.winners):  # A stand-in has won.
            game.overrule(Outcome(tuple(ending.winners), ending.reason))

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
