import json

from gamehall_games.catalog import load_game
from tests.system.simulation.world import World


def streams(monkeypatch, hands):
    """All that three seats and a spectator receive in a game with these hands, which are played in order."""
    rules = load_game("sealed_bids")
    set_up = rules.__init__

    def with_stacked_deck(game, *arguments):
        set_up(game, *arguments)
        game.hands = [list(hand) for hand in hands]

    def tell(client, **request):
        client.send(json.dumps(request).encode() + b"\n")
        world.run(0.3)

    def last(client, event):
        return [line for line in map(json.loads, client.unread.splitlines()) if line.get("event") == event][-1]

    with monkeypatch.context() as patch:
        patch.setattr(rules, "__init__", with_stacked_deck)
        world = World.hall(referees=2, gateways=2)
        *players, spectator = clients = [world.connect("json_lines", index % 2) for index in range(4)]
        for index, client in enumerate(clients):
            tell(client, do="hello", version=1)
            tell(client, do="login", name=f"client{index}")
        for player in players:
            tell(player, do="seek", game="sealed_bids", options={"rounds": 2, "clock_s": 60})
        players.sort(key=lambda player: last(player, "start")["seat"])
        tell(spectator, do="observe", game=last(players[0], "start")["game"], moves=True)
        for cards in zip(*hands, strict=True):
            for player, card in zip(players, cards, strict=True):
                tell(player, do="move", action=card, position=last(player, "state")["position"])
        assert last(spectator, "moves")["moves"][-1]["position"] == 7
        assert last(spectator, "end")["reason"] == "most_points"
    return [client.unread for client in (*players, spectator)]


def test_changing_one_seats_secrets_changes_no_byte_for_anybody_else(installed, monkeypatch):
    own, *others = streams(monkeypatch, [(1, 2), (30, 3), (4, 29)])
    own_again, *others_again = streams(monkeypatch, [(21, 17), (30, 3), (4, 29)])
    assert own != own_again
    assert others == others_again
