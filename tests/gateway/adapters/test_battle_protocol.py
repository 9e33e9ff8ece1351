"""The battle's line protocol, in a whole hall on the fake clock."""

import json

import pytest

from gamehall_gateway.sessions.seat import INPUT_BURST, INPUTS_PER_S, MAX_UNANSWERED
from gamehall_proto.journal import MOVE
from tests.support.battle_clients import Updates
from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import World

PORT = 5000
START_AFTER_S = 2


class Player(Updates):
    """Sits down at a table. With a port, `updates` is the connection that the hall dialled."""

    def __init__(self, world, port=0, gateway=0):
        super().__init__()
        self.commands = self.updates = world.connect("battle", gateway)
        self.send(f"connect {'somewhere' if port else '-'} {port}")
        world.run(0.3)
        slot, _, self.commands.unread = self.commands.unread.partition(b"\n")
        self.slot = int(slot)
        if port:
            self.updates = self.commands.dialled[port]
        self.updates.on_data = self._take
        self._take()

    def send(self, line):
        self.commands.send(line.encode() + b"\n")

    def _take(self):
        self.feed(self.updates.unread)
        self.updates.unread = b""


def hall(gateways=1, wire=None, **options):
    battle = {"width": 16, "height": 12, "start_after": START_AFTER_S, **options}
    return World.hall(gateways=gateways, games={"battle": battle}, battle_wire=wire or {})


def begin(world, *ports):
    players = [Player(world, port, -(index % 2)) for index, port in enumerate(ports)]
    world.run(START_AFTER_S + 0.5)
    return players


def inputs_in(entries):
    return sum(entry[0] == MOVE for entry in list(entries)[1:])


def march(player):
    _, x, y = player.home(player.slot)
    for across, down in [(0, -10), (9, -5), (9, 5), (0, 10), (-9, 5), (-9, -5)]:
        player.send(f"mouse {x + across} {y + down}")


def assert_in_step(world, players):
    game, tick = world.only_game().play.game, players[0].tick
    world.run(0.2)
    while any(player.tick != game.ticks for player in players):
        assert game.ticks < tick + 50, "the players have fallen behind"
        world.run(0.01)
    assert game.ticks > tick
    assert [player.board for player in players] == [game.view(seat)["cells"] for seat in range(len(players))]


def test_six_players_get_the_six_slots_and_start_at_once_and_the_seventh_gets_a_new_table():
    world = hall(start_after=30)
    players = [Player(world) for _ in range(7)]
    assert [player.slot for player in players] == [0, 1, 2, 3, 4, 5, 0]
    assert [player.news for player in players] == [["new-board"]] * 6 + [[]]


def test_updates_go_to_the_dialled_connection_or_else_to_the_only_one():
    dialled, single = begin(hall(), PORT, 0)
    assert dialled.news == single.news == ["new-board"]
    assert dialled.size == [16, 12]
    assert (dialled.commands.unread, single.commands.dialled) == (b"", {})


@pytest.mark.parametrize("arguments", ["h 1", "h 1023", "h 65536", "h -5000", "h " + "9" * 900, "h five", "5000", ""])
def test_a_connect_without_a_usable_port_is_told_what_to_write(arguments):
    client = hall().connect("battle")
    client.send(f"connect {arguments}\nconnect h {PORT}\n".encode())
    assert client.read() == b"error write `connect HOST PORT` with a port from 1024, or `connect - 0`\nshut-down\n"
    assert (client.closed, client.dialled) == (True, {})


@pytest.mark.parametrize("port", [1024, 65535])
def test_a_client_is_dialled_once_however_often_it_asks(port):
    world = hall()
    player = Player(world, port)
    player.send(f"connect h {PORT}")
    world.run(10)
    assert (player.commands.dialled, player.commands.unread) == ({port: player.updates}, b"")
    assert not player.commands.closed


def test_a_hall_that_does_not_dial_back_says_so_and_serves_the_single_connection():
    world = hall(wire={"dial_back": False})
    client = world.connect("battle")
    client.send(b"connect h 5000\n")
    assert client.read() == b"error this hall does not dial back: write `connect - 0`\nshut-down\n"
    assert (client.closed, client.dialled) == (True, {})
    assert Player(world).slot == 0


def test_a_client_that_never_says_connect_is_dismissed():
    world = hall()
    client = world.connect("battle")
    client.send(b"mouse 16 14\n")
    world.run(61)
    assert (client.read(), client.closed) == (b"error no connect within 60 s\nshut-down\n", True)


def test_a_dial_back_that_is_never_answered_costs_only_that_player_the_game():
    world = hall()
    *others, deaf = begin(world, 0, PORT, PORT)
    deaf.updates.address = ""
    world.run(5)
    assert deaf.commands.read() == b"error port 5000 did not answer the dial-back\nshut-down\n"
    assert world.only_game().play.game.to_act == (0, 1)
    assert_in_step(world, others)


@pytest.mark.parametrize("fog", [{}, {"exploring": True, "hidden": True}])
def test_a_board_folded_from_changes_equals_the_full_view_also_after_a_referees_death(fog):
    world = hall(gateways=2, **fog)
    players = begin(world, PORT, 0)
    opening = players[0].board
    march(players[0])
    world.run(7)
    assert_in_step(world, players)
    assert players[0].board != opening
    assert [player.news for player in players] == [["new-board"]] * 2

    march(players[1])
    world.with_role("referee")[0].kill()
    world.start_referee()
    world.run(3)
    assert_in_step(world, players)
    assert inputs_in(world.only_game().entries) == 12
    assert [player.news for player in players] == [["new-board"] * 2] * 2


