import pytest

from gamehall_clients.books import open_book


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Gives every opening of a book with this content, or of the file that is already there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def read(name, content=None, game="chess", options=None, **arguments):
        path = (tmp_path / name).relative_to(tmp_path)
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        with open_book(path, game, options or {}, **arguments) as book:
            return [book.opening(number) for number in range(len(book))]

    return read
