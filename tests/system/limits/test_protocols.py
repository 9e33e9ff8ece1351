import json

from gamehall_proto.errors import HallError
from tests.support.entrants import log_of, speak
from tests.support.lobby_clients import JsonClient, TextClient
from tests.system.limits.sides import check_in_a_hall, limits
from tests.system.simulation.world import World

PING = b'{"do":"ping"}'
WHO = b'{"do":"who"}'


def granted(response):
    if response.get("ok") or response.get("status") == 200:
        return response
    raise HallError("refused", f"{response.get('error') or response['status']}: {response}")


def all_granted(client, lines):
    client.connection.send(b"".join(line + b"\n" for line in lines))
    for _ in lines:
        if bye := [each for each in client.connection.unread.splitlines() if b'"bye"' in each]:
            raise HallError("refused", bye[0].decode())
        granted(client.response())


def in_a_game(world, game, **options):
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    ann.do("play", opponent="bob", game=game, options=options)
    return ann, bob


def observer(world, name="fan"):
    fan = JsonClient.login(world, name)
    fan.do("observe", game=fan.do("games")["games"][0]["game"])
    return fan


def judged(client, action):
    """An action within the limits reaches the rules, which may not like it."""
    response = client.ask("move", action=action, position=1)
    if response.get("error") not in ("malformed_action", "illegal_action"):
        granted(response)


def text_line(world, size):
    granted(TextClient(world).say(b"HELP".ljust(size) + b"\r"))


def json_message(world, size):
    granted(JsonClient.greet(world).say(PING.ljust(size) + b"\r"))


def nesting(world, depth):
    judged(in_a_game(world, "tictactoe")[0], json.loads("[" * (depth - 1) + "]" * (depth - 1)))


def action(world, size):
    judged(in_a_game(world, "tictactoe")[0], "x" * (size - len('""')))


def options(world, size):
    padded = {"size": "5".ljust(size - len('{"size":""}'))}
    granted(JsonClient.login(world, "ann").ask("seek", game="corral", options=padded))


def name(world, length):
    granted(JsonClient.greet(world).ask("login", name="\N{GRINNING FACE}" * length))


def accepted_games(world, count):
    granted(JsonClient.greet(world).ask("login", games=["chess"] * count))


def token(world, length):
    response = JsonClient.greet(world).ask("resume", token="t" * length)
    if response["error"] != "bad_token":
        granted(response)


def heartbeat(world, seconds):
    granted(JsonClient(world).ask("hello", version=1, heartbeat_s=seconds))


def resignation(world, length):
    ann, bob = in_a_game(world, "tictactoe")
    granted(ann.ask("resign", reason="é" * length))
    assert "é" * length in bob.events("end")[0]["message"]


def house_players(world, count):
    ann = JsonClient.login(world, "ann")
    ann.do("seek", game="battle")
    granted(ann.ask("start", house=count))


def comment(world, length):
    fan = observer(world)
    granted(fan.ask("comment", text="\N{GRINNING FACE}" * length))
    assert len(fan.events("comment")[0]["text"]) == length


def comments_by_one(world, count):
    all_granted(observer(world), [b'{"do":"comment","text":"oh"}'] * count)


def comments_on_a_game(world, count):
    fans = [observer(world, f"fan{number}") for number in range(6)]
    for number in range(count):
        fans[number % 6].send(b'{"do":"comment","text":"oh"}')
    for number in range(count):
        granted(fans[number % 6].response())


def observed_games(world, count):
    for _ in range(2 * count):
        speak(world, "corral", b"\x04")
    fan = JsonClient.greet(world, observer=True)
    games = world.matchmaker.node.directory.by_kind["corral"]
    assert len(games) == count
    all_granted(fan, [b'{"do":"observe","game":%d}' % game for game in games])


def seeks(world, count):
    all_granted(JsonClient.login(world, "ann"), [b'{"do":"unseek"}'] * count)


def behind_a_query(world, lines):
    ann = JsonClient.login(world, "ann")
    world.matchmaker.freeze()
    world.later(1.5, world.matchmaker.thaw)
    ann.connection.send(b"\n".join([WHO, *lines, b""]))
    world.run(4)
    messages = ann.messages()
    if ann.closed:
        raise HallError("refused", messages[-1]["message"])
    assert [each["ok"] for each in messages] == [True] * (1 + len(lines))


