import pytest

from gamehall_competitions.spec import read_spec
from gamehall_competitions.tournament import Tournament
from gamehall_proto.errors import HallError
from gamehall_proto.tournament import Head, Spec


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format": "ladder"}, "format: 'ladder' is not one of league, cup, "),
        ({"rules": "lax"}, "rules: 'lax' is not one of usual, strict"),
        ({"format": "gauntlet", "rounds": 3}, "a gauntlet takes no number of rounds"),
        ({"extra_defaults": 1}, "the usual rules have no default players"),
    ],
)
def test_a_refusal_names_its_cause(fields, cause):
    with pytest.raises(HallError, match=cause):
        read_spec({"game": "go", "size": 4, **fields}, lambda _: range(2, 5))


def test_a_stored_tournament_of_an_unknown_format_is_not_played_as_another():
    with pytest.raises(HallError, match="'ladder' is not one of"):
        Tournament(Head(id=1, seed=0, spec=Spec(game="go", size=4, format="ladder")), [])
