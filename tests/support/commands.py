"""An organiser's commands, and a player, at a real hall."""

import json
from contextlib import closing

from click.testing import CliRunner

from gamehall.cli import main


def run(hall, *arguments, token=None, status=0):
    token = token or (hall.folder / "gamehall-data/admin-token").read_text()
    words = [*map(str, arguments), f"--port={hall.port('web')}"]
    result = CliRunner().invoke(main, words, env={"HALL_ADMIN_TOKEN": token}, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


class Player:
    def __init__(self, hall, name, token=""):
        with hall.connect("json_lines") as connection:
            self._stream = connection.makefile("rw")
        self.send("hello", version=1)
        self.send("login", id=1, name=name, token=token)
        self.login = self.next(id=1)

    def send(self, command, **arguments):
        print(json.dumps({"do": command, **arguments}), file=self._stream, flush=True)

    def next(self, **fields):
        return next(each for each in map(json.loads, self._stream) if fields.items() <= each.items())

    def close(self):
        self._stream.close()


def accepts(hall, row):
    with closing(Player(hall, row["name"], row["token"])) as player:
        return player.login["ok"]
