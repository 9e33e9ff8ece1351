"""An arena's exports, which the command line and the site both offer."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from itertools import chain, count
from typing import Final, NamedTuple

from gamehall_proto.arena.views import FinalRanks, Grade, Grades
from gamehall_proto.escapes import escaped
from gamehall_proto.names import key_of, visible
from gamehall_proto.roster.columns import RosterColumns
from gamehall_proto.roster.profile import Profile
from gamehall_proto.roster.sheets import Rows

INDEX_FILE: Final = "index.csv"
"""It lies beside the entrants' folders, and says whose each is."""

_HEADINGS: Final = (
    *("rank", "name", "full_name", "rating", "error", "games", "version", "submitted_at", "last_version"),
    *("extension", "disqualified_versions", "withdrawn", "ladder_status"),
)
_UNSAFE: Final = re.compile(r"^[-.]|\.$|[^\w.@\x80-\U0010ffff-]")
_WINDOWS_DEVICE: Final = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


class SourceFolder(NamedTuple):
    folder: str
    """The entrant's own folder, a slash, and `last` or `standing`."""
    name: str
    version: int


def grade_rows(grades: Grades, profiles: Mapping[str, Profile]) -> Rows:
    """Every row says whether the ladder is final, so that the mark survives sorting and filtering."""
    results = [f"{figure}_against_{escaped(mark)}" for mark in grades.marks for figure in ("score", "games")]
    results += [f"place_in_final_{final.tournament}" for final in grades.finals]
    theirs = RosterColumns(profiles.values(), [*_HEADINGS, *results])
    status = "not final" if why_not_final(grades) else "final"
    # The columns that depend on the arena come last, so that they move no others.
    rows: Rows = [[*_HEADINGS, *theirs.headings, *results]]
    for grade in grades.grades:
        row, profile = grade.row, profiles.get(grade.row.name, Profile())
        cells = [
            *(row.rank, escaped(row.name), profile.full_name, _rounded(row.rating), _rounded(row.error), row.games),
            *(row.version, _time(grade.submitted_at), grade.last_version, _time(grade.extension)),
            *(" ".join(map(str, grade.disqualified)), "yes" if grade.withdrawn else "", status),
            *theirs.cells(profile),
            *chain.from_iterable(_against(grade, mark) for mark in grades.marks),
            *(_place_in(final, row.name) for final in grades.finals),
        ]
        rows.append(["" if cell is None else cell for cell in cells])
    return rows


def why_not_final(grades: Grades) -> str:
    """A sentence, or nothing if the ranks will stay as they are."""
    arena = grades.arena
    if not arena.is_closed:
        cause = "it is still open"
    elif grades.open_extensions:
        cause = f"an extension is still open for {', '.join(grades.open_extensions)}"
    elif not arena.is_settled:
        cause = "it has builds or games to come" + (", and is paused" if arena.is_paused else "")
    else:
        return ""
    return f"The ladder of arena {arena.id} is not final: {cause}."


def source_folders(grades: Grades) -> list[SourceFolder]:
    """Everybody's last submission, and the version that stands if that is another."""
    folder_of, found = folder_names(grade.row.name for grade in grades.grades), []
    for grade in grades.grades:
        name, last, standing = grade.row.name, grade.last_version, grade.row.version
        if last:
            found.append(SourceFolder(f"{folder_of[name]}/last", name, last))
        if standing and standing != last:
            found.append(SourceFolder(f"{folder_of[name]}/standing", name, standing))
    return found


def index_rows(sources: Iterable[SourceFolder], full_names: Mapping[str, str]) -> Rows:
    rows: Rows = [["folder", "name", "full_name", "version"]]
    rows += [[folder, escaped(name), full_names.get(name, ""), version] for folder, name, version in sources]
    return rows


def folder_names(names: Iterable[str]) -> dict[str, str]:
    """One for each name, that Linux, macOS and Windows all take and tell apart. A name that is safe stays as it is."""
    folders, taken = {}, {INDEX_FILE}
    for name in sorted(names, key=lambda name: (_safe(name) != name, name)):
        candidates = chain([_safe(name)], (f"{_safe(name)}-{number}" for number in count(2)))
        folders[name] = next(each for each in candidates if key_of(each) not in taken)
        taken.add(key_of(folders[name]))
    return folders


def _safe(name: str) -> str:
    safe = _UNSAFE.sub("_", visible(name))
    return f"_{safe}" if not safe or _WINDOWS_DEVICE.match(key_of(safe)) else safe


def _against(grade: Grade, mark: str) -> tuple[float | None, int]:
    """The share of the points, from 0 to 1, and the games."""
    score = next((each for each in grade.marks if each.opponent == mark), None)
    if not (score and (games := score.wins + score.draws + score.losses)):
        return None, 0
    return round((score.wins + score.draws / 2) / games, 3), games


def _place_in(final: FinalRanks, name: str) -> int | str | None:
    return final.ranks.get(name) if final.is_finished or name not in final.ranks else "unfinished"


def _rounded(elo: float | None) -> float | None:
    return None if elo is None else round(elo, 1)


def _time(time: datetime | None) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds") if time else ""
