"""A shell script that is hard to stop."""

STUBBORN = "trap '' TERM; (setsid sh -c 'sleep 300 & echo $! > {name}.new; mv {name}.new {name}.pid; wait' &); "
"""Leaves a great-grandchild that ignores SIGTERM, in a session of its own."""
