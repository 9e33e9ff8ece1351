"""Battles in a whole hall, on the fake clock."""

import json
from datetime import UTC, datetime

import pytest

from gamehall_games.battle import Battle
from gamehall_matchmaker.record import stored_game
from gamehall_proto.journal import SNAPSHOT
from gamehall_referee.real_time import TICKS_PER_SNAPSHOT
from gamehall_referee.referee import Referee
from tests.support.lobby_clients import JsonClient, TextClient
from tests.system.simulation.world import World


def begin(world, **options):
    """Two players, in the order of their seats, and their start events."""
    players = [JsonClient.login(world, "ann"), JsonClient.login(world, "bob", -1)]
    for player in players:
        player.do("seek", game="battle", options={"start_after": 0, "width": 16, "height": 16, **options})
    world.run(1)
    return players, [next(e for e in heard(player) if e.get("event") == "start") for player in players]


def heard(client):
    client.history = getattr(client, "history", []) + client.messages()
    return client.history


def boards(states):
    """The cells after each state, by tick."""
    board, by_tick = {}, {}
    for state in states:
        if news := state.get("view") or state.get("changes"):
            board = ({} if "view" in state else board) | {cell[0]: cell for cell in news["cells"]}
            by_tick[news["tick"]] = sorted(board.values())
    return by_tick


def spectator(world, start, gateway=0):
    client = JsonClient.login(world, f"fan{next(world.serials)}", gateway)
    client.do("observe", game=start["game"])
    return client


def home_of(world, seat):
    field = world.only_game().play.game.field
    return field.grid, int((field.owner == seat).argmax())


def march(world, player, seat):
    grid, home = home_of(world, seat)
    for direction in range(6):
        player.send(json.dumps({"do": "move", "action": ["mouse", *grid.point(home, direction)]}))


def assert_in_step(world, viewers):
    game = world.only_game().play.game
    tick, views = game.ticks, [game.view(seat)["cells"] for _, seat in viewers]
    world.run(0.3)
    assert game.ticks > tick
    assert [boards(heard(client))[tick] for client, _ in viewers] == views


def test_inputs_of_several_players_in_one_tick_all_count(world):
    players, _ = begin(world)
    homes, game = [home_of(world, seat) for seat in (0, 1)], world.only_game().play.game
    for player, (grid, home), key in zip(players, homes, b"47", strict=True):
        player.send(json.dumps({"do": "move", "action": ["key", key, *grid.centre(home)]}))
    tick = game.ticks
    world.run(1)
    assert [game.field.reserve[home] for _, home in homes] == [4, 7]
    assert 9 <= game.ticks - tick <= 11


@pytest.mark.parametrize("fog", [{}, {"exploring": True, "hidden": True}])
def test_boards_stay_right_through_late_arrivals_a_referees_death_and_a_resume(world, fog, monkeypatch):
    (ann, bob), starts = begin(world, **fog)
    viewers = [(bob, 1), (spectator(world, starts[0]), None)]
    march(world, ann, 0)
    world.run(12)
    viewers += [(spectator(world, starts[0], gateway), None) for gateway in (0, -1)]
    world.run(0.3)
    assert_in_step(world, [(ann, 0), *viewers])

    played, tick, at_death = [], Battle.tick, world.only_game().play.game.ticks
    monkeypatch.setattr(Battle, "tick", lambda game: (played.append(game.ticks), tick(game)))
    march(world, bob, 1)
    world.with_role("referee")[0].kill()
    world.start_referee()
    world.run(3)
    assert played[0] >= at_death - TICKS_PER_SNAPSHOT - 1 > 0
    assert world.only_game().play.numbers[1] == 6
    assert_in_step(world, [(ann, 0), *viewers])

    ann.connection.disconnect()
    world.run(1)
    (ann := JsonClient.greet(world, -1)).do("resume", token=starts[0]["token"])
    world.run(1)
    assert_in_step(world, [(ann, 0), *viewers])


