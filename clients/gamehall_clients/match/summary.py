"""The result of a match, for people, for programs, and as an exit status."""

import textwrap
from collections.abc import Sequence
from typing import Any, Final

from gamehall_clients.match import lines
from gamehall_competitions.match.counting import is_all_the_same
from gamehall_competitions.match.figures import figures_of
from gamehall_competitions.match.ranking import ranking_of
from gamehall_proto.escapes import escaped
from gamehall_proto.match.tally import Figures, Meeting, Tally, Verdict
from gamehall_proto.match.terms import MatchTerms

EXIT_STATUSES: Final[dict[Verdict, int]] = {"stronger": 0, "not_stronger": 3, "undecided": 4}
"""1 is for a failure, and 2 for a mistake in the command."""


def exit_status(terms: MatchTerms, tally: Tally) -> int:
    return EXIT_STATUSES[_verdict_of(terms, tally)]


def summary_text(names: Sequence[str], terms: MatchTerms, tally: Tally, *, is_running: bool = False) -> str:
    """A match that `is_running` has no verdict yet."""
    if len(names) == 2:
        (meeting,) = tally.meetings
        figures = _figures_of(terms, meeting)
        parts = [[lines.versus(names, meeting), *lines.meeting_lines(meeting, figures, terms.sprt)]]
        verdict = _verdict_on_two(names, terms, meeting, figures.verdict)
    else:
        parts = [lines.ranking_lines(names, ranking_of(tally, len(names))), _meeting_table(names, terms, tally)]
        verdict = _verdict_on_first(escaped(names[0]), _verdict_of(terms, tally))
    parts += [
        lines.forfeit_lines(names, tally),
        textwrap.wrap(lines.repeat_notice(tally), 79),
        [] if is_running else [verdict],
    ]
    return "\n\n".join("\n".join(part) for part in parts if part)


def summary_json(names: Sequence[str], terms: MatchTerms, tally: Tally) -> dict[str, Any]:
    """With more than two players, the results and figures at the top are the first one's, against all the others."""
    own = _meetings_of_first(tally)
    pooled = own[0] if len(own) == 1 else _pooled(own)
    figures = _figures_of(terms, pooled)
    if len(own) > 1 and any(meeting.repeats for meeting in own):
        figures = figures.model_copy(update=dict.fromkeys(("elo_error", "normalized_elo_error", "los")))
    return {
        "players": list(names),
        **_results_json(pooled, figures),
        "games": 2 * tally.pairs,
        "adjudicated": sum(meeting.adjudicated for meeting in tally.meetings),
        "all_the_same": all(map(is_all_the_same, tally.meetings)),
        "repeats": sum(meeting.repeats for meeting in tally.meetings),
        "verdict": _verdict_of(terms, tally),
        "sprt": terms.sprt and terms.sprt.model_dump(),
        "forfeits": dict(zip(names, lines.forfeits_by_player(tally, len(names)), strict=True)),
        "notice": lines.repeat_notice(tally) or None,
        "ranking": [rank.model_dump() | {"player": names[rank.player]} for rank in ranking_of(tally, len(names))],
        "meetings": [
            {"players": [names[player] for player in each.players], **_results_json(each, _figures_of(terms, each))}
            for each in tally.meetings
        ],
    }


def _figures_of(terms: MatchTerms, meeting: Meeting) -> Figures:
    return figures_of(meeting, terms.sprt, is_complete=meeting.games >= terms.games)


def _verdict_of(terms: MatchTerms, tally: Tally) -> Verdict:
    """On the first player, who is stronger only if it is stronger than each of the others."""
    verdicts = {_figures_of(terms, meeting).verdict for meeting in _meetings_of_first(tally)}
    return "not_stronger" if "not_stronger" in verdicts else "stronger" if verdicts == {"stronger"} else "undecided"


def _meetings_of_first(tally: Tally) -> list[Meeting]:
    """As that player sees them."""
    return [each if each.players[0] == 0 else _turned(each) for each in tally.meetings if 0 in each.players]


def _turned(meeting: Meeting) -> Meeting:
    turned = {name: getattr(meeting, name)[::-1] for name in ("players", "pentanomial", "forfeits")}
    distinct = meeting.distinct and meeting.distinct[::-1]
    return meeting.model_copy(update=turned | {"wins": meeting.losses, "losses": meeting.wins, "distinct": distinct})


def _pooled(meetings: Sequence[Meeting]) -> Meeting:
    return Meeting.model_validate(
        {
            "players": (0, 0),
            "pentanomial": [sum(column) for column in zip(*(each.pentanomial for each in meetings), strict=True)],
            **{name: sum(getattr(each, name) for each in meetings) for name in ("wins", "draws", "losses")},
        }
    )


def _results_json(meeting: Meeting, figures: Figures) -> dict[str, Any]:
    return {
        "games": meeting.games,
        **meeting.model_dump(mode="json", include={"wins", "draws", "losses", "pentanomial"}),
        **figures.model_dump(mode="json"),
        "adjudicated": meeting.adjudicated,
        "all_the_same": is_all_the_same(meeting),
        "repeats": meeting.repeats,
    }


def _meeting_table(names: Sequence[str], terms: MatchTerms, tally: Tally) -> list[str]:
    rows = [("Results", "Elo", "LOS", "Meeting")]
    for meeting in tally.meetings:
        figures = _figures_of(terms, meeting)
        elo = lines.elo_text(figures.elo, figures.elo_error)
        title = lines.versus(names, meeting) + " (all the same)" * is_all_the_same(meeting)
        rows.append((lines.results_text(meeting), elo, lines.los_text(figures), title))
    return lines.table_lines(rows)


def _verdict_on_two(names: Sequence[str], terms: MatchTerms, meeting: Meeting, verdict: Verdict) -> str:
    one, other = (escaped(names[player]) for player in meeting.players)
    if verdict == "undecided":
        return f"Undecided: {_why_undecided(terms, meeting)}."
    if not (sprt := terms.sprt):
        finding = "stronger" if verdict == "stronger" else "weaker"
        return f"{_title_of(verdict)}: {one} is {finding} than {other}, with 95% confidence."
    # The test shows only that the other hypothesis is wrong.
    bound, gain, loss = (sprt.elo0, "more", "less") if verdict == "stronger" else (sprt.elo1, "less", "more")
    if bound < 0:
        return f"{_title_of(verdict)}: {one} loses {loss} than {-bound:g} {sprt.model} Elo against {other}."
    return f"{_title_of(verdict)}: {one} gains {gain} than {bound:g} {sprt.model} Elo over {other}."


def _why_undecided(terms: MatchTerms, meeting: Meeting) -> str:
    if is_all_the_same(meeting):
        return "one pair of games cannot tell"
    if meeting.repeats:
        return f"{sum(meeting.evidence):,} different pairs of games cannot tell"
    if meeting.games < terms.games:
        return f"the match stopped after {lines.counted(meeting.games, 'game')}, before its end"
    if terms.sprt:
        return f"the test needs more than the {terms.games:,} games that --games allows"
    return f"{meeting.games:,} games do not tell the players apart"


def _verdict_on_first(name: str, verdict: Verdict) -> str:
    findings: dict[Verdict, str] = {
        "stronger": "is stronger than each of the others",
        "not_stronger": "is weaker than at least one of the others",
        "undecided": "is not clearly stronger than all the others, or weaker than any",
    }
    return f"{_title_of(verdict)}: {name} {findings[verdict]}."


def _title_of(verdict: Verdict) -> str:
    return verdict.replace("_", " ").capitalize()
