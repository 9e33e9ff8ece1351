"""The flags that limit a program."""

from typing import Final

LIMIT_FLAGS: Final = {
    "memory_mb": ("--memory", "MB", "The memory that a program may use, with all its processes."),
    "processes": ("--processes", "N", "The processes and threads that a program may have at once."),
    "disk_mb": ("--disk", "MB", "What a program may write to its scratch folder."),
    "output_mb": ("--output", "MB", "What a program may print in one game."),
}
"""By the limit's field: the flag, its unit and its help."""
