import re

from click.testing import CliRunner

from gamehall.cli import main


def test_the_help_groups_the_commands_by_who_uses_them_and_hides_the_workers():
    text = CliRunner().invoke(main, ["--help"]).output
    headings = re.findall(r"^(\w[\w ]*):$", text, re.MULTILINE)
    assert headings == ["Options", "Players", "Bot authors", "Game authors", "Organisers", "Operators", "Single roles"]
    assert "Players:\n  play " in text
    assert "worker" not in text
