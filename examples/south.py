"""A bot for Battle. Once a second, it points each of its idle cells south."""


def choose(turn):
    view, clicks = turn.view, []
    for index, _sight, _level, _parts, _rate, owner, vectors, *_ in view["cells"]:
        if owner == view["slots"][turn.seat] and not vectors and view["tick"] % 10 == 0:
            row, column = divmod(index, view["width"])
            clicks.append(["mouse", 24 * column + 16, 28 * row + 14 * (column % 2) + 23])
    return clicks
