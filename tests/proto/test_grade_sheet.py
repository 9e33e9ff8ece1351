"""An arena's grade sheet, and the folders for its sources."""

import pytest

from gamehall_proto.arena.grade_sheet import folder_names, grade_rows, source_folders, why_not_final
from gamehall_proto.arena.views import Grades
from gamehall_proto.roster.profile import Profile


def grade(name, rank=None, version=None, last_version=None, **more):
    rating = {"rating": 1512.345, "error": 40.0, "games": 100} if rank else {"rating": None, "error": None, "games": 0}
    row = {"name": name, "kind": "person", "version": version, "rank": rank, "is_provisional": False, **rating}
    usual = {"withdrawn": False, "submitted_at": None, "extension": None, "disqualified": [], "marks": []}
    return {"row": row, "last_version": last_version, **usual, **more}


def grades(*people, finals=(), open_extensions=(), **state):
    arena = {"id": 1, "title": "", "game": "go", "deadline": None, "entrants": len(people), "games": 0}
    arena |= {"is_closed": True, "is_paused": False, "is_settled": True, **state}
    return Grades(arena=arena, marks=["ref"], open_extensions=open_extensions, grades=people, finals=finals)


def test_the_sheet_has_everybody_with_the_rosters_columns_the_marks_and_the_finals():
    score = {"opponent": "ref", "wins": 14, "draws": 3, "losses": 3}
    ann = grade("ann", 1, 2, 3, marks=[score], submitted_at="2031-03-14T17:00:00.5+01:00", disqualified=[1])
    finals = [{"tournament": number, "is_finished": number == 4, "ranks": {"ann": 2}} for number in (4, 5)]
    profiles = {"bob": Profile(full_name="Bob B", columns={"Rank": "private\x1b", "ID": "007"})}
    headings, *rows = grade_rows(grades(ann, grade("bob"), finals=finals), profiles)
    assert [{key: cell for key, cell in zip(headings, row, strict=True) if cell != ""} for row in rows] == [
        {"rank": 1, "name": "ann", "rating": 1512.3, "error": 40, "games": 100, "version": 2, "last_version": 3}
        | {"submitted_at": "2031-03-14T16:00:00+00:00", "disqualified_versions": "1", "ladder_status": "final"}
        | {"score_against_ref": 0.775, "games_against_ref": 20}
        | {"place_in_final_4": 2, "place_in_final_5": "unfinished"},
        {"name": "bob", "full_name": "Bob B", "games": 0, "ladder_status": "final", "games_against_ref": 0}
        | {"roster Rank": "private\\x1b", "ID": "007"},
    ]


@pytest.mark.parametrize(
    ("state", "cause"),
    [({"is_closed": False}, "still open"), ({"open_extensions": ["ann"]}, "for ann"), ({"is_settled": False}, "games")],
)
def test_a_ladder_that_may_change_is_marked_in_every_row(state, cause):
    unfinished = grades(grade("ann"), **state)
    assert cause in why_not_final(unfinished)
    assert "not final" in grade_rows(unfinished, {})[1]


def test_sources_are_the_last_submission_and_the_standing_one_where_that_differs():
    found = source_folders(
        grades(grade("ann", 1, 2, 3), grade("bob", 2, 1, 1), grade("cat", last_version=1), grade("d"))
    )
    assert [(each.folder, each.version) for each in found] == [
        *(("ann/last", 3), ("ann/standing", 2), ("bob/last", 1), ("cat/last", 1))
    ]


def test_folders_are_safe_and_distinct_and_a_safe_name_keeps_its_own():
    expected = {"..": "__", "../x": "_._x", "a\\b": "a_b-4", "A_b": "A_b", "a_b-2": "a_b-2"}
    expected |= {"a/b": "a_b-3", "NUL.txt": "_NUL.txt", "-rf": "_rf", "zoë@x.org": "zoë@x.org", "c:": "c_"}
    assert folder_names(expected) == expected
