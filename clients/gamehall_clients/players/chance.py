"""The one source of the built-in players' choices, so that a practice game can seed them."""

from random import Random
from typing import Final

rng: Final = Random()
