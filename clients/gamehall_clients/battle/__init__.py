"""Players of Battle. Each is a function from a seat and its view to a list of inputs."""

from gamehall_clients.battle.clicker import click_randomly
from gamehall_clients.battle.planner import Planner

__all__ = ["Planner", "click_randomly"]
