"""Watches a simulated hall from inside, and checks its promises."""

from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

from gamehall_games.real_time_play import start_play
from gamehall_gateway.games.journal import Journal
from gamehall_matchmaker.games.directory import Directory
from gamehall_proto.journal import TICK
from gamehall_proto.journal_pb2 import Ending, Opening


class Audit:
    def __init__(self, world):
        self.world = world
        self.results = {}
        """The one ending of each game, as first told to a player or settled by a matchmaker."""
        self.voided = set()
        """Games that a player was told are void."""
        self.of_jobs = set()
        """Games of arenas and matches that a player was told the end of. One is void whenever its runner is lost."""
        self.told = {}
        """The ending of each game that a player was told."""
        self.copies_lost = Counter()
        """How many processes have crashed with each game's result in memory."""
        self.boards = {}
        """What players of real-time games made of their updates, by game, seat and tick."""

    @contextmanager
    def watching(self):
        announce, settle = Journal.announce, Directory._settle

        def on_announce(journal, ending):
            if journal.started and journal.seats:
                self._told(journal, ending)
            announce(journal, ending)

        def on_settle(directory, live_game, ending):
            if not Ending.FromString(ending).void:
                self._record(live_game.game, Ending.FromString(ending))
            settle(directory, live_game, ending)

        self.world.on_crash = self._crashed
        with patch.object(Journal, "announce", on_announce), patch.object(Directory, "_settle", on_settle):
            yield self

    def may_fail(self, gateway):
        """Whether a gateway may turn blameless players away."""
        return gateway.is_stopping or gateway.node.leaving or gateway.name in self.world.saved_state.evicted

    def check_journals(self):
        """Two gateways that both belong to the hall never hold different histories of one game."""
        longest = {}
        for gateway in self.world.with_role("gateway"):
            if gateway.node.name not in self.world.saved_state.evicted:
                for game, journal in gateway.node.journals.by_game.items():
                    shorter, longer = sorted([list(journal.entries), longest.get(game, [])], key=len)
                    assert longer[: len(shorter)] == shorter, f"the journals of game {game} differ"
                    longest[game] = longer

    def check_directory(self):
        """In a quiet hall, the directory is what the referees hold."""
        held = {(game, each.name) for each in self.world.with_role("referee") for game in each.node.games}
        listed = {(game, each.referee) for game, each in self.world.matchmaker.node.directory.games.items()}
        assert held == listed

    def check_record(self):
        """Whatever a player was told is on record, unless more than one crash took a copy of it."""
        stored = {game: Ending.FromString(result.ending) for game, result in self.world.database.results.items()}
        for game, ending in self.told.items():
            if game in stored or self.copies_lost[game] < 2:
                assert stored.get(game) == ending, f"the record lacks what the players of game {game} were told"
        assert not self.voided & stored.keys(), "a game is on record, though a player was told that it is void"

    def check_nothing_is_left(self):
        matchmaker = self.world.matchmaker.node
        directory = matchmaker.directory
        assert not (
            directory.games
            or matchmaker.unstored_games.games
            or directory.stranded
            or directory.referee_placement.load
            or matchmaker.offers.open
        )
        assert matchmaker.runners.is_idle() and not (matchmaker.runners.connected or directory.of_jobs)
        offers = matchmaker.offers
        assert not (offers.queues or offers.available or offers.held or matchmaker.players.present)
        for referee in self.world.with_role("referee"):
            node = referee.node
            assert not (node.games or node.by_epoch or node.unstored.by_game), f"{referee} still has games"
            assert not node.catch_up_scheduler.behind, f"{referee} still has spectators"
        for gateway in (process.node for process in self.world.with_role("gateway")):
            journals = gateway.journals
            assert not (journals.by_game or journals.by_epoch or gateway.unstored.by_game), (
                f"{gateway.name} still has journals"
            )
            assert not (gateway.sessions or gateway.timers.deadlines or gateway.offers.open)
            assert not (gateway.resumes.open or gateway.queries.open or gateway.spectators.by_game or journals.away)

    def _crashed(self, process):
        node = process.node
        held = set(node.write_queue.results if process.role == "matchmaker" else node.unstored.by_game)
        if process.role == "gateway":
            held |= {game for game, journal in node.journals.by_game.items() if journal.ending}
        self.copies_lost.update(held)

    def _told(self, journal, ending):
        if (opening := journal.opening()).arena or opening.HasField("match"):
            self.of_jobs.add(journal.game)
        if ending.void:
            assert journal.game not in self.results, f"game {journal.game} has a result and is void"
            self.voided.add(journal.game)
            return
        self._record(journal.game, ending)
        self.told[journal.game] = ending
        opening, *entries = journal.entries
        play, odd = start_play(Opening.FromString(opening)), []
        for entry in entries:
            assert play.game.outcome is None and play.apply(entry) is not None, "a journal has a stray entry"
            for seat in journal.seats if entry[0] == TICK else ():
                board = self.boards.pop((journal.game, seat, play.game.ticks), None)
                if board and board != play.game.view(seat)["cells"]:
                    odd.append((seat, play.game.ticks, board))
        # A forfeit ends a game between ticks, and a player who resumes just then is shown the end.
        for seat, tick, board in odd:
            is_the_end = (tick, board) == (play.game.ticks, play.game.view(seat)["cells"])
            assert is_the_end, "a player's board was not the referee's view"
        assert Ending.FromString(play.ending()) == ending, "a journal does not lead to its ending"

    def _record(self, game, ending):
        assert game not in self.voided, f"game {game} is void and has a result"
        assert self.results.setdefault(game, ending) == ending, f"game {game} has two results"
