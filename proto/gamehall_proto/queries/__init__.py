"""What a gateway can ask the matchmaker: one type for each query, in a module for each subject.

The HTTP route, the lobby command and the matchmaker's handler all use that type.
"""
