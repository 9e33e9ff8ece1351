"""Finds where each game of a PGN file starts, though it may lack tags, moves or a result."""

import re
from collections.abc import Iterable, Iterator
from typing import Final

TAG: Final = r'\[\s*(\w+)\s*"(.*?)"\s*\]'
"""It ends at a quote and a bracket, because writers often leave quotes and backslashes unescaped."""
RESULTS: Final = ("*", "1-0", "0-1", "1/2-1/2", "½-½")

_TAG: Final = re.compile(TAG.encode() + rb"\s*")
_COMMENT: Final = re.compile(rb"\{[^}]*\}|;.*|(\{).*")
_FIRST_MOVE: Final = re.compile(rb"1\.(?!\s*\.)")
_RESULTS: Final = tuple(result.encode() for result in RESULTS)


def game_starts(lines: Iterable[bytes]) -> Iterator[int]:
    """A game starts after a result, at a tag that follows moves or comes a second time, or at move 1 again."""
    tags: set[bytes] = set()
    is_over, has_moves, is_in_comment, depth, end = True, False, False, 0, 0
    for line in lines:
        end += len(line)
        if is_in_comment and not line.startswith(b'[Event "'):  # A comment that is never closed must not hide games.
            _, brace, line = line.partition(b"}")
            if not brace:
                continue
        elif is_in_comment:
            is_over = True
        start, is_in_comment, code = end - len(line), False, line.strip()
        if not code or line.startswith(b"%"):
            continue
        while tag := _TAG.match(code):
            if is_over or has_moves or tag[1] in tags:
                yield end - len(line.lstrip()) + len(line.strip()) - len(code)
                tags, is_over, has_moves, depth = set(), False, False, 0
            tags.add(tag[1])
            code = code[tag.end() :]
        if not code:
            continue
        is_in_comment = any(_COMMENT.findall(code))
        if not (code := _COMMENT.sub(b" ", code).strip()):
            continue
        if is_over or (has_moves and not depth and _FIRST_MOVE.match(code)):
            yield start
            tags = set()
        depth += code.count(b"(") - code.count(b")")
        has_moves, is_over = True, not depth and code.endswith(_RESULTS)