def waiting_requests(world, count):
    behind_a_query(world, [PING] * count)


def waiting_bytes(world, size):
    behind_a_query(world, [PING.ljust(size // 8)] * 7 + [PING.ljust(size - size // 8 * 7)])


def draw_offers(world, count):
    ann, bob = in_a_game(world, "chess")
    for _ in range(count):
        granted(ann.ask("draw"))
        for player in (ann, bob):
            state = [state for state in player.events("state") if state["your_turn"]][-1]
            player.do("move", action=max(state["legal"], key=lambda move: move[1] in "27"), position=state["position"])


def battle_input(world, size):
    ann, _ = in_a_game(world, "battle")
    response = ann.ask("move", action="x" * (size - len('""')))
    if response.get("error") != "malformed_action":
        granted(response)


def battle_inputs_at_once(world, count):
    ann, _ = in_a_game(world, "battle")
    [journal] = [each for each in ann.connection.gateway.node.journals.by_game.values() if each.info().kind == "battle"]
    seat = journal.seats[0]
    for _ in range(count):
        seat.unanswered = ()  # As if the referee answered in no time.
        if not seat.send_input(b'["mouse",0,0]'):
            raise HallError("refused", "the input is dropped")


def chess_line(world, size):
    white, black = speak(world, "chess", b"ann\n"), speak(world, "chess", b"bob\n")
    black.read()
    white.send(b"e2:e4".ljust(size) + b"\r\n")
    if not black.read():
        raise HallError("refused", str(log_of(world, "ann")[0]["problems"]))


def chess_tries(world, count):
    white, black = speak(world, "chess", b"ann\n"), speak(world, "chess", b"bob\n")
    black.read()
    white.send(b"a1:a1\n" * count + b"e2:e4\n")
    world.run(1)
    if not black.read():
        raise HallError("refused", "it is still White's turn")


def go_reply(world, size):
    if speak(world, "go", b'"%s"' % b"ann".ljust(size - len('""'))).closed:
        raise HallError("refused", log_of(world, "#unnamed")[0]["message"])


def battle_line(world, size):
    if not speak(world, "battle", b"connect - 0".ljust(size) + b"\n").read():
        raise HallError("refused", "no slot is given")


@limits(
    (text_line, 4096, "413.*at most 4096 bytes"),
    (json_message, 64 * 1024, "too_large.*at most 65536 bytes"),
    (nesting, 32, "too_large.*32 deep"),
    (action, 8192, "too_large.*8192 bytes"),
    (options, 2048, "too_large.*2048 bytes"),
    (name, 32, "bad_name.*1 to 32 characters"),
    (accepted_games, 100, "games: .*at most 100"),
    (token, 200, "token: .*200 characters"),
    (heartbeat, 3600, "heartbeat_s: .*3600"),
    (resignation, 200, "reason: .*200 characters"),
    (house_players, 5, "house: .*less than 6"),
    (comment, 500, "text: .*500 characters"),
    (comments_by_one, 10, "too_many_requests.*after 10"),
    (comments_on_a_game, 50, "too_many_requests.*too many comments"),
    (observed_games, 32, "too_many_requests.*at most 32 games"),
    (seeks, 50, "too_many_requests.*after 50"),
    (waiting_requests, 1000, "more than 1000 requests"),
    (waiting_bytes, 256 * 1024, "262144 bytes"),
    (draw_offers, 10, "too_many_requests.*10 offers"),
    (battle_input, 128, "too_many_requests.*128 bytes"),
    (battle_inputs_at_once, 500, "dropped"),
    (chess_line, 1024, "more than 1024 bytes"),
    (chess_tries, 64, "still White's turn"),
    (go_reply, 4096, "more than 4096 bytes"),
    (battle_line, 1024, "no slot"),
)
def test_a_client_may_reach_a_limit_and_not_pass_it(attempt, limit, cause):
    check_in_a_hall(attempt, limit, cause)


def test_the_connection_log_keeps_a_guests_last_5_connections_and_their_last_20_games():
    world = World.hall()
    for _ in range(5):
        JsonClient.login(world, "ann").do("exit")
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob")
    games = []
    for _ in range(21):
        games.append(ann.do("play", opponent="bob")["game"])
        bob.do("resign")
    ann.do("exit")
    log = log_of(world, "ann")
    assert (len(log), log[0]["games"]) == (5, games[1:])
