"""What a client of the battle's line protocol makes of its updates."""


class Updates:
    """Folds the update stream, in pieces of any size, into a board."""

    def __init__(self):
        self.words = []
        """The first line of each message."""
        self.cells = {}
        self.size = self.tick = None
        self._lines = []
        self._partial = b""

    @property
    def news(self):
        """The messages, without those of every tick."""
        return [word for word in self.words if word != "update-board"]

    @property
    def board(self):
        return sorted(self.cells.values())

    def feed(self, data):
        *lines, self._partial = (self._partial + data).split(b"\n")
        self._lines += [line.decode("ascii") for line in lines]
        while self._lines and (length := self._take_message()):
            self.words.append(self._lines[0])
            del self._lines[:length]

    def home(self, slot):
        """The index of one of a player's cells, and the pixel at its centre."""
        index = next(cell[0] for cell in self.board if cell[5] == slot)
        row, column = divmod(index, self.size[0])
        return index, 24 * column + 16, 28 * row + 14 + 14 * (column % 2)

    def reserve(self, index):
        return self.cells[index][7]

    def _take_message(self):
        """How many lines it had, or 0 if some have yet to come."""
        word, *lines = self._lines
        if word not in ("new-board", "update-board"):
            return 1
        if not lines or len(lines) <= int(lines[0].split()[-1]):
            return 0
        *size, self.tick, count = map(int, lines[0].split())
        cells = [[*map(int, line.split())] for line in lines[1 : 1 + count]]
        if word == "new-board":
            self.size, self.cells = size, {}
        else:
            assert not [cell for cell in cells if self.cells.get(cell[0]) == cell], "a cell was sent unchanged"
        self.cells |= {cell[0]: cell for cell in cells}
        return 2 + count
