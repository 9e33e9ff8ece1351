"""The settings of a hall that a command starts for one purpose, such as practice or a single tournament.

Such a command does:

    with special_settings(values, ports, private_ports) as settings, open_hall(settings) as supervisor:
        supervisor.run(work)
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory
from typing import Any, Final

from gamehall.local.reservations import free_ports
from gamehall_bus.config.settings import Port, Settings
from gamehall_proto.protocols import PROTOCOLS

_SMALL_AND_QUIET: Final = {"referees": 1, "house": {"max_games": 0}, "log": {"level": "warning"}}


@contextmanager
def special_settings(
    values: Mapping[str, Any], ports: Mapping[str, Port] = {}, private_ports: Iterable[str] = ()
) -> Iterator[Settings]:
    """Unless `values` say otherwise, the hall has one referee, no house, a quiet log and a temporary data folder.

    `ports` are on its host. Each protocol of `private_ports` gets any free port on loopback, and the rest are off.
    The folder and the private ports last until the block ends.
    """
    with ExitStack() as stack:
        private = list(dict.fromkeys(private_ports))
        free = stack.enter_context(free_ports(len(private), besides=ports.values()))
        yield Settings.model_validate(
            {
                **_SMALL_AND_QUIET,
                **values,
                "data_dir": values.get("data_dir") or stack.enter_context(TemporaryDirectory(prefix="gamehall-")),
                "ports": {**dict.fromkeys(PROTOCOLS, "off"), **dict(zip(private, free, strict=True)), **ports},
                "loopback_only": [*values.get("loopback_only", ()), *private],
            }
        )
