"""Runs the `recorder` or the `reader`, until its matchmaker goes."""

import gc
import sys
from contextlib import suppress
from importlib import import_module

from gamehall_bus.startup import GC_THRESHOLDS

gc.set_threshold(*GC_THRESHOLDS)
with suppress(EOFError, BrokenPipeError):
    import_module(f"{__package__}.{sys.argv[1]}").main()
