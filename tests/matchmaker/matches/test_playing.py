"""How a match's pairs are played and counted."""

import io

import pytest
from rich.console import Console

from gamehall_clients.organiser.overview import overview
from gamehall_competitions.match.counting import is_all_the_same
from gamehall_games.catalog import load_game
from gamehall_matchmaker.games import directory
from gamehall_matchmaker.matches import scheduler
from gamehall_matchmaker.tournaments import store
from gamehall_proto.journal_pb2 import SeatClock, Unrated
from gamehall_proto.names import random_player
from tests.support.arenas import SimulatedArena, arena_hall, register, run_until
from tests.support.fake_runner import PROGRAMS, FakeRunner, seat_house
from tests.support.matches import SimulatedMatch
from tests.system.simulation.world import World

HOUSE = f"house {random_player('tictactoe')}"


def test_a_pair_shares_its_opening_and_seed_with_the_seats_swapped():
    match = SimulatedMatch(feeding={"opening": lambda number: {"move_timeout_s": 100 + number}})
    [meeting] = match.finish().tally.meetings
    assert meeting.games == meeting.wins + meeting.draws + meeting.losses == 8
    for number, (first, second) in enumerate(pairs := match.openings()):
        assert [seat.name for seat in (*first.seats, *second.seats)] == ["new", "old", "old", "new"]
        assert (first.options, first.seed) == (second.options, second.seed)
        assert f'"move_timeout_s":{100 + number}' in first.options
        assert (first.round, first.unrated, first.rated, first.deal) == (number + 1, Unrated.MATCH, False, 0)
    assert len({first.seed for first, _ in pairs}) == 4
    assert len(match.world.database.runs) == 16


@pytest.mark.parametrize(("is_local", "has_visitors", "deal"), [(False, False, 1), (True, False, 0), (True, True, 1)])
def test_games_with_secrets_share_a_deal_unless_the_match_is_private(monkeypatch, is_local, has_visitors, deal):
    monkeypatch.setattr(load_game("tictactoe"), "hides_nothing", False)
    world = World.hall(web={"watch_only": has_visitors})
    (match := SimulatedMatch(world, games=2, terms={"is_local": is_local})).finish()
    assert [each.deal for each in match.openings()[0]] == [deal] * 2


def test_the_same_seed_gives_the_same_seeds_in_another_hall():
    def seeds(hall, seed):
        (match := SimulatedMatch(World.hall(hall), games=4, seed=seed)).finish()
        return [first.seed for first, _ in match.openings()]

    assert seeds(1, seed=7) == seeds(2, seed=7) != seeds(1, seed=8)


@pytest.mark.parametrize(
    ("format_", "meetings"), [("league", [(0, 1), (0, 2), (1, 2)]), ("gauntlet", [(0, 1), (0, 2)])]
)
def test_the_format_says_who_meets_whom(format_, meetings):
    match = SimulatedMatch(programs={"a": "random", "b": "crasher", "c": "first"}, games=4, format=format_)
    assert [(each.players, each.games) for each in match.finish().tally.meetings] == [(two, 4) for two in meetings]
    assert [pair.slots for pair in match.pairs()] == meetings * 2
    report = match.report()
    assert len(report.figures) == len(meetings) and report.ranking[-1].player == 1
    assert (report.standings[-1].name, report.standings[-1].points) == ("b", 0)
    assert sum(row.points for row in report.standings) == 4 * len(meetings)


def test_a_test_ends_the_match_at_its_verdict_and_calls_off_the_rest():
    programs, sprt = {"new": "random", "old": "crasher"}, {"elo0": 0, "elo1": 200}
    match = SimulatedMatch(programs=programs, games=1_000_000, terms={"sprt": sprt})
    [meeting] = match.finish().tally.meetings
    assert meeting.forfeits == ({}, {"crash": meeting.games})
    assert match.report().figures[0].verdict == "stronger"
    assert len(match.pairs()) == meeting.pairs < 50
    match.world.run(1)
    assert not match.runner.tasks and not match.world.matchmaker.node.directory.games
    assert match.organise("match.feed", games=2_000_000)["status"] == "finished"


def test_pairs_that_are_all_the_same_are_noticed():
    assert is_all_the_same(SimulatedMatch(programs={"a": "first", "b": "last"}).finish().tally.meetings[0])
    assert not is_all_the_same(SimulatedMatch().finish().tally.meetings[0])


def test_each_seat_has_its_own_players_clock():
    limits = [
        {"time_control": {"moves": 40, "base_s": 0.5, "increment_s": 0.01}},
        {"movetime_s": 0.25},
        {"depth": 3},
        {},
    ]
    programs = {"a": "sleeper", "b": "random", "c": "first", "d": "last"}
    match = SimulatedMatch(programs=programs, games=2, limits=limits, format="gauntlet")
    assert match.finish().tally.meetings[0].forfeits == ({"timeout": 2}, {})
    own = SeatClock(base_ms=500, increment_ms=10, moves=40)
    for (first, second), move_ms in zip(match.openings(), (1250, 600_000, 300_000), strict=True):
        assert list(first.match.clocks) == list(reversed(second.match.clocks)) == [own, SeatClock(move_ms=move_ms)]


