"""Reading a stranger's commands for what they need."""

from hypothesis import given, settings
from hypothesis import strategies as st

from gamehall_clients.runner.toolchains import missing_in_build, missing_to_run

PIECES = ["sh: 1: ", "make: ", ": not found", "cd", "&&", "||", " ", "\n", "'", "./", "../", "/", "bot", "#!", "\0"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


def test_command_with_a_fallback_or_a_link_out_of_the_folder_is_not_looked_into(tmp_path):
    (folder := tmp_path / "program").mkdir()
    (tmp_path / "private").write_text("#!/secret\n")
    (folder / "bot").symlink_to(tmp_path / "private")
    assert missing_to_run(["./bot"], folder, lambda command: False) == ""
    assert missing_to_run(["sh", "-c", "if pypy -V; then pypy a; else python3 a; fi"], folder, lambda _: False) == ""
    assert missing_to_run(["sh", "-c", "pypy a || python3 a"], folder, lambda command: False) == ""


def test_any_command_or_output_gives_a_plain_name_or_none(tmp_path):
    @settings(max_examples=100, derandomize=True, deadline=None, database=None)
    @given(TEXTS)
    def read(text):
        (tmp_path / "bot").write_text(f"#!{text}", errors="replace")
        found = [missing_to_run(words, tmp_path, lambda _: False) for words in ([text], ["sh", "-c", text], ["./bot"])]
        assert all(name.isprintable() for name in (*found, missing_in_build(text, tmp_path, lambda _: False)))

    read()
