"""What a spectator is told of a game's options."""

import pytest

from gamehall_matchmaker.games.directory import Directory
from gamehall_proto.journal_pb2 import SeatClock
from tests.support.lobby_clients import JsonClient, TextClient


def test_a_spectator_and_the_site_get_the_options_that_the_players_got_even_after_failures(world):
    ann, _ = JsonClient.login(world, "ann"), JsonClient.login(world, "bob", -1)
    game = ann.do("play", opponent="bob", game="go", options={"size": 7, "komi": 2.5})["game"]
    options = ann.events("start")[0]["options"]
    assert (options["size"], options["komi"]) == (7, 2.5)
    for number, role in enumerate(["referee", "matchmaker", None]):
        spectator = JsonClient.login(world, f"cy{number}")
        told, shown = spectator.do("observe", game=game), world.organise("live.game", game=game)
        assert told["options"] == shown["options"] == options
        assert "time_controls" not in told | shown
        spectator.do("exit")
        if role:
            world.with_role(role)[0].kill()
            getattr(world, f"start_{role}")()
            world.run(6)


@pytest.mark.needs_source
def test_a_matchs_time_controls_are_told_on_each_protocol_even_by_a_restarted_matchmaker(world, monkeypatch):
    open_game = Directory.open

    def with_clocks(directory, opening, occupants):
        opening.match.clocks.extend([SeatClock(base_ms=90_000, increment_ms=100), SeatClock(move_ms=20_000)])
        return open_game(directory, opening, occupants)

    monkeypatch.setattr(Directory, "open", with_clocks)
    ann, _ = JsonClient.login(world, "ann"), JsonClient.login(world, "bob", -1)
    game = ann.do("play", opponent="bob", game="go", options={"size": 7})["game"]
    controls = ann.events("start")[0]["time_controls"]
    assert world.organise("live.game", game=game)["time_controls"] == controls
    world.matchmaker.kill()
    world.start_matchmaker()
    world.run(6)
    assert JsonClient.login(world, "cy").do("observe", game=game)["time_controls"] == controls
    told = TextClient.login(world, "dee").do(f"OBSERVE {game}")
    assert told["Time-Control"] == "ann base_ms=90000 increment_ms=100,bob move_ms=20000"
    assert "size=7" in told["Option"] and "move_timeout_s" not in told["Option"]
