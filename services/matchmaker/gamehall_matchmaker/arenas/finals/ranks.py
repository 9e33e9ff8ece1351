"""The places in an arena's finals, for its grade sheet."""

from gamehall_competitions.standings import standings
from gamehall_matchmaker.tournaments.store import TournamentStore
from gamehall_proto.arena.views import FinalRanks


def final_ranks(store: TournamentStore, arena: int) -> list[FinalRanks]:
    finals = []
    for head in store.heads.values():
        if head.arena == arena and head.status != "cancelled":
            rows = [row for row in standings(store.get(head.id)) if not head.entrants[row.entrant].house]
            ranks = {row.name: row.rank for row in rows}
            finals.append(FinalRanks(tournament=head.id, is_finished=head.status == "finished", ranks=ranks))
    return finals
