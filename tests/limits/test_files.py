import codecs

import pytest

from gamehall.entries.entry import read_entries
from gamehall_bus.configuration import load_settings
from gamehall_bus.errors import StartupError
from gamehall_bus.keys import read_secret
from gamehall_clients.dial import ClientError
from gamehall_clients.organiser.roster import read_roster
from gamehall_clients.organiser.tokens import read_tokens, register
from gamehall_games import Outcome
from gamehall_games.contract import GameFault, check_state, spell
from gamehall_games.tictactoe import TicTacToe
from tests.limits.sides import limits


class AgreeableHall:
    def post(self, _path, body):
        return {"issued": list(body["hashes"])}


def roster_names(file, count):
    file.write_text("".join(f"n{number}\n" for number in range(count)))
    assert len(read_roster(file)) == count


def roster_bytes(file, size):
    file.write_text("".join(f"n{number}".ljust(size // 64 - 1) + "\n" for number in range(64)).ljust(size))
    assert len(read_roster(file)) == 64


def token_names(file, count):
    register(AgreeableHall(), [{"name": "earlier"}], file)
    register(AgreeableHall(), [{"name": f"n{number}"} for number in range(count - 1)], file)


def token_bytes(file, size):
    """A roster within its own limit can pass it with the tokens."""
    rows = [{"name": f"n{number:02}", "note": "x" * 65_000} for number in range(64)]
    rows[0]["note"] += "x" * (size - len("name,token,note\r\n") - 64 * len(f"n00,{'t' * 33},{rows[1]['note']}\r\n"))
    register(AgreeableHall(), rows, file)
    assert (file.stat().st_size, len(read_tokens(file))) == (size, 64)


def entry_command(file, length):
    file.write_text(f"name,command\nann,{'x' * length}\n")
    read_entries(file, "chess")


def settings_file(file, size):
    file.write_text("referees = 1\n#".ljust(size))
    assert load_settings({}, file).referees == 1


def secret(file, length):
    file.write_bytes(codecs.BOM_UTF8 + b"s" * length + b"\r\n")
    assert read_secret(file) == b"s" * length


def plug_in_view(_file, size):
    spell("the view", "x" * (size - len('""')))


def plug_in_reason(_file, length):
    game = TicTacToe(2, TicTacToe.options_type(), 0)
    game.outcome = Outcome((), "x" * length)
    check_state(game, ())


@limits(
    (roster_names, 5000, "1 to 5000 names"),
    (roster_bytes, 4 << 20, "at most 4 MiB"),
    (token_names, 5000, "more than 5000 names"),
    (token_bytes, 4 << 20, "would have more than 4 MiB"),
    (entry_command, 8192, "ann: .*8192 characters"),
    (settings_file, 1 << 20, "larger than 1048576 bytes"),
    (secret, 4096, "16 to 4096 characters"),
    (plug_in_view, 256 << 10, "the view is larger than 262144 bytes"),
    (plug_in_reason, 64, "1 to 64"),
)
def test_what_a_user_writes_may_reach_a_limit_and_not_pass_it(tmp_path, attempt, limit, cause):
    attempt(tmp_path / "at", limit)
    with pytest.raises((ClientError, StartupError, GameFault), match=cause):
        attempt(tmp_path / "above", limit + 1)
