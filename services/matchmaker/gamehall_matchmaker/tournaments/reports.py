"""A tournament's report, put together from the pages that were encoded for the database.

The largest has some 50,000 pairings and is polled by every onlooker, on the loop that also detects failures.
"""

from collections.abc import Iterable

from pydantic_core import to_json

from gamehall_competitions.standings import standings
from gamehall_competitions.tournament import Tournament


class EncodedReport:
    def __init__(self) -> None:
        self.matches: dict[tuple[int, int], bytes] = {}
        """By round and board."""
        self.interventions: dict[int, bytes] = {}
        self.size = 0
        """About how many bytes the report has. It is known without putting the report together."""
        self._fields = b""
        """All of the report but who is present, or nothing if a page has changed since."""

    def note(self, round_: int, board: int, page: bytes) -> None:
        """Take a page that is new or has changed. New ones come in order."""
        self._fields = b""
        if round_:
            self.size += len(page) - len(self.matches.get((round_, board), b""))
            self.matches[round_, board] = page
        elif board:
            self.size += len(page) - len(self.interventions.get(board, b""))
            self.interventions[board] = page

    def report(self, tournament: Tournament, present: list[int]) -> bytes:
        """A `Report` as JSON. The tournament has no unsaved change."""
        if not self._fields:
            head = tournament.head
            # These would tell how the coins are going to fall, and how the cards are dealt.
            hidden = {"seed": 0, "secret": "", "nonce": "", "spec": head.spec.model_copy(update={"seed": None})}
            fields = {
                b"head": to_json(head.model_copy(update=hidden)),
                b"layout": to_json(tournament.format.layout),
                b"ranked_by": to_json(tournament.format.ranked_by),
                b"has_draws": to_json(tournament.rules.has_draws),
                b"matches": _array(self.matches.values()),
                b"standings": to_json(standings(tournament)),
                b"interventions": _array(self.interventions.values()),
            }
            self._fields = b",".join(b'"%b":%b' % field for field in fields.items())
        report = b'{%b,"present":%b}' % (self._fields, to_json(present))
        self.size = len(report)
        return report


def _array(items: Iterable[bytes]) -> bytes:
    return b"[%b]" % b",".join(items)
