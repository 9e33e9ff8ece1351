"""Each property gets a few examples, always the same. With `FUZZ_EXAMPLES` it gets that many, from a fresh seed."""

import logging
import os

import pytest
from hypothesis import HealthCheck, Phase, settings

_EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 0))

settings.register_profile(
    "fuzz",
    max_examples=_EXAMPLES or 10,
    derandomize=not _EXAMPLES,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
    print_blob=True,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("fuzz")


class _Alarm(logging.Handler):
    def emit(self, record):
        if record.exc_info or record.levelno >= logging.ERROR:
            raise AssertionError(f"an error was logged: {record.getMessage()}")


@pytest.fixture(autouse=True)
def _no_error_is_logged():
    """A node catches and logs what it did not expect, which must still fail the example that caused it."""
    logging.root.addHandler(alarm := _Alarm())
    yield
    logging.root.removeHandler(alarm)
