"""Sends a roster's full names and other columns to the hall, and fetches them.

`competition` is the path of a tournament or an arena, such as `/api/arenas/1`.
"""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, Final

from pydantic_core import to_json

from gamehall_clients.sdk.api import Api, Unavailable
from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.names import key_of
from gamehall_proto.roster.full_names import full_name_of
from gamehall_proto.roster.people import Person
from gamehall_proto.roster.profile import Profile

_BYTES_PER_REQUEST: Final = 512 << 10
"""Well inside the hall's limit on a body, and more than the largest profile."""


def send(api: Api, people: Iterable[Person], *, public: bool = False, competition: str = "") -> None:
    """As the profiles of that competition's entrants, or else as the registered names' own."""
    batches: list[dict[str, Any]] = []
    room = 0
    for person in people:
        profile = person.profile(public=public).model_dump()
        if (size := len(to_json([person.name, profile]))) > room:
            batches.append({})
            room = _BYTES_PER_REQUEST
        batches[-1][person.name] = profile
        room -= size
    for batch in batches:
        api.post(f"{competition or '/api'}/profiles", {"profiles": batch})


def accounts(api: Api) -> list[Any]:
    """Each has its `name`, its `full_name`, and whether it is `removed`."""
    return api.get_all("/api/accounts", "accounts")


def namesakes(api: Api, people: list[Person]) -> list[tuple[Person, str]]:
    """Each who is not registered yet, with a registered name that has the same full name and is not among `people`."""
    described = [person for person in people if person.full_name]
    known = {key_of(each["name"]): each for each in accounts(api)} if described else {}
    listed = {key_of(person.name) for person in people}
    others = {key_of(it["full_name"]): it["name"] for key, it in known.items() if not (key in listed or it["removed"])}
    new = [person for person in described if key_of(person.name) not in known]
    return [(person, other) for person in new if (other := others.get(key_of(person.full_name)))]


def fetch(api: Api, competition: str) -> dict[str, Profile]:
    """By name. Without the admin token, only the full names that are public."""
    if not api.token:
        return {name: Profile(full_name=full_name, public=True) for name, full_name in _names(api, competition).items()}
    found = api.get_all(f"{competition}/profiles", "profiles")
    return {name: Profile.model_validate(each) for each in found if (name := each.pop("name"))}


def full_names(api: Api, competition: str) -> dict[str, str]:
    """For a view, which does without them while the record cannot be read."""
    try:
        return _names(api, competition)
    except Unavailable:
        return {}


def entrant_called(api: Api, arena: int, given: str) -> str:
    """The name of the one entrant whose full name is `given`, unless that is itself somebody's name."""
    names = _names(api, path := f"/api/arenas/{arena}")
    found = [
        name for name, full_name in names.items() if key_of(full_name) in map(key_of, (given, full_name_of(given)))
    ]
    if not found:
        if len(given.split()) > 1:
            hint = "".join(f"; did you mean {each}?" for each in get_close_matches(given, names.values(), 1, 0.8))
            raise ClientError(f"nobody in arena {arena} has the full name {given}{hint}")
        return given
    if key_of(given) in map(key_of, [*names, *(row["name"] for row in api.get(path)["ladder"])]):
        return given
    if len(found) > 1:
        raise ClientError(f"{len(found)} entrants are called {given}; give one of their names: {', '.join(found)}")
    return found[0]


def _names(api: Api, competition: str) -> dict[str, str]:
    return dict(api.get(f"{competition}/{'full' if api.token else 'public'}-names")["names"])
