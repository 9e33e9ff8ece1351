"""The formats for games of three to six seats, in which a pairing is a full table."""
