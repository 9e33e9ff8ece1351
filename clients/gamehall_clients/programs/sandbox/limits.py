"""What one run may use, children included, and what it is told when it uses more."""

import resource
from dataclasses import dataclass
from typing import Final, Self

from gamehall_proto.arena.spec import ProgramLimits

MB: Final = 1 << 20
_SPARE_PROCESSES: Final = 16
OPEN_FILES: Final = 256
_PENDING_SIGNALS: Final = 1024
_USUAL: Final = ProgramLimits()


@dataclass(frozen=True)
class Limits:
    """The kernel's caps lie a little above these, so that the watcher can see a limit passed, and name it."""

    memory_mb: int = _USUAL.memory_mb
    processes: int = _USUAL.processes
    """Threads count too."""
    disk_mb: int = _USUAL.disk_mb
    output_mb: int = _USUAL.output_mb
    """In one game."""

    @classmethod
    def of(cls, limits: ProgramLimits) -> Self:
        return cls(limits.memory_mb, limits.processes, limits.disk_mb, limits.output_mb)

    @property
    def too_much_memory(self) -> str:
        return f"used more than {self.memory_mb:,} MB of memory"

    @property
    def too_many_processes(self) -> str:
        return f"ran more than {self.processes:,} processes and threads"

    @property
    def too_much_disk(self) -> str:
        return f"used more than {self.disk_mb:,} MB of disk"

    @property
    def too_much_output(self) -> str:
        return f"printed more than {self.output_mb:,} MB of output"

    @property
    def disk_cap_bytes(self) -> int:
        return (self.disk_mb + self.disk_mb // 4 + 1) * MB

    def resource_limits(self) -> list[tuple[int, int]]:
        """None is on memory: a refused allocation would end as some crash, and the program must be told the cause."""
        return [
            (resource.RLIMIT_NPROC, self.processes + _SPARE_PROCESSES),
            (resource.RLIMIT_NOFILE, OPEN_FILES),
            (resource.RLIMIT_FSIZE, self.disk_cap_bytes),
            (resource.RLIMIT_SIGPENDING, _PENDING_SIGNALS),
            (resource.RLIMIT_CORE, 1),  # Unlike 0, this also stops a dump that is piped to a crash reporter.
            (resource.RLIMIT_RTPRIO, 0),
            (resource.RLIMIT_NICE, 0),
        ]
