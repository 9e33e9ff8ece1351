"""A live game's move list."""

import pytest

from gamehall_games.move_list import MoveList
from gamehall_referee.noted_moves import SLICE_ENTRIES
from tests.support.lobby_clients import JsonClient, TextClient
from tests.system.simulation.world import World

LINE = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7 Nbd2 Bb7 Bc2 Re8".split()  # noqa: SIM905


class Chess:
    def __init__(self, world, plies=0, **options):
        self.players = JsonClient.login(world, "ann"), JsonClient.login(world, "bob", -1)
        self.game = self.players[0].do("play", opponent="bob", game="chess", options=options)["game"]
        self.plies = 0
        self.play(plies)

    def play(self, plies):
        for ply in range(self.plies, self.plies + plies):
            self.players[ply % 2].do("move", action=LINE[ply], position=ply + 1)
        self.plies += plies


def observe(world, game, gateway=0, **wishes):
    (spectator := JsonClient.greet(world, gateway, observer=True)).do("observe", game=game, **wishes)
    return spectator


def moves_in(events):
    """The list that the events make. Each part must follow the last, and the state that its moves led to."""
    moves, position = [], 0
    for event in events:
        if event["event"] == "state":
            position = event["position"]
        elif event["event"] == "moves":
            assert event["first"] == len(moves) and event["moves"][-1]["position"] <= position
            moves += event["moves"]
    return moves


def notations_in(events):
    return [move["notation"] for move in moves_in(events)]


@pytest.fixture
def noted(monkeypatch):
    """The entries that referees have noted."""
    entries, add = [], MoveList.add
    monkeypatch.setattr(MoveList, "add", lambda self, entry: entries.append(entry) or add(self, entry))
    return entries


def test_each_latecomer_who_asks_gets_every_move_and_nobody_else_gets_any(world, noted):
    chess = Chess(world, 2)
    plain = observe(world, chess.game)
    chess.play(1)
    assert not noted
    first = observe(world, chess.game, moves=True)
    chess.play(1)
    second, far = observe(world, chess.game, moves=True), observe(world, chess.game, -1, moves=True)
    chess.players[0].do("draw")
    chess.players[1].do("draw")
    world.run(1)
    for spectator in (first, second, far):
        events = spectator.events()
        assert events[-1]["event"] == "end"
        assert moves_in(events) == [
            {"seat": ply % 2, "notation": LINE[ply], "number": ply // 2 + 1, "position": ply + 2} for ply in range(4)
        ]
    assert set(plain.kinds()) == {"state", "end"}


def test_the_text_protocol_lists_an_openings_moves_and_then_the_players():
    world = World.hall()
    chess = Chess(world, moves="d2d4")
    chess.players[1].do("move", action="g8f6", position=1)
    (cy := TextClient.login(world, "cy")).do(f"OBSERVE {chess.game} moves")
    world.run(1)
    assert ",".join(event["Move"] for event in cy.events("moves")) == "1 ann d4,1 bob Nf6"


def test_a_list_comes_in_slices_and_is_forgotten_with_its_last_spectator(noted, monkeypatch):
    monkeypatch.setattr("gamehall_referee.spectators.MOVES_PER_MESSAGE", 10)
    monkeypatch.setattr("gamehall_gateway.games.audience.MOVES_PER_EVENT", 7)
    world = World.hall()
    chess = Chess(world, len(LINE))
    cy = JsonClient.greet(world, observer=True)
    cy.send(b'{"do":"observe","game":%d,"moves":true}' % chess.game)
    for _ in range(500):
        before = len(noted)
        world.run(0.001)
        assert len(noted) - before <= SLICE_ENTRIES
    cy.response()
    world.run(2)
    events = cy.events()
    assert (notations_in(events), len(noted)) == (LINE, len(LINE))
    assert max(len(event.get("moves", ())) for event in events) == 7
    cy.do("unobserve", game=chess.game)
    world.run(0.1)
    assert world.with_role("referee")[0].node.games[chess.game].spectators is None


def test_to_observe_again_and_again_brings_no_more_moves_than_one_event_a_tick():
    world = World.hall()
    chess = Chess(world, 4)
    cy = observe(world, chess.game, moves=True)
    world.run(1)
    cy.messages()
    cy.send(b"\n".join([b'{"do":"observe","game":%d,"moves":true}' % chess.game] * 50))
    world.run(0.3)
    assert 1 <= len(cy.events("moves")) <= 3


@pytest.mark.parametrize("after_s", [0, 0.002, 0.004, 0.006])
@pytest.mark.parametrize("ends", [False, True])
def test_no_move_is_missed_or_repeated_when_the_referee_dies_around_one(world, after_s, ends):
    chess = Chess(world, 20)
    cy = observe(world, chess.game, moves=True)
    world.start_referee()
    world.run(1)
    ann = chess.players[0]
    ann.send(b'{"do":"move","action":"Nbd2","position":21}' + b'\n{"do":"resign"}' * ends)
    world.run(after_s)
    world.with_role("referee")[0].kill()
    world.run(3)
    events = cy.events()
    assert (notations_in(events), events[-1]["event"] == "end") == (LINE[:21], ends)
    assert not world.with_role("referee")[0].node.catch_up_scheduler.behind


def test_a_move_is_not_listed_until_every_gateway_with_a_seat_has_it():
    world = World.hall(gateways=2)
    chess = Chess(world, 2)
    cy = observe(world, chess.game, moves=True)
    world.run(1)
    (bobs_gateway := world.with_role("gateway")[-1]).freeze()
    chess.play(1)
    world.run(1)
    events = cy.events()
    assert notations_in(events) == LINE[:2]
    bobs_gateway.thaw()
    assert notations_in(events + cy.events()) == LINE[:3]


def test_a_real_time_games_actions_are_never_listed(noted):
    world = World.hall(games={"battle": {"width": 12, "height": 12, "start_after": 0}})
    ann, _ = (JsonClient.login(world, name, auto="battle") for name in ("ann", "bob"))
    world.run(0.5)
    cy = observe(world, world.only_game().game, moves=True, skip_states=True)
    ann.do("move", action=["mouse", 5, 5])
    world.run(1)
    first, *later = cy.events()
    assert "view" in first and later and all("changes" in event for event in later) and not noted
