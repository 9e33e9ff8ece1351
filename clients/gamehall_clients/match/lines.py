"""A match's tally as lines of plain text, which the live display and the summary share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Final

from gamehall_competitions.match.counting import is_all_the_same
from gamehall_proto.escapes import escaped
from gamehall_proto.match.tally import Cause, Figures, Meeting, Rank, Tally
from gamehall_proto.match.terms import Sprt

_CAUSES: Final[dict[Cause, str]] = {
    "timeout": "on time",
    "crash": "by a crash",
    "illegal_move": "by an illegal move",
    "limit": "by a broken limit",
    "disconnected": "by a lost connection",
}
_NONE: Final = "-"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def versus(names: Sequence[str], meeting: Meeting) -> str:
    return " against ".join(escaped(names[player]) for player in meeting.players)


def elo_text(elo: float | None, error: float | None) -> str:
    if elo is None:
        return _NONE
    return f"{elo:+z.1f}" if error is None else f"{elo:+z.1f} +/- {error:.1f}"


def los_text(figures: Figures) -> str:
    return _NONE if figures.los is None else f"{figures.los:.1%}"


def llr_text(figures: Figures) -> str:
    if figures.llr is None or figures.llr_bounds is None:
        return _NONE
    lower, upper = figures.llr_bounds
    is_within_margin = figures.verdict == "undecided" and not lower < figures.llr < upper
    return f"{figures.llr:+z.2f} ({lower:+.2f}, {upper:+.2f}{', not far enough past' * is_within_margin})"


def results_text(meeting: Meeting) -> str:
    return f"+{meeting.wins} ={meeting.draws} -{meeting.losses}"


def meeting_lines(meeting: Meeting, figures: Figures, sprt: Sprt | None) -> list[str]:
    score = f", {(meeting.wins + meeting.draws / 2) / meeting.games:.1%} of the points" if meeting.games else ""
    adjudicated = f", {meeting.adjudicated:,} adjudicated" * bool(meeting.adjudicated)
    rows = [
        ("Games", f"{meeting.games:,}: {results_text(meeting)}{score}{adjudicated}"),
        ("Pairs", f"{list(meeting.pentanomial)} with 0, 0.5, 1, 1.5 and 2 points"),
        ("Elo", elo_text(figures.elo, figures.elo_error) + _caveat(meeting)),
        ("nElo", elo_text(figures.normalized_elo, figures.normalized_elo_error)),
        ("LOS", los_text(figures)),
    ]
    if sprt:
        rows.append(("LLR", f"{llr_text(figures)} for {sprt.elo0:g} against {sprt.elo1:g} {sprt.model} Elo"))
    return [f"{label:<6} {text}" for label, text in rows]


def ranking_lines(names: Sequence[str], ranking: Sequence[Rank]) -> list[str]:
    rows = [
        (
            f"{place}",
            elo_text(rank.elo, None),
            _NONE if rank.elo_error is None else f"{rank.elo_error:.1f}",
            f"{rank.games:,}",
            f"{rank.points / rank.games:.1%}" if rank.games else _NONE,
            escaped(names[rank.player]),
        )
        for place, rank in enumerate(ranking, 1)
    ]
    return table_lines([("Rank", "Elo", "+/-", "Games", "Score", "Player"), *rows])


def table_lines(rows: Sequence[Sequence[str]]) -> list[str]:
    """The last column is for names, and is not padded, since their letters may be of any width."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([*map(str.rjust, row[:-1], widths), row[-1]]) for row in rows]


def forfeits_by_player(tally: Tally, players: int) -> list[dict[Cause, int]]:
    """With every cause, in the order of the roster."""
    totals = [Counter(dict.fromkeys(_CAUSES, 0)) for _ in range(players)]
    for meeting in tally.meetings:
        for player, causes in zip(meeting.players, meeting.forfeits, strict=True):
            totals[player].update(causes)
    return [dict(total) for total in totals]


def forfeit_lines(names: Sequence[str], tally: Tally) -> list[str]:
    return [
        f"{escaped(name)} forfeited {counted(total, 'game')}: {_causes_text(causes)}."
        for name, causes in zip(names, forfeits_by_player(tally, len(names)), strict=True)
        if (total := sum(causes.values()))
    ]


def repeat_notice(tally: Tally) -> str:
    """What to know of pairs that were played over again, if any were."""
    same, meetings = sum(map(is_all_the_same, tally.meetings)), len(tally.meetings)
    if same:
        where = f"In {same} of the {meetings} meetings, all" if meetings > 1 else "All"
        return (
            f"{where} the pairs of games are the same, move for move. They count as one pair, and give no verdict. "
            "Vary the games with a --book of many openings, or with programs that make random choices."
        )
    if repeats := sum(meeting.repeats for meeting in tally.meetings):
        return (
            f"The games have begun to repeat earlier ones, move for move, so the figures leave out the last "
            f"{counted(repeats, 'pair')}. Use a --book with more openings."
        )
    return ""


def _caveat(meeting: Meeting) -> str:
    if meeting.repeats:
        return f", from {counted(sum(meeting.evidence), 'pair')}"
    return ", as if one game had been drawn" * (0 < meeting.games == max(meeting.wins, meeting.losses))


def _causes_text(causes: Mapping[Cause, int]) -> str:
    return ", ".join(f"{count:,} {_CAUSES[cause]}" for cause, count in causes.items() if count)
