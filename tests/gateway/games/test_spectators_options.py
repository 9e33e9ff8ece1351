"""What a spectator is told of a game's options."""

from tests.support.lobby_clients import JsonClient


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
