import json

import pytest

from gamehall_clients.match.summary import exit_status, summary_json, summary_text
from gamehall_proto.match.tally import Tally
from gamehall_proto.match.terms import MatchTerms, Player, Sprt
from tests.support.meetings import meeting_of

AHEAD, BEHIND, LEVEL = (5, 10, 30, 30, 25), (25, 30, 30, 10, 5), (18, 20, 20, 20, 22)
WIDE, NARROW = Sprt(elo0=0, elo1=50), Sprt(elo0=0, elo1=2)


def summed_up(*meetings, games=200, sprt=None, names=("new", "old")):
    terms, tally = MatchTerms(players=(Player(),) * len(names), games=games, sprt=sprt), Tally(meetings=meetings)
    as_json = json.loads(json.dumps(summary_json(names, terms, tally), allow_nan=False))
    return summary_text(names, terms, tally), as_json, exit_status(terms, tally)


@pytest.mark.parametrize(
    ("pentanomial", "games", "sprt", "verdict", "status", "words"),
    [
        (AHEAD, 200, None, "stronger", 0, "Stronger: new is stronger than old"),
        (BEHIND, 200, None, "not_stronger", 3, "Not stronger: new is weaker than old"),
        (LEVEL, 200, None, "undecided", 4, "200 games do not tell the players apart"),
        (AHEAD, 202, None, "undecided", 4, "stopped after 200 games"),
        (AHEAD, 9000, WIDE, "stronger", 0, "gains more than 0 normalized Elo"),
        (BEHIND, 9000, WIDE, "not_stronger", 3, "gains less than 50 normalized Elo"),
        (AHEAD, 9000, Sprt(elo0=-100, elo1=0), "stronger", 0, "loses less than 100 normalized Elo"),
        (BEHIND, 9000, Sprt(elo0=-10, elo1=-5, alpha=0.45, beta=0.45), "not_stronger", 3, "loses more than 5 "),
        (AHEAD, 200, NARROW, "undecided", 4, "needs more than the 200 games"),
        ((0, 0, 0, 0, 0), 200, WIDE, "undecided", 4, "stopped after 0 games"),
    ],
)
def test_the_text_the_json_and_the_status_give_one_verdict(pentanomial, games, sprt, verdict, status, words):
    text, result, found = summed_up(meeting_of(*pentanomial), games=games, sprt=sprt)
    assert (result["verdict"], found) == (verdict, status)
    assert words in text.splitlines()[-1]


def test_the_figures_and_the_forfeits_of_each_player_are_given():
    forfeits = {"timeout": 2, "crash": 1}, {}
    text, result, _ = summed_up(meeting_of(332, 433, 498, 333, 334, forfeits=forfeits, adjudicated=7))
    assert [result[key] for key in ("games", "wins", "draws", "losses", "llr")] == [3860, 1001, 1762, 1097, None]
    assert result["pentanomial"] == [332, 433, 498, 333, 334]
    assert [result[key] for key in ("elo", "elo_error", "los")] == pytest.approx([-8.64, 10.33, 0.0505], rel=0.001)
    none = dict.fromkeys(("timeout", "crash", "illegal_move", "limit", "disconnected"), 0)
    assert result["forfeits"] == {"new": none | forfeits[0], "old": none}
    assert "-8.6 +/- 10.3" in text and "7 adjudicated" in text
    assert "new forfeited 3 games: 2 on time, 1 by a crash." in text and "old forfeited" not in text


def test_a_match_whose_pairs_are_all_the_same_says_so_and_what_to_do():
    text, result, status = summed_up(meeting_of(0, 0, 0, 0, 100, distinct=(0, 0, 0, 0, 1)))
    assert "All the pairs of games are the same" in text and "--book" in text
    assert (result["all_the_same"], result["games"], result["elo_error"], status) == (True, 200, None, 4)


def test_a_book_that_has_come_round_is_pointed_out():
    text, result, _ = summed_up(meeting_of(0, 2, 2, 4, 0, distinct=(0, 1, 1, 2, 0)))
    assert "leave out the last 4 pairs" in " ".join(text.split()) and "from 4 pairs" in text
    assert (result["all_the_same"], result["repeats"]) == (False, 4)


@pytest.mark.parametrize(("against_third", "status"), [(AHEAD, 0), (LEVEL, 4), (BEHIND, 3)])
def test_the_first_player_of_a_league_is_stronger_only_if_it_beats_each_other(against_third, status):
    meetings = meeting_of(*AHEAD), meeting_of(*against_third[::-1], players=(2, 0)), meeting_of(*LEVEL, players=(1, 2))
    text, result, found = summed_up(*meetings, names=("a", "b", "c"))
    assert (found, result["games"]) == (status, 600)
    assert result["pentanomial"] == [one + other for one, other in zip(AHEAD, against_third, strict=True)]
    assert [line.split()[-1] for line in text.splitlines()[1:4]] == [rank["player"] for rank in result["ranking"]]
    assert [each["players"] for each in result["meetings"]] == [["a", "b"], ["c", "a"], ["b", "c"]]
    assert "c against a" in text


def test_a_name_cannot_command_the_terminal():
    text, *_ = summed_up(meeting_of(*AHEAD, forfeits=({"crash": 1}, {})), names=("\x1b[2J", "old"))
    assert "\x1b" not in text and "\\x1b[2J forfeited" in text


def test_an_llr_that_is_only_just_past_its_bound_is_explained():
    just, well = (summed_up(meeting_of(0, 0, 1, 3, won), sprt=Sprt(elo0=0, elo1=100))[0] for won in (7, 8))
    assert "+3.04 (-2.94, +2.94, not far enough past)" in just and "Undecided" in just
    assert "+3.37 (-2.94, +2.94)" in well and "Stronger" in well
