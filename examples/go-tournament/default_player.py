"""Plays a random legal move that fills none of its own eyes, and passes when there is none."""

import random

EMPTY = " "


def move(stone, boards):
    """`stone` is "B" or "W". `boards` are the last one to three positions, newest first, each a list of rows."""
    board = boards[0]
    points = [(x, y) for y, row in enumerate(board) for x, here in enumerate(row) if here == EMPTY]
    random.shuffle(points)
    for x, y in points:
        is_own_eye = all(board[j][i] == stone for i, j in neighbours(board, x, y))
        if not is_own_eye and (after := place(board, stone, x, y)) and after not in boards[1:2]:
            return f"{x + 1}-{y + 1}"
    return "pass"


def place(board, stone, x, y):
    """The board after the move, or None if it is suicide."""
    after = [list(row) for row in board]
    after[y][x] = stone
    for i, j in neighbours(after, x, y):
        if after[j][i] not in (stone, EMPTY):
            for column, row in smothered(after, i, j):
                after[row][column] = EMPTY
    return None if smothered(after, x, y) else after


def smothered(board, x, y):
    """The stones of the chain at a point, if it has no liberty."""
    chain = [(x, y)]
    for point in chain:
        for i, j in neighbours(board, *point):
            if board[j][i] == EMPTY:
                return []
            if board[j][i] == board[y][x] and (i, j) not in chain:
                chain.append((i, j))
    return chain


def neighbours(board, x, y):
    around = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
    return [(i, j) for i, j in around if 0 <= i < len(board) and 0 <= j < len(board)]
