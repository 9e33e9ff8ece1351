"""Blue, the hall's own chess player."""

from gamehall_clients.blue.personalities import PERSONALITIES
from gamehall_clients.blue.player import Blue
from gamehall_clients.blue.timing import think_time_s

__all__ = ["PERSONALITIES", "Blue", "think_time_s"]
