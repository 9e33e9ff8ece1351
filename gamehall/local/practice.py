"""The settings of a hall in which one entrant practises one game."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Final

from gamehall.local.reservations import LOOPBACK, check_client_ports
from gamehall.local.special_settings import special_settings
from gamehall.options.settings import one_game, read_settings
from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_games.catalog import load_game
from gamehall_games.game import WEEK_S
from gamehall_proto.corral import Dialect
from gamehall_proto.protocols import PROTOCOLS

BASE_PORTS: Final = range(7500, 7700, 10)
"""Clear of a usual hall's, and the same from one run to the next, so that a bot's command line stays good."""

_AT_ONCE_S: Final = 0.001
_NO_CLOCK: Final[Mapping[str, Mapping[str, float]]] = {
    "lobby": {"login_timeout_s": WEEK_S, "resume_grace_s": WEEK_S},
    **{
        section: {name: WEEK_S for name, _ in values if name.endswith("_timeout_s")}
        for section, values in Settings()
        if section.endswith("_wire")
    },
    "house": {"max_games": 0, "max_move_s": 0},
    "gateway": {"max_unsent_bytes": 1 << 28},
}
_NO_GAME_CLOCK: Final = {"move_timeout_s": 0, "clock_s": 0, "increment_s": 0}
_LONGEST: Final = {"corral": {"extension_s": 3600}, "battle": {"time_limit_s": 3600}}
"""Limits that cannot be switched off."""


def protocols_of(game: str) -> list[str]:
    """Those on which it can be played, its own first."""
    is_real_time = bool(load_game(game).tick_ms)
    suitable = [each for each in PROTOCOLS.values() if each.switchable and (each.real_time or not is_real_time)]
    return [each.name for its_game in (game, None) for each in suitable if each.game == its_game]


@contextmanager
def practice_settings(
    game: str,
    *,
    assignments: Sequence[str],
    dialect: Dialect,
    seed: int | None,
    no_clock: bool,
    base_port: int | None,
    second: bool = False,
    seats: int | None = None,
    is_private: bool = False,
) -> Iterator[Settings]:
    """Of the user's own settings only the game's options count: the rest may name a real hall's database or nodes.

    A hall that `is_private` serves only the command's own players, so any free ports will do.
    """
    unlimited = _NO_GAME_CLOCK | _LONGEST.get(game, {}) if no_clock else {}
    options = [*(f"{key}={value}" for key, value in unlimited.items()), *assignments]
    games = read_settings(None, [f"{game}.{option}" for option in options]).games
    values: dict[str, Any] = {
        "host": LOOPBACK,
        "games": games,
        **one_game(game),
        "seed": seed,
        "lobby": {"default_game": game, "house_after_s": _AT_ONCE_S, "house_first": second, "house_seats": seats or 2},
        "corral_wire": dialect.model_dump(),
    }
    for section, limits in _NO_CLOCK.items() if no_clock else ():
        values[section] = {**values.get(section, {}), **limits}
    protocols = ["web", *protocols_of(game)]
    if is_private and not base_port:
        made = special_settings(values, private_ports=protocols)
    else:
        made = special_settings(
            {**values, "base_port": base_port or _free_base_port()}, dict.fromkeys(protocols, "auto")
        )
    with made as settings:
        yield settings


def _free_base_port() -> int:
    for base_port in BASE_PORTS:
        with suppress(StartupError):
            check_client_ports(Settings(host=LOOPBACK, base_port=base_port))
            return base_port
    raise StartupError(f"no ports are free from {BASE_PORTS.start} to {BASE_PORTS.stop}; give --base-port")
