"""A tournament's report, put together from the pages that were encoded for the database.

The largest has some 50,000 pairings and is polled by every onlooker, on the loop that also detects failures.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Final

from pydantic_core import to_json

from gamehall_competitions.deals import deal_of
from gamehall_competitions.match.ranking import ranking_of
from gamehall_competitions.match.standings import figures_by_meeting
from gamehall_competitions.standings import standings
from gamehall_competitions.tournament import Tournament
from gamehall_proto.endings import describe_forfeit
from gamehall_proto.journal_pb2 import Forfeit
from gamehall_proto.match.tally import Tally
from gamehall_proto.match.terms import MAX_OPTION_CHARACTERS
from gamehall_proto.tournament import FAILED, Bout, Head, Match, Spec

_FOLDERS: Final = re.compile(r"\A.*[/\\]", re.DOTALL)


class EncodedReport:
    def __init__(self) -> None:
        self.matches: dict[tuple[int, int], bytes] = {}
        """By round and board."""
        self.interventions: dict[int, bytes] = {}
        self.size = 0
        """About how many bytes the report has. It is known without putting the report together."""
        self._fields = b""
        """All of the report but who is present, or nothing if a page has changed since."""
        self._to_begin: frozenset[int] = frozenset()
        """The games that `_fields` leaves out."""
        self._ranking, self._ranked_pairs = b"", -1

    def note(self, round_: int, board: int, page: bytes) -> None:
        """Take a page that is new or has changed. New ones come in order."""
        self._fields = b""
        if round_:
            self.size += len(page) - len(self.matches.get((round_, board), b""))
            self.matches[round_, board] = page
        elif board:
            self.size += len(page) - len(self.interventions.get(board, b""))
            self.interventions[board] = page

    def forget(self, round_: int, board: int) -> None:
        self._fields = b""
        self.size -= len(self.matches.pop((round_, board)))

    def report(
        self, tournament: Tournament, present: list[int], playing: Sequence[int], to_begin: frozenset[int]
    ) -> bytes:
        """A `Report` as JSON. The tournament has no unsaved change. The games in `to_begin` have only a number yet."""
        if not self._fields or to_begin != self._to_begin:
            head, self._to_begin = tournament.head, to_begin
            # These would tell how the coins are going to fall, and how the cards are dealt.
            hidden = {"seed": 0, "secret": "", "nonce": "", "spec": _public_spec(head.spec)}
            fields = {
                b"head": to_json(head.model_copy(update=hidden)),
                b"layout": to_json(tournament.format.layout),
                b"ranked_by": to_json(tournament.format.ranked_by),
                b"has_draws": to_json(tournament.rules.has_draws),
                b"matches": _array((self.matches | _public_pages(tournament, to_begin)).values()),
                b"standings": to_json(standings(tournament)),
                b"broken_ties": to_json(tournament.format.broken_ties()),
                b"interventions": _array(self.interventions.values()),
            }
            if head.tally:
                fields[b"figures"] = to_json(figures_by_meeting(head))
                fields[b"ranking"] = self._ranking_of(head, head.tally)
            self._fields = b",".join(b'"%b":%b' % field for field in fields.items())
        live = b',"playing":%b' % to_json(playing) if tournament.head.spec.match else b""
        report = b'{%b,"present":%b%b}' % (self._fields, to_json(present), live)
        self.size = len(report)
        return report

    def _ranking_of(self, head: Head, tally: Tally) -> bytes:
        """A large league's takes tens of milliseconds, so it is not worked out for every pair."""
        pairs = tally.pairs - (tally.pairs % len(tally.meetings) if head.status == "running" else 0)
        if pairs > self._ranked_pairs:
            self._ranking, self._ranked_pairs = to_json(ranking_of(tally, len(head.entrants))), pairs
        return self._ranking


def _public_spec(spec: Spec) -> Spec:
    """An engine's option may be a path on its author's machine, of which only the file's name is shown."""
    if terms := spec.match:
        players = (
            each.model_copy(update={"options": {name: _without_folders(text) for name, text in each.options.items()}})
            for each in terms.players
        )
        terms = terms.model_copy(update={"players": tuple(players)})
    return spec.model_copy(update={"seed": None, "match": terms})


def _without_folders(text: str) -> str:
    """It stays within the length of an option."""
    return _FOLDERS.sub("…/", text)[-MAX_OPTION_CHARACTERS:]


def _public_pages(tournament: Tournament, to_begin: frozenset[int]) -> dict[tuple[int, int], bytes]:
    """The pages that are not shown as they are stored."""
    pages = {}
    for place, match in tournament.unfinished.items() if tournament.head.status != "cancelled" else ():
        bouts = [_public_bout(tournament.head, match, index, to_begin) for index in range(len(match.bouts))]
        if any(shown is not stored for shown, stored in zip(bouts, match.bouts, strict=True)):
            pages[place] = to_json(match.model_copy(update={"bouts": bouts}))
    return pages


def _public_bout(head: Head, match: Match, index: int, to_begin: frozenset[int]) -> Bout:
    bout = match.bouts[index]
    if bout.game in to_begin:
        # Whoever tried to watch it would be told that there is no such game.
        bout = bout.model_copy(update={"game": 0})
    if (bout.forfeits or (bout.faults and not bout.points)) and deal_of(match, index):
        # The words of a forfeit or of a failure may tell of hidden cards, so the record withholds them, and so do we.
        bout = bout.model_copy(update={"reason": _guarded_reason(head, bout)})
    return bout


def _guarded_reason(head: Head, bout: Bout) -> str:
    forfeits = (describe_forfeit(Forfeit(reason=why), head.entrants[each].name) for each, why in bout.forfeits.items())
    return "; ".join(forfeits) or FAILED


def _array(items: Iterable[bytes]) -> bytes:
    return b"[%b]" % b",".join(items)
