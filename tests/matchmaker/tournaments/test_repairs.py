"""The organiser's interventions, in the simulated hall."""

from contextlib import suppress
from random import Random

import pytest

from gamehall_clients.organiser import grade_sheet
from gamehall_competitions.standings import standings
from gamehall_proto.errors import HallError
from gamehall_proto.tournament import Report
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import create, restart_matchmaker, show, start, table
from tests.system.simulation.world import World


class Day:
    """A hall with tournament 1, and entrants who do as they are told."""

    def __init__(self, names, seed=0, absent=(), **spec):
        self.world = World.hall(seed)
        self.players = {}
        for name in names:
            if name not in absent:
                self.arrive(name)
        start(self.world, *names, **spec)

    def arrive(self, name):
        self.players[name] = JsonClient.login(self.world, name)

    def do(self, action, **arguments):
        answer = self.world.organise(f"tournament.{action}", tournament=1, **arguments)
        self.world.run(0.3)
        return answer

    def refusal(self, action, **arguments):
        before = show(self.world)
        with pytest.raises(HallError) as refused:
            self.do(action, **arguments)
        assert show(self.world) == before
        return str(refused.value)

    def lose(self, *names):
        for name in names:
            self.players[name].do("resign")
            self.world.run(0.3)

    def live(self):
        """Each live game's number, by its players' names in order."""
        games = self.world.matchmaker.node.directory.games.values()
        return {"".join(sorted(occupant.name for occupant in game.occupants)): game.game for game in games}

    def play_out(self, most_games=500):
        """The name that sorts first wins."""
        directory = self.world.matchmaker.node.directory
        for _ in range(most_games):
            if show(self.world)["head"]["status"] == "finished":
                break
            for game in list(directory.games.values()):
                self.players[max(occupant.name for occupant in game.occupants)].send('{"do":"resign"}')
            self.world.run(0.5)
        return table(self.world)

    def changes(self):
        return [tuple(change.values()) for change in show(self.world)["interventions"][-1]["changes"]]

    def rulings(self):
        return {game: (each.counts, list(each.winners)) for game, each in self.world.database.rulings.items()}


def test_the_report_follows_every_change_and_is_the_same_after_a_restart():
    day = Day("abcd")

    def check():
        report, stored = (
            Report.model_validate(show(day.world)),
            day.world.matchmaker.node.tournament_manager.store.get(1),
        )
        assert (report.head.status, report.head.entrants) == (stored.head.status, stored.head.entrants)
        assert (report.matches, report.interventions) == (list(stored.matches.values()), stored.interventions)
        assert report.standings == standings(stored)
        return report

    for change in (
        lambda: day.lose("a"),
        lambda: day.do("result", names=["a", "d"], points=[0.5, 0.5]),
        lambda: day.do("withdraw", name="b"),
        day.play_out,
        lambda: day.do("replay", names=["a", "c"]),
    ):
        before = check()
        change()
        assert check() != before
    before = check()
    restart_matchmaker(day.world)
    assert check() == before


def test_the_check_in_tells_who_is_here_who_was_and_who_never_came_even_after_a_restart():
    day = Day("abc", absent="c")
    day.do("pause")
    day.players["b"].connection.disconnect()
    day.world.run(1)
    restart_matchmaker(day.world)
    assert day.do("check_in") == {"present": ["a"], "seen_earlier": ["b"], "never_seen": ["c"]}


def test_in_a_pause_a_live_game_finishes_none_starts_and_nobody_forfeits():
    day = Day("ab", games_per_pairing=2, absent_wait_s=5)
    day.do("pause")
    day.lose("b")
    day.players["b"].connection.disconnect()
    day.world.run(10)
    assert not day.live()
    day.do("resume")
    day.world.run(3)
    day.arrive("b")
    day.world.run(0.5)
    day.lose("a")
    assert table(day.world) == [(1, "a", 1), (1, "b", 1)]


def test_a_broken_protocol_between_games_is_no_cheating_in_a_pause():
    day = Day("ab", rules="strict", games_per_pairing=2)
    day.do("pause")
    day.lose("b")
    day.world.matchmaker.node.tournament_manager.player_failed("b", "tictactoe", "it hung up")
    day.do("resume")
    day.lose("b")
    assert table(day.world) == [(1, "a", 2), (2, "b", 0)]


