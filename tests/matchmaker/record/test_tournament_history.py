import pytest

from gamehall_matchmaker.record.tournament_history import TournamentHistory
from gamehall_proto.errors import HallError
from gamehall_proto.queries.tournaments import GetStandings
from gamehall_proto.record_pb2 import Page
from tests.competitions.scripted import play_out, started


def test_the_standings_after_a_round_are_read_from_the_stored_pages(record):
    league = started("ABCD")
    play_out(league)
    pages = {(0, 0): league.head, **league.matches}
    record.store(
        pages=[
            Page(tournament=1, round=round_, board=board, json=page.model_dump_json())
            for (round_, board), page in pages.items()
        ]
    )
    history = TournamentHistory(record.url, record.folder)
    answers = [history.standings(GetStandings(tournament=1, round=round_)) for round_ in range(4)]
    assert [answer["standings"][0].points for answer in answers] == [0, 1, 2, 3]
    with pytest.raises(HallError, match="there is no tournament"):
        history.standings(GetStandings(tournament=2**40, round=0))
