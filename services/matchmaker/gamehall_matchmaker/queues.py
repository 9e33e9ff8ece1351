"""The players who wait for a game, first come first served."""

from dataclasses import dataclass, field
from random import Random

from gamehall_bus.settings import Settings
from gamehall_games.catalog import game_names, load_game
from gamehall_matchmaker.directory import Directory
from gamehall_matchmaker.listing import Sitter
from gamehall_matchmaker.roster import Roster
from gamehall_proto.journal_pb2 import Opening


@dataclass(slots=True)
class _Queue:
    seats: int
    rules_version: int
    options: str
    waiting: dict[tuple[str, int], Sitter] = field(default_factory=dict)


class Queues:
    def __init__(self, settings: Settings, roster: Roster, directory: Directory, entropy: Random) -> None:
        self._roster = roster
        self._directory = directory
        self._entropy = entropy
        self._queues: dict[str, _Queue] = {}
        for kind in game_names():
            rules = load_game(kind)
            options = rules.options_type.model_validate(settings.games.get(kind, {}))
            self._queues[kind] = _Queue(rules.min_seats, rules.rules_version, options.model_dump_json())

    def __len__(self) -> int:
        return sum(len(queue.waiting) for queue in self._queues.values())

    def add(self, kind: str, sitter: Sitter) -> None:
        if queue := self._queues.get(kind):
            queue.waiting[sitter.gateway, sitter.ticket] = sitter

    def remove(self, gateway: str, ticket: int) -> None:
        for queue in self._queues.values():
            queue.waiting.pop((gateway, ticket), None)

    def remove_gateway(self, gateway: str) -> None:
        for queue in self._queues.values():
            queue.waiting = {key: sitter for key, sitter in queue.waiting.items() if sitter.gateway != gateway}

    def pair(self) -> None:
        for kind, queue in self._queues.items():
            if len(queue.waiting) >= queue.seats:
                self._pair(kind, queue)

    def _pair(self, kind: str, queue: _Queue) -> None:
        """A player whom no referee can serve together with those ahead is passed over, and holds nobody up."""
        tables: list[list[Sitter]] = []
        for sitter in list(queue.waiting.values()):
            if not self._can_meet([sitter]):
                continue
            table = next((table for table in tables if self._can_meet([*table, sitter])), None)
            if table is None:
                tables.append(table := [])
            table.append(sitter)
            if len(table) == queue.seats:
                tables.remove(table)
                seed = self._entropy.getrandbits(64)
                opening = Opening(kind=kind, rules_version=queue.rules_version, options=queue.options, seed=seed)
                if self._directory.open(opening, table):
                    for seated in table:
                        del queue.waiting[seated.gateway, seated.ticket]

    def _can_meet(self, sitters: list[Sitter]) -> bool:
        return bool(self._roster.referees_for(tuple(dict.fromkeys([sitter.gateway for sitter in sitters]))))
