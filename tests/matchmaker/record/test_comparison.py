"""The check with which `make chaos` ends."""

import json

from benchmarks.record_check import compare
from tests.support.journals import result

BLACK_WON = {"void": False, "winners": [1], "places": [2, 1]}
WHITE_WON = {"void": False, "winners": [0], "places": [1, 2]}
VOID = {"void": True}


def test_results_that_were_told_and_are_missing_or_changed_are_found(sqlite, tmp_path):
    sqlite.store(*map(result, (1, 2, 3, 4, 7)))
    told = [(1, BLACK_WON), (2, WHITE_WON), (3, VOID), (4, BLACK_WON), (4, VOID), (5, BLACK_WON), (6, VOID)]
    told.append((7, BLACK_WON | {"places": [1, 1]}))
    (endings := tmp_path / "endings").write_text(
        "".join(json.dumps({"game": game, **end}) + "\n" for game, end in told)
    )

    found = compare(endings, sqlite.engine.url.database)

    assert (found.told, found.missing, found.contradicted) == (7, [5], [2, 3, 4, 7])
    assert found.played_out == {"chess": 5}
