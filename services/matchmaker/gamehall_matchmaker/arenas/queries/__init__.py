"""The answers to what onlookers, entrants and the organiser ask about arenas."""
