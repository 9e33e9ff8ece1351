"""The statistics of a match. The matchmaker runs these on its loop, so they are quick, and do without numpy."""
