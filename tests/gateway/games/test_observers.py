"""A connection that says in `hello` that it is an observer."""

import pytest

from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import World


@pytest.fixture
def world():
    return World.hall()


@pytest.fixture
def cy(world):
    return JsonClient.greet(world, observer=True)


@pytest.fixture
def games(world):
    """Two, each as its two players and its number."""
    pairs = [[JsonClient.login(world, f"{name}{number}") for name in ("ann", "bob")] for number in range(2)]
    return [(ann, bob, ann.do("play", opponent=f"bob{number}")["game"]) for number, (ann, bob) in enumerate(pairs)]


def seen(spectator):
    return [(event["game"], event.get("position", event["event"])) for event in spectator.events()]


def test_it_follows_several_games_each_until_it_ends_or_is_unobserved(world, cy, games):
    (ann, _, one), (other_ann, _, two) = games
    cy.do("observe", game=one), cy.do("observe", game=two)
    assert cy.error("observe", game=999) == "not_found"
    other_ann.do("move", action=5, position=1)
    ann.do("resign")
    assert seen(cy) == [(one, 1), (two, 1), (two, 2), (one, "end")]
    assert cy.error("unobserve", game=one) == "conflict"
    cy.do("unobserve", game=two)
    other_ann.do("resign")
    assert not seen(cy) and not world.with_role("gateway")[0].node.spectators.by_game


def test_any_other_connection_needs_a_login_and_observes_one_game(world, games):
    (*_, one), (*_, two) = games
    dee = JsonClient.greet(world)
    assert dee.error("observe", game=one) == "login_required"
    dee.do("login"), dee.do("observe", game=one)
    assert [dee.error("observe", game=game) for game in (one, two)] == ["conflict", "conflict"]


def test_to_observe_a_game_again_starts_its_events_afresh(world, cy, games):
    ann, _, game = games[0]
    cy.do("observe", game=game)
    ann.do("move", action=5, position=1)
    cy.do("observe", game=game, moves=True)
    world.run(1)
    assert seen(cy) == [(game, 1), (game, 2), (game, 2), (game, "moves")]


def test_a_comment_needs_a_login_and_names_its_game(world, cy, games):
    (*_, one), (*_, two) = games
    cy.do("observe", game=one), cy.do("observe", game=two)
    (dee := JsonClient.login(world, "dee")).do("observe", game=one)
    assert cy.error("comment", game=two, text="oh") == "login_required"
    cy.do("login", name="cy")
    assert (cy.error("comment", text="oh"), cy.error("comment", game=999, text="oh")) == ("bad_request", "conflict")
    cy.do("comment", game=two, text="oh")
    assert [(each["game"], each["author"]) for each in cy.events("comment")] == [(two, "cy")]
    assert not dee.events("comment")


@pytest.mark.parametrize("observes", [False, True])
def test_without_a_login_it_is_dropped_once_it_has_observed_nothing_for_the_time_of_a_login(observes):
    world = World.hall(lobby={"login_timeout_s": 5})
    ann, _ = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    game, cy = ann.do("play", opponent="bob")["game"], JsonClient.greet(world, observer=True)
    if observes:
        cy.do("observe", game=game)
        world.run(6)
        ann.do("resign")
    world.run(4)
    assert not cy.closed
    world.run(2)
    assert cy.events("bye")[0]["error"] == "timeout"


def test_it_needs_no_login_is_in_no_list_and_leaves_nothing_behind(world, cy, games):
    for *_, game in games:
        cy.do("observe", game=game)
    assert (cy.error("observe", game=999), cy.error("switch", protocol="text", name="cy")) == ("not_found", "conflict")
    assert not cy.closed and len(world.matchmaker.node.players.present) == 4
    gateway = world.with_role("gateway")[0].node
    assert dict(gateway.vitals().sessions) == {"json_lines": 4}
    cy.connection.disconnect()
    world.run(1)
    assert not (gateway.spectators.by_game or gateway.observers)
    assert world.organise("connections.any", name="#unnamed")["connections"] == []


def test_one_that_skips_states_gets_the_latest_the_last_and_every_move(world, cy, games):
    ann, bob, game = games[0]
    cy.do("observe", game=game, moves=True, skip_states=True)
    (dee := JsonClient.login(world, "dee")).do("observe", game=game)

    def play(first, cells):
        for position, cell in enumerate(cells, first):
            (ann if position % 2 else bob).send(b'{"do":"move","action":%d,"position":%d}' % (cell, position))
            world.run(0.01)
        world.run(0.3)

    world.run(1)
    play(1, [1, 4, 2, 5])
    events = cy.events()
    assert [event["position"] for event in events if "view" in event][-1] == 5
    play(5, [7, 9, 3])
    events += cy.events()
    positions = [event["position"] for event in events if "view" in event]
    assert len(positions) < 8 and positions == sorted(set(positions)) and positions[-1] == 8
    assert (sum(len(event.get("moves", ())) for event in events), events[-1]["event"]) == (7, "end")
    assert [event["position"] for event in dee.events("state")] == [1, 2, 3, 4, 5, 6, 7, 8]
