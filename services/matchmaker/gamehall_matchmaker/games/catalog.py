"""The games that the hall hosts, and the terms on which one is played."""

import inspect
import logging
from collections.abc import Iterable, Mapping
from functools import lru_cache
from random import Random
from typing import NamedTuple
from urllib.parse import quote

from pydantic import PydanticUserError, ValidationError
from pydantic_core import from_json, to_json

from gamehall_bus.config.settings import Settings
from gamehall_games.appearance import appearance_of
from gamehall_games.catalog import game_names, is_in_family, load_game
from gamehall_games.contract import GameFault
from gamehall_games.game import Game, Json
from gamehall_games.renderer import read_renderer
from gamehall_games.stand_ins import takes_stand_ins
from gamehall_proto import lobby_pb2
from gamehall_proto.errors import HallError, not_hosted
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.option_limits import objection
from gamehall_proto.validation import explain

log = logging.getLogger(__name__)


class Terms(NamedTuple):
    kind: str
    options: str
    """Every option, as a JSON object. Equal options give equal text."""


class Catalog:
    def __init__(self, settings: Settings, entropy: Random, on_record: Iterable[str] = ()) -> None:
        """`on_record` are games of a family to describe, whether or not they are hosted."""
        self._settings = settings
        self._entropy = entropy
        self.rules: dict[str, type[Game]] = {}
        """Of the games that can be started, in the operator's order."""
        self.usual: dict[str, Terms] = {}
        """The terms that the hall's settings give each game."""
        self.descriptions: dict[str, dict[str, Json]] = {}
        """What a page needs to know of each game, and of each installed one that is not hosted but may be on record."""
        self.renderers: dict[str, str] = {}
        """The source of each, so that no gateway needs a game's package."""
        self.emblems: dict[str, str] = {}
        """As SVG."""
        self._traits = lru_cache(maxsize=64)(self._find_traits)
        """Each player's limits are held against the same few terms, and to read those may play a whole opening."""
        kinds = settings.in_order(game_names())
        self._hosted = {kind for kind in kinds if not settings.leaves_out(kind)}
        for kind in dict.fromkeys([*kinds, *on_record]):
            try:
                self.rules[kind] = load_game(kind)
                self.usual[kind] = self._terms(kind, {})
                self._load_renderer(kind)
                self.descriptions[kind] = self._describe(kind)
            except Exception as error:
                level = logging.ERROR if kind in self._hosted else logging.INFO
                log.log(level, "the game %s is left out: %s", kind, error)
            if kind not in self.descriptions or kind not in self._hosted:
                self.rules.pop(kind, None)
                self.usual.pop(kind, None)

    def terms(self, kind: str, options: Mapping[str, Json] | None = None) -> Terms:
        """The usual terms, with a player's choice of options."""
        if self._settings.leaves_out(kind):
            raise not_hosted(kind, self.rules)
        if kind not in self.rules and is_in_family(kind):
            raise HallError("not_found", f"the hall does not host {kind}; its setting extra_games must name it")
        if kind not in self.rules:
            raise HallError("not_found", f"there is no game called {kind}; the hall has {', '.join(self.rules)}")
        try:
            return self._terms(kind, options) if options else self.usual[kind]
        except ValidationError as error:
            raise HallError("bad_options", explain(error, lambda keys: ".".join([kind, *keys]))) from None
        except Exception as error:
            log.exception("the game %s failed to read its options", kind)
            raise HallError("bad_options", f"{kind} failed to read these options: {error!r:.200}") from None

    def seats_of(self, kind: str) -> range:
        """The numbers of seats that a game allows."""
        rules = self.rules[self.terms(kind).kind]
        return range(rules.min_seats, rules.max_seats + 1)

    def swaps_seats(self, kind: str) -> bool:
        """A plug-in's flag may be any value, which compiled code would refuse."""
        return bool(self.rules[kind].rematch_swaps_seats)

    def objection(self, name: str, limits: str, terms: Terms) -> str:
        """Why a player with these `OptionLimits`, in JSON, cannot play on these terms. Empty if it can."""
        if not limits:
            return ""
        by_game, options = from_json(limits), from_json(terms.options)
        if any(option not in options for option in by_game.get(terms.kind) or ()):
            options |= self._traits(terms)
        return objection(name, by_game, terms.kind, options, from_json(self.usual[terms.kind].options))

    def opening(self, terms: Terms) -> Opening:
        """Entry 0 of a new game, still without its number and seats."""
        rules, fixed = self.rules[terms.kind], self._settings.seed
        return Opening(
            kind=terms.kind,
            rules_version=rules.rules_version,
            options=terms.options,
            seed=self._entropy.getrandbits(64) if fixed is None else fixed,
            stand_ins=takes_stand_ins(rules),
        )

    def time_for_house(self, opening: Opening) -> None:
        """Limit each move, if the options would let a player keep a house player waiting too long."""
        values, most_s = from_json(opening.options), self._settings.house.max_move_s
        if self.rules[opening.kind].tick_ms or not most_s:
            return
        opening.untimed = not (values["clock_s"] or values["move_timeout_s"])
        if not 0 < values["move_timeout_s"] <= most_s:
            values["move_timeout_s"] = most_s
        if values["extension_s"]:
            values["max_extensions"] = min(values["max_extensions"], int(most_s // values["extension_s"]))
        opening.options = to_json(values).decode()

    def announcement(self) -> lobby_pb2.HostedKinds:
        return lobby_pb2.HostedKinds(games=to_json({kind: self._outline(kind) for kind in self.rules}))

    def _outline(self, kind: str) -> dict[str, Json]:
        rules = self.rules[kind]
        return {
            "rules": inspect.cleandoc(rules.__doc__ or ""),
            "min_seats": rules.min_seats,
            "max_seats": rules.max_seats,
            "tick_ms": rules.tick_ms,
            "seat_names": list(rules.seat_names[: rules.max_seats]),
            "options": rules.options_type.model_validate_json(self.usual[kind].options),
            "traits": self._traits(self.usual[kind]),
        }

    def _find_traits(self, terms: Terms) -> dict[str, Json]:
        try:
            return self.rules[terms.kind].options_type.model_validate_json(terms.options).traits()
        except Exception:
            log.exception("the game %s failed to give the traits of its options", terms.kind)
            return {}

    def _describe(self, kind: str) -> dict[str, Json]:
        rules = self.rules[kind]
        try:
            schema = rules.options_type.model_json_schema()["properties"]
        except (PydanticUserError, KeyError):  # A page then offers no choice of options.
            schema = {}
        renderer = f"/renderers/{quote(kind, safe='')}.js" if kind in self.renderers else None
        appearance = appearance_of(rules, kind)
        if appearance.emblem:
            self.emblems[kind] = appearance.emblem
        return self._outline(kind) | {
            "title": appearance.title,
            "summary": appearance.summary,
            "emblem": f"/emblems/{quote(kind, safe='')}.svg" if appearance.emblem else None,
            "seat_colours": list(appearance.seat_colours),
            "option_schema": schema,
            "draw_offers": rules.draw_offers,
            "renderer": renderer,
            "hosted": kind in self._hosted,
        }

    def _load_renderer(self, kind: str) -> None:
        try:
            if source := read_renderer(self.rules[kind]):
                self.renderers[kind] = source
        except GameFault as fault:
            log.error("the game %s gets the plain board: %s", kind, fault)

    def _terms(self, kind: str, options: Mapping[str, Json]) -> Terms:
        chosen = {**self._settings.games.get(kind, {}), **options}
        return Terms(kind, self.rules[kind].options_type.model_validate(chosen).model_dump_json())
