"""Recognises people who are on a roster again under another name, as happens when a generated name's cells change."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gamehall_proto.names import key_of
from gamehall_proto.roster import headings
from gamehall_proto.roster.full_names import login_for
from gamehall_proto.roster.people import Person, Roster
from gamehall_proto.roster.profile import Profile


class Match(NamedTuple):
    person: Person
    earlier: str
    """A name that is known, and is not on the roster."""
    shared: list[str]
    """Of "full name", "email address" and "ID"."""

    def __str__(self) -> str:
        who = f"{self.person.name} ({self.person.full_name})" if self.person.full_name else self.person.name
        return f"{who} has the same {' and '.join(self.shared)} as {self.earlier}"


def matches(people: list[Person], known: Mapping[str, Profile]) -> Iterator[Match]:
    """One shared email address or ID is not enough if the other differs: an ID may be only a row's number."""
    listed, known_keys = {key_of(person.name) for person in people}, set(map(key_of, known))
    absent = {name: _details(profile) for name, profile in known.items() if key_of(name) not in listed}
    holders: dict[tuple[str, str], str] = {each: name for name, its in absent.items() for each in its.items()}
    for person in (each for each in people if key_of(each.name) not in known_keys):
        ours = _details(person.profile())
        for name in dict.fromkeys(holders[each] for each in ours.items() if each in holders):
            compared = [detail for detail in ours if detail in absent[name]]
            shared = [detail for detail in compared if ours[detail] == absent[name][detail]]
            if len(shared) > 1 or set(compared) <= {*shared, "full name"}:
                yield Match(person, name, shared)
                break


def with_names_kept(people: list[Person], entrants: Mapping[str, Profile]) -> Roster:
    """Raises `ValueError` if somebody may be an entrant already, and that is not certain."""
    kept: dict[str, str] = {}
    notes = []
    for match in matches(people, entrants):
        if len(match.shared) > 1 and _has_generated_name(match.person) and match.earlier not in kept.values():
            kept[match.person.name] = match.earlier
            notes.append(
                f"{match.person.full_name or 'One person'} has the same {' and '.join(match.shared)} "
                f"as the entrant {match.earlier}, and keeps that name."
            )
        elif match.shared == ["full name"]:
            notes.append(f"{match}. If they are one person, withdraw one of the two.")
        else:
            raise ValueError(
                f"{match}, who is already entered. If they are one person, write {match.earlier} in that row under "
                "the heading `Username`. If they are two, correct the cell"
            )
    return Roster([person._replace(name=kept.get(person.name, person.name)) for person in people], notes)


def _details(profile: Profile) -> dict[str, str]:
    filled = [heading for heading, cell in profile.columns.items() if cell]
    addresses = (cell for heading, cell in profile.columns.items() if headings.find([heading], headings.LOGIN))
    email = profile.columns.get(headings.find(filled, headings.EMAIL)) or next((e for e in addresses if "@" in e), "")
    id_ = profile.columns.get(headings.find(filled, headings.ID), "")
    details = {"full name": profile.full_name, "email address": email, "ID": id_}
    return {detail: key_of(cell) for detail, cell in details.items() if cell}


def _has_generated_name(person: Person) -> bool:
    return any(login_for(person.full_name, cell) == person.name for cell in ("", *person.columns.values()))