def test_a_withdrawn_entrant_keeps_its_points_forfeits_the_rest_at_once_and_is_free():
    day = Day("abcd")
    day.do("withdraw", name="A")
    day.lose("d")
    assert day.players["a"].events("tournament")[0]["status"] == "withdrawn"
    assert day.play_out() == [(1, "b", 3), (2, "c", 2), (3, "a", 1), (4, "d", 0)]


def test_a_swiss_pairs_a_latecomer_from_the_next_round_and_a_withdrawn_entrant_no_more():
    day = Day("abcdef", format="swiss")
    day.do("withdraw", name="b")
    day.arrive("g")
    day.do("admit", name="g")
    day.play_out()
    slots = [slot for match in show(day.world)["matches"] for slot in match["slots"]]
    assert (slots.count(1), slots.count(6), slots.count(None)) == (1, 2, 0)


def test_an_entrant_withdrawn_before_the_start_leaves_no_hole_and_is_not_entered_again():
    world = World.hall()
    create(world, size=2)
    JsonClient.login(world, "ann", auto="tictactoe")
    world.organise("tournament.withdraw", tournament=1, name="ann")
    for name in ("bob", "cat"):
        JsonClient.login(world, name, auto="tictactoe")
    world.run(0.5)
    assert [(each["name"], each["slot"]) for each in show(world)["head"]["entrants"]] == [("bob", 0), ("cat", 1)]


def test_a_latecomer_to_a_league_takes_the_byes_and_catches_up():
    day = Day("abc")
    day.lose("c")
    day.arrive("d")
    day.do("admit", name="d")
    assert day.play_out() == [(1, "a", 3), (2, "b", 2), (3, "c", 1), (4, "d", 0)]


def test_a_latecomer_to_a_cup_takes_a_bye_of_the_first_round():
    day = Day("bcd", format="cup")
    day.arrive("a")
    day.do("admit", name="a")
    assert [row[:2] for row in day.play_out()] == [(1, "a"), (2, "c"), (3, "b"), (3, "d")]


