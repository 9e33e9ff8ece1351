"""Each query to the matchmaker is one type, which says who may ask it."""

import math
import types

import pytest

from gamehall_proto.queries import pairing, players, record, tournaments
from gamehall_proto.queries.base import MatchmakerRequest, Paged
from tests.support.request_types import BY_TOPIC, REQUEST_TYPES


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"topic": "new"},
        {"access": "admin"},
        {"topic": "new", "access": "amdin"},
        {"topic": "new", "abstract": True},
    ],
    ids=str,
)
@pytest.mark.parametrize("base", [MatchmakerRequest, Paged, players.ListPlayers])
def test_a_request_type_cannot_be_defined_without_its_own_topic_and_access_level(base, keywords):
    with pytest.raises(TypeError, match="New needs a topic and an access level"):
        types.new_class("New", (base,), keywords)


def test_an_abstract_type_cannot_inherit_an_access_level():
    with pytest.raises(TypeError, match="access level"):
        types.new_class("New", (players.ListPlayers,), {"abstract": True})


def test_no_two_request_types_have_one_topic():
    assert len(BY_TOPIC) == len(REQUEST_TYPES) > 40


def test_every_request_type_has_a_summary_of_one_line():
    assert [each for each in REQUEST_TYPES if len(each.summary().splitlines()) != 1] == []


@pytest.mark.parametrize(
    "request_",
    [
        tournaments.CreateTournament(spec={"game": "go"}),
        tournaments.SetResult(tournament=1, names=["ann", "bob"], points=[1, 0]),
        tournaments.GetTournament(tournament=1),
        record.ListStoredGames(since="2026-01-02T03:04:05+01:00"),
        players.SetProfiles(profiles={"ann": {"full_name": "Ann Lee"}}),
        pairing.Challenge(ticket=1, opponent="", options={"komi": math.inf}),
    ],
    ids=lambda request: request.topic,
)
def test_the_matchmaker_decodes_the_request_that_the_gateway_encoded(request_):
    assert type(request_).model_validate_json(request_.model_dump_json()).model_dump() == request_.model_dump()


def test_a_request_type_knows_which_fields_only_a_gateway_sets():
    assert players.ListOwnConnections.gateway_fields() == {"login"}
    assert tournaments.GetTournament.gateway_fields() == {"max_bytes"}
