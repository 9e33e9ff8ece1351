"""Long work is a generator, so that it can be done a slice at a time without a clock."""

from collections.abc import Generator
from typing import Final, TypeAlias, TypeVar

SLICE_US: Final = 6000

_Result = TypeVar("_Result")
Steps: TypeAlias = Generator[float, None, _Result]
"""After each step it yields about how many microseconds that took, as reckoned from the size of its arrays."""


def run_slice(steps: Steps[None]) -> bool:
    """Whether the work is done."""
    spent_us = 0.0
    for step_us in steps:
        spent_us += step_us
        if spent_us >= SLICE_US:
            return False
    return True
