"""An arena's ladder: the ratings of its versions, and the choice of their games. Importing it imports numpy."""

from gamehall_competitions.ladder.ladder import Difference, Ladder, Rating
from gamehall_competitions.ladder.pairs import Score

__all__ = ["Difference", "Ladder", "Rating", "Score"]
