"""The results that a gateway or a referee keeps until the matchmaker has stored them."""

from collections.abc import Callable, Iterable

from gamehall_bus.link import Link
from gamehall_proto.bus_pb2 import Result


class UnstoredResults:
    def __init__(self) -> None:
        self.by_game: dict[int, bytes] = {}
        self._from_files: list[tuple[set[int], Callable[[], None]]] = []

    def add_file(self, results: Iterable[bytes], when_stored: Callable[[], None]) -> None:
        """Take over what an earlier process left on disk."""
        found = {Result.FromString(result).game: result for result in results}
        self.by_game |= found
        self._from_files.append((set(found), when_stored))

    def only_in_memory(self) -> list[bytes]:
        on_disk = {game for games, _ in self._from_files for game in games}
        return [result for game, result in self.by_game.items() if game not in on_disk]

    def report(self, matchmaker: Link) -> None:
        for result in self.by_game.values():
            matchmaker.send_encoded(Result, result)

    def forget(self, stored: list[int]) -> None:
        for game in stored:
            self.by_game.pop(game, None)
        for games, when_stored in self._from_files:
            games.difference_update(stored)
            if not games:
                when_stored()
        self._from_files = [file for file in self._from_files if file[0]]
