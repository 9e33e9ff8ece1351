"""Runs the `recorder` or the `reader`, until its matchmaker goes."""

import gc
import sys
from contextlib import suppress
from importlib import import_module

gc.disable()  # A tenth of an import's time would go into looking for garbage.
role = import_module(f"{__package__}.{sys.argv[1]}")
gc.freeze()
gc.enable()
with suppress(EOFError, BrokenPipeError):
    role.main()
