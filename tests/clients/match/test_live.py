import io

import pytest

from gamehall_clients.match.live import LINE_S, showing_match
from gamehall_proto.match.progress import MatchProgress
from gamehall_proto.match.tally import Tally
from gamehall_proto.match.terms import MatchTerms, Player, Sprt
from tests.support.meetings import meeting_of


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def shown(monkeypatch, capsys):
    """Shows each progress at its time, and gives what was written to standard error."""

    def shown(stream, steps, names=("new", "[bold]old"), sprt=None):
        monkeypatch.setattr("sys.stderr", stream)
        monkeypatch.setattr("os.environ", {"TERM": "xterm", "COLUMNS": "200"})
        terms, now = MatchTerms(players=(Player(),) * len(names), games=100, sprt=sprt), 0
        with showing_match(names, terms, "chess", lambda: now) as show:
            for at, each in steps:
                now = at
                show(each)
        assert capsys.readouterr().out == ""
        return stream.getvalue()

    return shown


def progress(*meetings, waiting_for=""):
    rest = {"revision": 1, "status": "running", "next_opening": 0, "openings_wanted": 0, "playing": [7]}
    return MatchProgress(games=1000, tally=Tally(meetings=meetings), waiting_for=waiting_for, **rest)


def test_a_pipe_gets_a_plain_line_now_and_then(shown):
    steps = [(second, progress(meeting_of(1, 0, 0, 0, second))) for second in range(3 * LINE_S)]
    first, second = shown(io.StringIO(), steps, sprt=Sprt(elo0=0, elo1=5)).splitlines()
    assert first.startswith("22 games: +20 =0 -2, Elo +400.0, LLR +0.18 (-2.94, +2.94)")
    assert second.startswith("42 games")


def test_a_pipe_is_told_of_a_wait_and_of_repeats_once(shown):
    stuck = progress(meeting_of(0, 0, 3, 0, 0, distinct=(0, 0, 1, 0, 0)), waiting_for="No runner is connected.")
    text = shown(io.StringIO(), [(LINE_S * step, stuck) for step in range(5)])
    assert [text.count(words) for words in ("6 of 100 games", "are the same", "No runner")] == [1, 1, 1]


def test_a_terminal_is_redrawn_at_a_bounded_rate_with_the_pace_since_the_match_was_resumed(shown):
    steps = [(at, progress(meeting_of(0, 10, 0, pairs, 0))) for at, pairs in ((0, 10), (0.01, 11), (60, 20))]
    text = shown(Terminal(), steps)
    assert "new against [bold]old at chess" in text and "42 of 100" not in text
    assert "60 of 100 games, 1 playing, 20.0 a minute, 0:02:00 left" in text


@pytest.mark.parametrize(("stream", "words"), [(Terminal, "+127.2"), (io.StringIO, "c +127.2, a -63.6, b -63.6")])
def test_more_than_two_players_are_shown_as_a_ranking(shown, stream, words):
    gauntlet = progress(meeting_of(0, 0, 1, 0, 0), meeting_of(0, 1, 0, 0, 0, players=(0, 2)))
    text = shown(stream(), [(LINE_S, gauntlet)], names="abc")
    assert "4 of 200 games" in text and words in text
