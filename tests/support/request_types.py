"""Every type of request that a gateway can put to the matchmaker."""

import importlib
import pkgutil

from gamehall_proto import queries
from gamehall_proto.queries.base import MatchmakerRequest

_MODULES = [
    importlib.import_module(each.name) for each in pkgutil.iter_modules(queries.__path__, f"{queries.__name__}.")
]

REQUEST_TYPES = [
    each
    for module in _MODULES
    for each in vars(module).values()
    if isinstance(each, type)
    and issubclass(each, MatchmakerRequest)
    and each.__module__ == module.__name__
    and hasattr(each, "topic")
]
BY_TOPIC = {each.topic: each for each in REQUEST_TYPES}
