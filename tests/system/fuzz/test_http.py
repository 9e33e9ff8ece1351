"""Every route's arguments, from the request to the answer of a simulated matchmaker or of a real record."""

import asyncio
import sqlite3
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_core import from_json, to_json

from gamehall_gateway.web.arguments import read_arguments
from gamehall_gateway.web.routes import ROUTES
from gamehall_matchmaker.record import database
from gamehall_matchmaker.record.history import History
from gamehall_matchmaker.record.profiles import People
from gamehall_proto.errors import HallError
from gamehall_proto.queries.tournaments import CreateTournament, StartTournament
from gamehall_proto.tournament import Spec
from tests.support.entrants import hall, login
from tests.support.fake_runner import source_of
from tests.support.halls import ROOT
from tests.support.matches import match_spec
from tests.system.fuzz.inputs import among, as_json, mostly, numbers, objects, spoilt, texts
from tests.system.fuzz.messages import KINDS, kinds, options_of

_names = mostly(among("ann", "bob", "cy", "ANN", "di"), texts)
_small = mostly(st.integers(1, 3), numbers)
_SPEC = {
    "title": texts,
    "format": among("league", "cup", "swiss"),
    "rules": among("usual", "strict"),
    "default_player": _names,
}


@st.composite
def specs(draw):
    kind = draw(among(*reversed(KINDS)))
    field = draw(among({"roster": st.lists(_names, min_size=1, max_size=5)}, {"size": _small}))
    others = draw(st.lists(among(*sorted(Spec.model_fields.keys() - {"game", "roster", "size"})), max_size=3))
    fields = {name: options_of(kind) if name == "options" else _SPEC.get(name, _small) for name in others}
    return draw(objects({"game": st.just(kind), **field, **fields}))


_ARGUMENTS = {
    "data": spoilt(st.just("emlw"), texts),
    "digest": mostly(st.just(source_of("first").digest), texts),
    "draining": st.booleans(),
    "format": among("pgn", "SGF", "json") | texts,
    "hashes": st.dictionaries(_names, st.just("0" * 64), max_size=2),
    "kind": mostly(kinds, texts),
    "leg": st.none() | _small,
    "muted": st.booleans(),
    "name": _names,
    "names": st.tuples(_names, _names),
    "nonce": st.just("once"),
    "note": texts,
    "openings": st.lists(options_of("tictactoe"), max_size=3),
    "part": mostly(st.integers(0, 1), numbers),
    "player": _names,
    "points": st.tuples(*[among(0, 0.5, 1)] * 2),
    "profiles": st.dictionaries(_names, objects({"full_name": texts, "columns": st.dictionaries(texts, texts)})),
    "reason": texts,
    "reissue": st.booleans(),
    "round": st.none() | _small,
    "since": spoilt(among("2026-01-02T03:04:05+01:00", "0001-01-01", "9999-12-31T23:59:59-23:59"), texts) | numbers,
    "spec": specs(),
    "calls": st.lists(
        st.fixed_dictionaries(
            {"place": st.lists(st.integers(-1, 3), min_size=3, max_size=3), "players": st.permutations(["bob", "cy"])},
            optional={"game": _small, "absent": st.lists(texts, max_size=2), "was_unfair": st.booleans()},
        ),
        max_size=3,
    ),
    "token": st.just("0" * 32) | texts,
    "tournament": mostly(st.just(1), _small),
}
_ROUTES = [(takes.topic, takes) for _, _, takes in ROUTES]


def requests(*, of_record, routes=_ROUTES):
    def to(topic, takes):
        names = [name for name in takes.model_fields if name not in takes.gateway_fields()]
        fields = objects({name: _ARGUMENTS.get(name, _small) for name in names})
        return st.tuples(st.just((topic, takes)), mostly(fields.map(as_json), spoilt(fields.map(as_json))))

    return st.one_of([to(*route) for route in routes if route[0].startswith("record.") == of_record])


def read(takes, body):
    """The arguments, as the matchmaker gets them."""
    request = SimpleNamespace(query={}, match_info={}, read=lambda: asyncio.sleep(0, body))
    return from_json(to_json(asyncio.run(read_arguments(request, takes))))


def ask(world, topic, takes, body):
    with suppress(HallError):
        given = read(takes, body)
        return world.organise(topic, **given)


@given(specs())
def test_a_tournament_is_refused_or_can_be_run_shown_and_read_back(spec):
    world = hall()
    if ask(world, "tournament.create", CreateTournament, as_json({"spec": spec})):
        login(world, "ann"), login(world, "bob")
        ask(world, "tournament.start", StartTournament, b'{"tournament":1}')
        world.run(1)
        shown = world.organise("tournament", tournament=1)["head"]["spec"]
        world.matchmaker.kill()
        world.start_matchmaker()
        world.run(1)
        assert world.organise("tournament", tournament=1)["head"]["spec"] == shown


@given(among("league", "cup", "swiss"), among("usual", "strict"), st.lists(requests(of_record=False), min_size=5))
def test_a_request_is_answered_or_refused_while_a_tournament_runs(format, rules, asked):
    world = hall()
    spec = {"game": "tictactoe", "roster": ["ann", "bob", "cy"], "absent_wait_s": 0, "format": format, "rules": rules}
    world.organise("players.register", hashes={"cy": "0" * 64}, reissue=False)
    login(world, "ann"), login(world, "bob")
    world.organise("tournament.create", spec=spec)
    world.organise("tournament.start", tournament=1)
    for (topic, takes), body in asked:
        ask(world, topic, takes, body)
    world.run(1)
    assert world.organise("tournament", tournament=1)["standings"]


_ABOUT_A_MATCH = [(topic, takes) for topic, takes in _ROUTES if topic.startswith(("match.", "tournament"))]


@given(st.lists(requests(of_record=False, routes=_ABOUT_A_MATCH), min_size=5))
def test_a_request_is_answered_or_refused_while_a_match_runs(asked):
    world = hall()
    world.organise("tournament.create", spec=match_spec({"ann": "first", "bob": "last"}))
    world.organise("tournament.start", tournament=1)
    for (topic, takes), body in asked:
        ask(world, topic, takes, body)
    world.run(1)
    assert world.organise("match.feed", tournament=1)["tally"]["meetings"]


@pytest.fixture(scope="module")
def handlers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("record")
    with closing(sqlite3.connect(folder / database.FILE_NAME)) as connection:
        connection.executescript((ROOT / "tests/matchmaker/record/format_1.sql").read_text())
    database.migrate(database.connect(database.url_of("", folder), writing=True))
    return History("", folder).handlers() | People("", folder).handlers()


@given(requests(of_record=True))
def test_the_record_answers_or_blames_the_request(handlers, asked):
    (_, takes), body = asked
    try:
        to_json(handlers[takes](takes.model_validate(read(takes, body))))
    except HallError as error:
        assert error.code != "unavailable", error
