"""What a lobby client can ask for.

A command is a function `(session, request, /, **arguments)`. Its signature is its specification, and is checked on
every call. `by_name.py` lists them all.
"""
