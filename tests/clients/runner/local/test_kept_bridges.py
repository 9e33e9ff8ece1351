"""Which engines stay alive between a match's games."""

from gamehall_clients.runner.local.kept_bridges import SPARE_BRIDGES, KeptBridges


def test_league_keeps_only_the_engines_that_have_played_lately_and_ends_them_all_at_last(loop):
    alive = []

    class Bridge:
        def __init__(self, player):
            self.player = player

        async def __aenter__(self):
            alive.append(self.player)
            return self

        async def __aexit__(self):
            alive.remove(self.player)

    async def play(*players):
        for player, bridge in [(player, await bridges.take(player)) for player in players]:
            bridges.give_back(player, bridge)

    bridges = KeptBridges(Bridge, concurrency=1)
    for opponent in range(1, 32):
        loop.run_until_complete(play(0, opponent))
    assert alive == [0, *range(31 - SPARE_BRIDGES, 32)]
    loop.run_until_complete(bridges.close())
    assert not alive