@pytest.mark.parametrize(
    ("spec", "action", "arguments", "cause"),
    [
        ({}, "admit", {"name": "e"}, "a league of 4 has none"),
        ({"rules": "strict"}, "admit", {"name": "e"}, "fixed at the start"),
        ({"format": "swiss", "rounds": 1}, "admit", {"name": "e"}, "last round is already paired"),
        ({}, "admit", {"name": "A"}, "already entered"),
        ({}, "withdraw", {"name": "e"}, "not in tournament 1"),
        ({}, "resume", {}, "is running"),
        ({}, "replay", {"names": ["a", "b"]}, "not been paired so far"),
        ({}, "replay", {"names": ["a", "d"], "leg": 2}, "no leg 2"),
        ({"games_per_pairing": 2}, "replay", {"names": ["a", "d"], "leg": 2}, "yet to be played"),
        ({"games_per_pairing": 2}, "result", {"names": ["a", "d"], "points": [1, 0]}, "which leg"),
        ({"rules": "strict"}, "result", {"names": ["a", "d"], "points": [0.5, 0.5]}, "have no draws"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(spec, action, arguments, cause):
    assert cause in Day("abcd", **spec).refusal(action, **arguments)


def test_a_live_game_that_is_replayed_counts_for_nothing_however_long_it_lasts():
    day = Day("ab", busy_wait_s=1, absent_wait_s=1)
    first = day.live()["ab"]
    day.do("replay", names=["b", "a"])
    restart_matchmaker(day.world)
    day.lose("a", "b")
    assert table(day.world) == [(1, "a", 1), (2, "b", 0)]
    assert day.rulings() == {first: (False, [])}


def test_a_replay_reopens_a_finished_tournament_paused_and_a_repeat_of_it_changes_nothing():
    day = Day("ab")
    day.lose("a")
    request = {"names": ["a", "b"], "note": "a power cut", "nonce": "once"}
    first = day.do("replay", **request)
    assert first["status"] == "paused" and not day.live()
    restart_matchmaker(day.world)
    day.do("resume")
    day.lose("b")
    assert day.do("replay", **request)["intervention"] == first["intervention"]
    assert table(day.world) == [(1, "a", 1), (2, "b", 0)]
    assert [each["action"] for each in show(day.world)["interventions"]] == ["replay", "resume"]


def test_a_result_is_set_in_the_order_of_the_names_and_overrules_the_game():
    day = Day("ab")
    game = day.live()["ab"]
    day.lose("a")
    day.do("result", names=["a", "b"], points=[1, 0])
    assert day.changes() == [("round 1, board 1", f"b 1-0 a (game {game})", f"b 0-1 a (game {game})")]
    assert (table(day.world), day.rulings()) == ([(1, "a", 1), (2, "b", 0)], {game: (True, [1])})


def test_a_cup_s_later_ties_stand_only_while_the_same_entrants_reach_them():
    day = Day("abcdefgh", format="cup")
    day.play_out()
    day.do("replay", names=["a", "h"])
    day.do("resume")
    assert day.play_out()[0][1] == "a" and len(day.rulings()) == 1
    day.do("result", names=["h", "a"], points=[1, 0])
    day.do("resume")
    assert list(day.live()) == ["dh"]
    day.lose("h")
    assert list(day.live()) == ["bd"] and show(day.world)["interventions"][-1]["action"] == "unwind"
    ranks = {name: rank for rank, name, _ in day.play_out()}
    assert ranks == {"b": 1, "d": 2, "c": 3, "h": 3, "a": 5, "e": 5, "f": 5, "g": 5}


def test_a_replay_clears_a_cheater_and_gives_it_back_the_games_of_its_stand_in():
    day = Day("ab", rules="strict", games_per_pairing=2, absent_wait_s=0, options={"move_timeout_s": 2})
    day.world.run(3)
    assert [(row["name"], row["rank"]) for row in show(day.world)["standings"] if row["cheated"]] == [("b", 2)]
    day.do("replay", names=["a", "b"], leg=1)
    assert day.changes()[0][::2] == ("b", "cleared")
    day.do("resume")
    day.lose("a", "a")
    assert table(day.world) == [(1, "b", 2), (2, "a", 0)]


@pytest.mark.parametrize(
    ("seed", "format_", "rules", "size"),
    [
        (1, "swiss", "usual", 60),
        (2, "cup", "usual", 60),
        (3, "cup", "usual", 7),
        (4, "league", "usual", 5),
        (5, "cup", "strict", 8),
        (6, "league", "strict", 4),
    ],
)
def test_after_any_interventions_exactly_the_games_in_the_tournament_count_on_record(seed, format_, rules, size):
    names, dice = [f"p{number:02}" for number in range(size)], Random(seed)
    spec = {"format": format_, "rules": rules, "games_per_pairing": 1 + seed % 2, "absent_wait_s": 1}
    day = Day(names, seed, absent=names[-1:], **spec)
    day.arrive("late")
    for turn in range(24):
        report = Report.model_validate(show(day.world))
        match = dice.choice([match for match in report.matches if match.bouts])
        pair = {"names": [report.head.holder_of(slot).name for slot in match.slots], "round": match.round}
        action, arguments = dice.choice(
            [
                ("replay", pair),
                ("result", {**pair, "leg": 1, "points": dice.choice([[1, 0], [0, 1], [0.5, 0.5], [0, 0]])}),
                (dice.choice(["withdraw", "admit"]), {"name": dice.choice(["late", *pair["names"]])}),
                (dice.choice(["pause", "resume", "resume"]), {}),
            ]
        )
        try:
            day.do(action, **arguments)
        except HallError as error:
            assert error.code in ("conflict", "not_found", "bad_request")
        for game in list(day.world.matchmaker.node.directory.games.values()):
            if dice.random() < 0.8:
                day.players[dice.choice(game.occupants).name].send('{"do":"resign"}')
            elif dice.random() < 0.5:
                day.world.matchmaker.node.tournament_manager.player_failed(
                    dice.choice(game.occupants).name, game.kind, "it hung up"
                )
        day.world.run(0.3)
        if turn == 12:
            restart_matchmaker(day.world)
    with suppress(HallError):
        day.do("resume")
    ranks = [rank for rank, _, _ in day.play_out()]
    report = Report.model_validate(show(day.world))
    counted = [bout.game for match in report.matches for bout in match.bouts if bout.game]
    annulled = {game for game, (counts, _) in day.rulings().items() if not counts}
    assert all(match.is_decided for match in report.matches)
    assert sorted(set(counted) - annulled) == sorted(set(day.world.database.results) - annulled)
    assert not {game for each in report.interventions for game in each.set_aside}.intersection(counted)
    assert format_ != "cup" or ranks.count(1) == 1


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({"options": {"move_timeout_s": 10}}, (3, 3 * 90, None)),
        ({"options": {"move_timeout_s": 0}}, (3, None, None)),
        ({"game": "chess", "format": "cup", "options": {"clock_s": 60, "increment_s": 0}}, (6, 6 * 120, None)),
        ({"game": "chess", "options": {"clock_s": 60, "increment_s": 1}}, (3, 3 * 20_120, 3 * 320)),
        ({"game": "battle", "games_per_pairing": 2, "options": {"time_limit_s": 100}}, (6, 600, None)),
    ],
)
def test_creating_a_tournament_bounds_its_duration(spec, expected):
    estimate = World.hall().organise("tournament.create", spec={"game": "tictactoe", "size": 4, **spec})["estimate"]
    assert (estimate["games_in_a_row"], estimate["play_s"], estimate["short_play_s"]) == expected
    assert estimate["waits_s"] == 600 * expected[0]


def test_a_swiss_ends_early_and_says_so_when_those_who_are_left_have_all_met():
    day = Day("abcdefgh", format="swiss", rounds=4)
    for name in "cdfgh":
        day.do("withdraw", name=name)
    day.play_out()
    report = Report.model_validate(show(day.world))
    pairs = [frozenset(match.slots) for match in report.matches]
    assert len(pairs) == len(set(pairs))
    assert (report.head.status, report.head.rounds, report.interventions[-1].action) == ("finished", 3, "shorten")
    assert day.changes() == [("rounds", "4", "3")]


@pytest.mark.parametrize(("comes", "points"), [(True, [0, 1]), (False, [0, 0])])
def test_one_who_was_never_seen_must_come_to_win_against_a_withdrawn_opponent(comes, points):
    day = Day("ab", absent="b", format="cup", absent_wait_s=5)
    day.do("withdraw", name="a")
    day.world.run(2)
    if comes:
        day.arrive("b")
    day.world.run(5)
    assert [bout["points"] for bout in show(day.world)["matches"][0]["bouts"]] == [points]


@pytest.mark.parametrize(("format_", "more"), [("cup", {}), ("gauntlet", {}), ("swiss", {"rounds": 1})])
def test_a_login_that_ended_before_the_start_wins_nothing(format_, more):
    """The cup's top seed has a bye and then a withdrawn opponent, and the Swiss's last seed has a bye."""
    world = World.hall(0)
    players = {name: JsonClient.login(world, name) for name in "abc"}
    create(world, *("abc" if more else "cab"), format=format_, absent_wait_s=5, **more)
    world.run(1)
    players["c"].connection.disconnect()
    world.run(1)
    world.organise("tournament.start", tournament=1)
    world.run(1)
    world.organise("tournament.withdraw", tournament=1, name="a")
    players["b"].send('{"do":"resign"}')
    world.run(30)
    report = show(world)
    [row] = [row for row in report["standings"] if row["name"] == "c"]
    assert (report["head"]["status"], row["no_show"], row["points"]) == ("finished", True, 0)
    assert row["rank"] > 1


def test_a_gauntlet_is_played_through_a_restart():
    day = Day("bacd", format="gauntlet", games_per_pairing=2)
    restart_matchmaker(day.world)
    assert day.play_out() == [(1, "a", 2), (2, "b", 4), (3, "c", 0), (3, "d", 0)]


def test_a_gauntlets_grade_sheet_has_the_figure_that_ranks_it():
    day = Day("bac", format="gauntlet")
    day.play_out()
    headings, *rows = grade_sheet.standings(Report.model_validate(show(day.world)), {})
    assert [(row[1], row[headings.index("points_per_game")]) for row in rows] == [("a", 1), ("b", 0.5), ("c", 0)]