@pytest.mark.parametrize(("mouse", "key", "code"), [("mouse", "key", "z"), ("MOUSE", "Key", "Z")])
def test_inputs_count_in_either_case_and_a_byte_at_a_time(mouse, key, code):
    world = hall()
    player, _ = begin(world, 0, 0)
    home, x, y = player.home(0)

    def vectors_after(line):
        for byte in f"{line}\r\n".encode():
            player.commands.send(bytes([byte]))
        world.run(0.3)
        return player.cells[home][6]

    is_in_top_row = home < player.size[0]
    assert vectors_after(f" {mouse}\t{x}  {y + (10 if is_in_top_row else -10)}") == (8 if is_in_top_row else 1)
    assert vectors_after(f"{key} {ord(code)} {x} {y}") == 0


def test_lines_that_mean_nothing_do_nothing():
    world = hall()
    players = player, _ = begin(world, 0, 0)
    home, x, y = player.home(0)
    huge = "9" * 50
    nonsense = ["", "hello", "mouse", "mouse 1", "mouse a b", "mouse 1.5 2", "mouse 1 2 3", "key 5 5", "x" * 5000]
    off_board = ["mouse -40 -40", "mouse 5000 14", f"mouse {huge} -{huge}", f"mouse {huge * 9} 1", f"key 57 {huge} 1"]
    no_keys = [f"key {code} {x} {y}" for code in (0, -1, 57 + 256, huge)]
    for line in nonsense + off_board + no_keys:
        player.send(line)
    player.commands.send(b"mouse \xff\x00 \xfe\n")
    world.run(0.5)
    assert not any(cell[6] or cell[7] for cell in player.board)
    player.send(f"key {ord('3')} {x} {y}")
    world.run(0.3)
    assert (player.reserve(home), player.news) == (3, ["new-board"])
    assert_in_step(world, players)


def test_a_flood_of_clicks_fills_the_journal_no_faster_than_the_rate_limit():
    world = hall()
    players = flooder, other = begin(world, 0, 0)
    _, x, y = flooder.home(0)
    tick, seconds = other.tick, 4
    for _ in range(seconds * 20):
        flooder.commands.send(b"mouse %d %d\n" % (x, y) * 300)
        world.run(0.05)
    assert other.tick - tick >= seconds * 10 - 1
    [journal] = world.with_role("gateway")[0].node.journals.by_game.values()
    for entries in (journal.entries, world.only_game().entries):
        assert seconds * INPUTS_PER_S <= inputs_in(entries) <= INPUT_BURST + seconds * INPUTS_PER_S
    assert_in_step(world, players)


def test_clicks_do_not_pile_up_at_the_gateway_while_the_referee_is_silent():
    world = hall()
    flooder, _ = begin(world, 0, 0)
    world.with_role("referee")[0].freeze()
    flooder.commands.send(b"mouse 16 14\n" * 500)
    world.run(1)
    [journal] = world.with_role("gateway")[0].node.journals.by_game.values()
    assert len(journal.seats[0].unanswered) == MAX_UNANSWERED
    world.with_role("referee")[0].thaw()
    world.run(0.3)
    assert journal.seats[0].unanswered == ()


@pytest.mark.parametrize("port", [0, PORT])
def test_disconnect_is_answered_with_shut_down_and_frees_the_slot(port):
    world = hall()
    leaver, _ = Player(world, port), Player(world)
    leaver.send("DISCONNECT")
    assert leaver.commands.read() == (b"shut-down\n" if port else b"")
    assert leaver.news == ["shut-down"]
    assert leaver.commands.closed and leaver.updates.closed
    assert Player(world).slot == 0


def test_the_winner_keeps_its_slot_and_plays_again_with_whoever_takes_the_leavers():
    world = hall()
    leaver, winner = begin(world, 0, PORT)
    leaver.send("disconnect")
    world.run(2)
    assert winner.news == ["new-board", "game-over 1"]
    [newcomer] = begin(world, 0)
    assert (newcomer.slot, winner.news[2:], winner.commands.unread) == (0, ["new-board"], b"")
    assert_in_step(world, [newcomer, winner])


def test_slots_with_a_gap_between_them_are_kept_from_game_to_game():
    world = hall(gateways=2, time_limit_s=2)
    first, gone, third = [Player(world, gateway=gateway) for gateway in (0, 0, 1)]
    gone.commands.disconnect()
    world.run(7)
    assert first.news == third.news == ["new-board", "game-over -1", "new-board"]
    assert {cell[5] for cell in third.board} == {-1, 0, 2}
    first.send("disconnect")
    world.run(0.3)
    assert third.news[-1] == "game-over 2"


def test_a_waiting_player_keeps_its_slot_through_the_matchmakers_death():
    world = hall(start_after=30)
    first, second = Player(world), Player(world)
    first.send("disconnect")
    world.matchmaker.kill()
    world.start_matchmaker()
    world.run(5)
    assert [Player(world).slot for _ in range(5)] == [0, 2, 3, 4, 5]
    assert second.news == ["new-board"]


def test_a_player_of_the_line_protocol_meets_one_of_the_json_protocol():
    world = hall()
    player, ann = Player(world), JsonClient.login(world, "ann")
    ann.do("seek", game="battle")
    world.run(START_AFTER_S + 0.5)
    home, x, y = player.home(1)
    ann.send(json.dumps({"do": "move", "action": ["mouse", x, y + (10 if home < player.size[0] else -10)]}))
    world.run(0.3)
    assert player.cells[home][6]
    player.send("disconnect")
    assert [event["winners"] for event in ann.events("end")] == [[1]]
