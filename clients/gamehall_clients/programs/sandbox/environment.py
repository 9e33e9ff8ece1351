"""The variables that a program starts with. None comes from our own environment."""

import site
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from gamehall_clients.programs.cores import machine_memory_bytes
from gamehall_clients.programs.sandbox import host
from gamehall_clients.programs.sandbox.limits import MB, Limits

_SYSTEM_COMMANDS: Final = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/games", "/usr/games")
_JAVA: Final = "JAVA_TOOL_OPTIONS"


class Environment:
    def __init__(self, limits: Limits, shared: Sequence[Path]) -> None:
        self._variables = {
            "PATH": search_path(shared),
            "LANG": "C.UTF-8",
            "USER": "player",
            # Left alone, these two size their heaps by the machine, and let garbage pile up beyond the limit.
            _JAVA: _java_options(limits),
            "NODE_OPTIONS": f"--max-old-space-size={limits.memory_mb}",
        }
        if host.is_installed_for_user():
            self._variables["PYTHONUSERBASE"] = site.getuserbase()
        if host.has_editable_packages():
            self._variables["PYTHONPATH"] = str(host.PACKAGES)
        self._announcement = f"Picked up {_JAVA}: {self._variables[_JAVA]}\n".encode()

    def variables(self, scratch: Path) -> dict[str, str]:
        return {**self._variables, "HOME": str(scratch), "TMPDIR": str(scratch)}

    def without_announcement(self, printed: bytes) -> bytes:
        """Java prints the options that we gave it, which would pass for the program's last words."""
        return printed.replace(self._announcement, b"")


def search_path(shared: Sequence[Path]) -> str:
    commands = [path if path.name == "bin" else path / "bin" for path in shared]
    folders = [*filter(Path.is_dir, commands), *host.python_commands(), *_SYSTEM_COMMANDS]
    return ":".join(dict.fromkeys(map(str, folders)))


def _java_options(limits: Limits) -> str:
    """As shares of the machine, which give way to a program's own `-Xmx` and `-Xms` and never clash with them."""
    percent = min(100, 100 * limits.memory_mb * MB / machine_memory_bytes())
    shares = {"Max": percent, "Min": percent, "Initial": percent / 8}
    sizes = (f"-XX:{name}RAMPercentage={share:.4f}" for name, share in shares.items())
    return " ".join((*sizes, "-XX:NewRatio=7", "-XX:MinHeapFreeRatio=20"))