@pytest.mark.parametrize("fog", ["exploring", "hidden"])
def test_what_may_not_be_seen_changes_no_byte_for_a_player_or_a_spectator(fog):
    def streams(is_busy):
        world = World.hall()
        world.random.uniform = lambda least, most: most  # More frames must not shift the others in time.
        (ann, bob), starts = begin(world, width=32, **{fog: True})
        clients, (grid, home) = [ann, spectator(world, starts[0])], home_of(world, 1)
        keys = [["key", ord("9"), *grid.centre(home)]] * (fog == "hidden")
        for action in (keys + [["mouse", *grid.point(home, way)] for way in range(6)]) * is_busy:
            bob.send(json.dumps({"do": "move", "action": action}))
        world.run(1)
        clients.append(JsonClient.greet(world))
        clients[-1].send(json.dumps({"do": "resume", "token": starts[0]["token"]}))
        world.run(1)
        assert bool(world.only_game().play.game.field.vectors[home]) == is_busy
        return [client.connection.unread for client in clients]

    quiet = streams(False)
    assert all(b'"changes"' in stream for stream in quiet)
    assert streams(True) == quiet


@pytest.mark.needs_source
@pytest.mark.parametrize("resigns", [False, True])
def test_a_stored_battle_replays_without_fog_to_the_end_that_spectators_saw(world, resigns, monkeypatch):
    results, settle = [], Referee.settle
    monkeypatch.setattr(Referee, "settle", lambda node, result: (results.append(result), settle(node, result)))
    monkeypatch.setattr(stored_game, "STEPS_PER_PAGE", 30)
    (ann, bob), starts = begin(world, exploring=True, time_limit_s=9)
    fan, game = spectator(world, starts[0]), world.only_game().play.game
    march(world, ann, 0)
    world.run(6)
    if resigns:
        bob.do("resign")
    world.run(4)
    end = game.view(None)["cells"]
    assert len(end) == 16 * 16
    assert boards(heard(fan))[game.ticks] == end

    result = results[0]
    assert SNAPSHOT not in [entry[0] for entry in result.entries[1:]]
    record = stored_game.StoredGame(result.SerializeToString(), datetime.now(UTC), rated=False)
    pages = [record.replay(start) for start in range(0, game.ticks + 1 + resigns, 30)]
    assert all(len(page["steps"][0]["state"]["view"]["cells"]) == len(end) for page in pages)
    assert "changes" in pages[1]["steps"][1]["state"]
    assert boards(step["state"] for page in pages for step in page["steps"])[game.ticks] == end
    assert (pages[-1]["more"], record.replay(30)) == (None, pages[1])
    exported = json.loads(record.export("")["text"])
    assert [deed["type"] for step in exported["steps"] for deed in step["deeds"]] == ["move"] * 6 + ["leave"] * resigns


def test_text_client_is_kept_out_of_a_battle_and_told_why(world):
    _, [start, _] = begin(world)
    typist, dan = TextClient.login(world, "cy"), JsonClient.login(world, "dan")
    refusals = [typist.say(f"OBSERVE {start['game']}"), typist.say("PLAY dan battle")]
    fan = spectator(world, start)
    refusals += [typist.say(f"OBSERVE {start['game']}"), TextClient(world).say("LOGIN eve AUTO battle")]
    assert all("battle runs in real time" in refusal["Reason"] for refusal in refusals)
    assert dan.error("play", opponent="cy", game="battle") == "busy"
    world.run(1)
    assert typist.messages() == []
    assert boards(heard(fan))


def test_input_that_crosses_the_end_is_told_that_the_game_is_over(world):
    (ann, bob), _ = begin(world)
    bob.do("resign")
    world.run(0.3)
    assert ann.error("move", action=["mouse", 16, 3]) == "no_game"


def test_a_spectator_that_comes_and_goes_costs_the_referee_few_whole_views():
    world = World.hall()
    ann, _, fan, pest = (JsonClient.login(world, name) for name in ("ann", "bob", "fan", "pest"))
    game = ann.do("play", opponent="bob", game="battle")["game"]
    fan.do("observe", game=game)
    world.run(1)
    fan.messages()
    pest.send(f'{{"do":"observe","game":{game}}}\n{{"do":"unobserve","game":{game}}}\n' * 20)
    pest.send(f'{{"do":"observe","game":{game}}}')
    world.run(1)
    assert sum("view" in state for state in fan.events("state")) <= 2
    assert "view" in pest.events("state")[0]
