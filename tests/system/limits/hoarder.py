"""A plug-in that keeps as many bytes as a player asks for. It never touches them, so they cost no real memory."""

from gamehall_games import Game


class Hoarder(Game):
    min_seats = max_seats = 1
    hoard = b""

    def apply(self, seat, action):
        self.hoard = bytes(action)

    def view(self, seat):
        return len(self.hoard)
