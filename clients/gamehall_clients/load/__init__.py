"""Puts a hall under load, with bots that check everything they are told.

`run_load` starts worker processes (`worker`), each with a share of the bots (`bot`), and adds up what they count
(`tally`). To load another protocol, subclass `Bot` and name it in `worker.BOTS`.
"""

from gamehall_clients.load.plan import Plan
from gamehall_clients.load.run import run_load
from gamehall_clients.load.summary import Summary

__all__ = ["Plan", "Summary", "run_load"]
