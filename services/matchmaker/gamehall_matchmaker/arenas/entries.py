"""Who may be entered in an arena."""

from collections.abc import Sequence
from itertools import islice
from typing import Final, TypeAlias

from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.games.catalog import Terms
from gamehall_matchmaker.tournaments.hall import Hall
from gamehall_proto.arena.spec import MAX_ENTRANTS, MAX_MARKS, EntrantKind
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, key_of, random_player
from gamehall_proto.queries.arenas import AboutEntries

Entry: TypeAlias = tuple[str, EntrantKind]

_KINDS: Final = {"person": "an entrant", "reference": "a reference program", "house": "a house player"}


def checked_entries(hall: Hall, terms: Terms, arena: Arena | None, request: AboutEntries) -> list[Entry]:
    """Each once, and under the name that the hall knows. Without an arena, they are for a new one."""
    asked: list[Entry] = [(name, "person") for name in request.roster]
    asked += [(name, "house") for name in request.house_marks]
    asked += [(name, "reference") for name in request.reference_marks]
    entries: dict[str, Entry] = {}
    house = house_keys(hall, terms.kind)
    for name, kind in asked:
        key, known = key_of(check_name(name)), arena.find(name) if arena else None
        _, earlier_kind = entries.get(key, (name, known.kind if known else kind))
        if earlier_kind != kind:
            raise HallError("name_taken", f"{name} cannot be both {_KINDS[earlier_kind]} and {_KINDS[kind]}")
        if kind != "house" and key in house:
            raise HallError("name_taken", f"{name} is a house player")
        if kind == "person":
            name = _registered(hall, name, may_be_new=request.check_only)
        elif kind == "house":
            name = _house_player(hall, name, terms.kind)
            _check_options(hall, name, terms)
        elif not known and key in (hall.players.accounts or {}):
            raise HallError("name_taken", f"{name} is registered: give the reference program another name")
        entries[key] = name, kind
    _check_options(hall, random_player(terms.kind), terms)
    check_room(arena, list(entries.values()))
    return list(entries.values())


def house_keys(hall: Hall, game: str) -> set[str]:
    """Of the house players that the hall has had, and of the one that plays an arena's trials."""
    return {key_of(name) for name in (*hall.offers.house_kinds, random_player(game))}


def check_room(arena: Arena | None, entries: Sequence[Entry]) -> None:
    """The withdrawn keep their places, so that an arena's pages are bounded."""
    kinds = [kind for name, kind in entries if not (arena and arena.find(name))]
    people, marks = kinds.count("person"), len(kinds) - kinds.count("person")
    if arena:
        people += len(arena.entrants) - len(arena.marks)
        marks += len(arena.marks)
    if people > MAX_ENTRANTS:
        raise HallError("too_large", f"an arena has at most {MAX_ENTRANTS} entrants, with the withdrawn")
    if marks > MAX_MARKS:
        raise HallError("too_large", f"an arena has at most {MAX_MARKS} fixed marks, with the withdrawn")


def enter(arena: Arena, entries: Sequence[Entry]) -> None:
    for name, kind in entries:
        arena.set_withdrawn(arena.find(name) or arena.enter(name, kind), False)


def _registered(hall: Hall, name: str, *, may_be_new: bool) -> str:
    account = (hall.players.accounts or {}).get(key_of(name))
    if account is None and not may_be_new:
        raise HallError("not_found", f"{name} is not registered; `gamehall players list` shows who is")
    if account and account.is_removed:
        raise HallError("conflict", f"{account.name} was removed: leave the name out, or reissue its token")
    return account.name if account else name


def _check_options(hall: Hall, house: str, terms: Terms) -> None:
    """Its games could never start."""
    for offer in islice(hall.offers.available.get(key_of(house), ()), 1):
        if objection := hall.offers.objection(offer, terms):
            raise HallError("bad_options", objection)


def _house_player(hall: Hall, name: str, game: str) -> str:
    names = sorted(each for each, kinds in hall.offers.house_kinds.items() if game in kinds)
    for each in names:
        if key_of(each) == key_of(name):
            return each
    raise HallError(
        "not_found", f"{name} is no house player of {game}; the hall has {', '.join(names) or 'none just now'}"
    )
