"""The check with which `make chaos` ends."""

import json

from benchmarks.record_check import compare
from tests.support.journals import result

BLACK_WON, WHITE_WON, VOID = {"void": False, "winners": [1]}, {"void": False, "winners": [0]}, {"void": True}


def test_results_that_were_told_and_are_missing_or_changed_are_found(sqlite, tmp_path):
    sqlite.store(*map(result, range(1, 5)))
    told = [(1, BLACK_WON), (2, WHITE_WON), (3, VOID), (4, BLACK_WON), (4, VOID), (5, BLACK_WON), (6, VOID)]
    (endings := tmp_path / "endings").write_text(
        "".join(json.dumps({"game": game, **end}) + "\n" for game, end in told)
    )

    found = compare(endings, sqlite.engine.url.database)

    assert (found.told, found.missing, found.contradicted) == (6, [5], [2, 3, 4])
    assert found.played_out == {"chess": 4}
