"""An organiser's files and views: the roster, the tokens, and a tournament's tables."""
