"""The roster's own columns in a grade sheet."""

from collections.abc import Iterable

from gamehall_proto.escapes import escaped
from gamehall_proto.roster.profile import Profile


class RosterColumns:
    def __init__(self, profiles: Iterable[Profile], ours: Iterable[str]) -> None:
        """`ours` are the sheet's other headings. A roster's `points` must not be taken for a competition's."""
        found = {heading.casefold(): heading for profile in profiles for heading in profile.columns}
        taken = {heading.casefold() for heading in ours}
        self._keys = list(found)
        self.headings: list[str] = []
        for heading in found.values():
            while heading.casefold() in taken:
                heading = f"roster {heading}"
            taken.add(heading.casefold())
            self.headings.append(escaped(heading))

    def cells(self, profile: Profile) -> list[str]:
        cells = {heading.casefold(): cell for heading, cell in profile.columns.items()}
        return ["\n".join(map(escaped, cells.get(key, "").split("\n"))) for key in self._keys]