def test_concurrency_bounds_the_games_at_once_and_the_next_job_is_at_hand():
    match = SimulatedMatch(slots=0, games=6, feeding={"concurrency": 1})
    runner, live, seen = match.add_runner(slots=8, think_s=0.1), match.world.matchmaker.node.directory.games, set()
    while match.feeder.told[-1:] == [] or match.feeder.told[-1].tally.pairs < 1:
        match.world.run(0.01)
        seen.add((len(live), len(runner.tasks) > 1))
    assert (1, True) in seen and max(seen) == (1, True) and (1, False) not in seen


def test_a_slow_pair_holds_up_the_count_and_in_the_end_the_match(monkeypatch):
    monkeypatch.setattr(scheduler, "MIN_WINDOW", 1)
    match = SimulatedMatch(World.hall(runners={"silence_s": 600}), slots=0, games=400)
    slow = match.add_runner(slots=1, programs={"random": PROGRAMS["sleeper"]})
    match.until(lambda progress: progress.playing)
    quick, window = match.add_runner(), 1 + 2 * scheduler.WINDOW_PER_GAME
    run_until(match.world, lambda: len(quick.reports) == 2 * (window - 1))
    match.world.run(2)
    assert len(quick.jobs) == 2 * (window - 1) and not match.pairs()
    slow.cut_off()
    slow.stop()
    slow.reconnect()
    match.until(lambda progress: progress.tally.pairs >= window)
    assert [pair.round for pair in match.pairs()][:window] == list(range(1, window + 1))


@pytest.mark.parametrize("first", ["random", HOUSE])
def test_house_players_play_under_the_rosters_names(first):
    match = SimulatedMatch(arena_hall(), programs={"one": first, "two": HOUSE}, games=4)
    assert match.finish().tally.pairs == 2
    assert [seat.name for seat in match.openings()[0][0].seats] == ["one", "two"]


def test_a_match_waits_for_its_house_player():
    match = SimulatedMatch(programs={"one": "random", "two": HOUSE}, games=2)
    match.until(lambda progress: "waits for the house player" in progress.waiting_for)
    seat_house(match.world)
    assert not match.finish().waiting_for


def test_a_local_match_and_its_runner_keep_to_each_other():
    world = arena_hall()
    arena = SimulatedArena(world, slots=0)
    arena.submit("ann", "random")
    local, remote = SimulatedMatch(world, slots=0, terms={"is_local": True}), SimulatedMatch(world, slots=0)
    own = local.add_runner()
    local.finish()
    assert {(job.match, job.arena) for job in own.jobs} == {(local.id, 0)}
    waiting, general = SimulatedMatch(world, slots=0, terms={"is_local": True}), FakeRunner(world)
    remote.finish()
    assert {(job.match, job.arena) for job in general.jobs} == {(remote.id, 0), (0, arena.id)}
    assert "No runner" in waiting.until(lambda progress: progress.waiting_for).waiting_for


def test_matches_and_arenas_take_turns_at_a_runner():
    arena = SimulatedArena(games=1000)
    for name in ("ann", "bob"):
        arena.hand_in(name, "random")
    matches = [SimulatedMatch(arena.world, slots=0, games=1000) for _ in range(2)]
    matches[1].until(lambda progress: progress.tally.pairs >= 4)
    assert {job.match for job in arena.runner.jobs[-8:]} == {0, *(match.id for match in matches)}


@pytest.mark.needs_source
def test_the_hall_keeps_only_the_latest_of_a_matchs_pairs_and_endings(monkeypatch):
    monkeypatch.setattr(directory, "MAX_RECENT_OF_MATCHES", 4)
    monkeypatch.setattr(store, "LATEST_PAIRS", 2)
    (match := SimulatedMatch()).finish()
    matchmaker = match.world.matchmaker.node
    assert len(matchmaker.directory.recent) == 4
    assert list(matchmaker.tournament_manager.store.get(match.id).matches) == [(3, 1), (4, 1)]
    assert [pair.round for pair in match.report().matches] == [3, 4]


def test_the_terminal_shows_a_match_with_its_figures_and_at_the_end_its_verdict():
    def shown():
        Console(file=(text := io.StringIO()), width=100).print(overview(match.report(), 100))
        return text.getvalue()

    match = SimulatedMatch(programs={"new": "random", "old": "crasher"})
    assert "a match of tictactoe, running\n0 of at most 8 games counted" in shown() and "Undecided" not in shown()
    match.finish()
    assert "8 of at most 8 games counted" in shown() and "Elo" in shown() and "crash" in shown()


def test_the_names_of_a_match_belong_to_no_account():
    register(world := World.hall(), "new")
    match = SimulatedMatch(world, games=4)
    assert world.organise("players.remove", name="new")["withdrawn_from"] == []
    assert match.finish().tally.pairs == 2
