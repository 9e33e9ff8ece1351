"""An arena's final, which fake runners play in a hall on a fake clock."""

import json
from random import Random

import pytest

from gamehall_matchmaker.arenas.finals.field import finalists
from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Opening
from tests.proto.test_grade_sheet import grade, grades
from tests.support.arenas import SimulatedArena, token_of
from tests.support.fake_runner import PROGRAMS, FakeRunner, seat_house
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import restart_matchmaker, show
from tests.system.simulation.world import World

NAMES = ("ann", "bob", "cat")


class Season(SimulatedArena):
    """Each entrant's program is called by the entrant's name, so that a runner can make it do anything."""

    def __init__(self, names=NAMES, game="tictactoe", play=PROGRAMS["random"], close=True, **spec):
        self.world = world = World.hall()
        self.programs = dict.fromkeys(names, play)
        self.house = seat_house(world, game, count=6, program=play)
        world.run(0.2)
        super().__init__(world, names, slots=0, game=game, games=2, title="Spring", **spec)
        self.runner = self.start_runner(slots=4)
        for name in names:
            self.submit(name, name)
        self.until(lambda: all(row.version for row in self.report().ladder))
        if close:
            self.close()

    def start_runner(self, **more):
        return FakeRunner(self.world, programs=self.programs, build_s=0, **more)

    def close(self):
        self.organise("arena.close")
        self.settle()

    def final(self, top=None, early=False, **spec):
        return self.organise("arena.final", spec=spec, top=top, early=early)["id"]

    def repair(self, action, **arguments):
        return self.world.organise(f"tournament.{action}", tournament=1, **arguments)

    def until_a_game_is_live(self):
        give_up_at = self.world.now + 60
        while not self.world.matchmaker.node.directory.games:
            assert self.world.now < give_up_at
            self.world.run(0.001)

    def play_out(self):
        self.until(lambda: show(self.world)["head"]["status"] == "finished")
        self.world.run(0.5)
        return show(self.world)

    def bouts(self):
        return [bout for match in show(self.world)["matches"] for bout in match["bouts"]]

    def openings(self):
        results = self.world.database.results
        return [Opening.FromString(results[bout["game"]].entries[0]) for bout in self.bouts() if bout["game"]]


def assert_all_were_played(season, games):
    season.play_out()
    bouts = season.bouts()
    assert [(bool(bout["game"]), bout.get("forfeits")) for bout in bouts] == [(True, None)] * games
    assert sorted(row.game for row in season.games("final")) == sorted(bout["game"] for bout in bouts)


def test_the_runners_play_a_final_that_is_seeded_by_rank_on_the_arenas_terms():
    season = Season(options={"move_timeout_s": 7}, limits={"memory_mb": 99})
    before = season.report()
    season.final(games_per_pairing=2, options={"clock_s": 50})
    assert_all_were_played(season, 6)
    head, ranks = show(season.world)["head"], {row.name: row.rank for row in before.ladder}
    assert [ranks[each["name"]] for each in head["entrants"]] == sorted(ranks.values())
    assert (head["arena"], head["secret"], head["spec"]["title"]) == (1, "", "Spring: final")
    openings = season.openings()
    assert {(each.arena, each.tournament) for each in openings} == {(1, 1)}
    assert json.loads(openings[0].options).items() >= {"move_timeout_s": 7, "clock_s": 50}.items()
    assert season.runner.jobs[-1].limits.memory_mb == 99
    assert [each.seed for each in openings[::2]] == [each.seed for each in openings[1::2]]
    assert len({each.seed for each in openings}) == 3
    assert (season.report().finals, season.report().ladder) == ([1], before.ladder)
    places = {row["name"]: row["rank"] for row in show(season.world)["standings"]}
    finals = season.organise("arena.grades")["finals"]
    assert finals == [{"tournament": 1, "is_finished": True, "ranks": places}]


def test_a_final_is_refused_until_the_ladder_is_final_or_it_is_asked_for_early():
    season = Season(close=False)
    season.settle()
    with pytest.raises(HallError, match="still open"):
        season.final(early=True)
    season.organise("arena.pause")
    season.submit("bob", "bob 2")
    season.organise("arena.close")
    season.organise("arena.extend", name="ann", until="2199-01-01T00:00Z")
    with pytest.raises(HallError, match=r"extension is still open for ann.*--early"):
        season.final()
    season.organise("arena.extend", name="ann", until=None)
    with pytest.raises(HallError, match=r"a version of bob has yet to be built.*resume the arena"):
        season.final()
    for spec in ({"game": "go"}, {"roster": ["ann"]}, {"options": {"move_timeout_s": 0}}, {"options": 1}, {"seats": 3}):
        with pytest.raises(HallError):
            season.final(early=True, **spec)
    asked = {"arena": 1, "early": True, "nonce": "once"}
    assert [season.world.organise("arena.final", **asked)["id"] for _ in range(2)] == [1, 1]
    assert_all_were_played(season, 3)


def test_a_tie_at_the_cut_is_refused_and_one_within_the_field_is_seeded_by_lot():
    ladder = grades(*(grade(name, rank, 1) for name, rank in zip("abcde", (1, 2, 3, 3, 5), strict=True)), grade("f"))
    with pytest.raises(HallError, match=r"c, d share rank 3.*--top 2 or --top 4"):
        finalists(ladder, 3, Random(0))
    assert {"".join(finalists(ladder, 4, Random(seed))) for seed in range(9)} == {"abcd", "abdc"}
    assert len(finalists(ladder, 16, Random(0))) == 5


def test_a_final_waits_and_says_why_while_no_runner_can_play_it():
    season = Season(["ann", "bob"])
    season.runner.stop()
    season.world.run(3)
    season.final()
    for lacks, why in [
        (None, "No runner is connected"),
        (["ann"], "program of ann: the runners' logs say why."),
        (["bob"], "runner that can run"),
    ]:
        if lacks:
            season.start_runner(lacks=lacks)
        season.until(lambda: why in show(season.world)["head"]["waiting_for"])  # noqa: B023
    assert season.bouts()[0]["points"] is None
    season.start_runner()
    assert_all_were_played(season, 1)


def test_a_final_says_so_if_a_game_keeps_being_given_back():
    season = Season(["ann", "bob"])
    season.runner.kill()
    season.world.run(15)
    season.final()
    for _ in range(3):
        runner = season.start_runner()
        season.until_a_game_is_live()
        next(iter(runner.tasks.values())).give_back("a program was held up")
        runner.stop()
        season.world.run(3)
    season.programs["ann"] = PROGRAMS["sleeper"]
    season.start_runner()
    season.until(lambda: "keeps being cut short" in show(season.world)["head"]["waiting_for"])


def test_a_finalist_who_logs_in_has_no_part_in_the_final_and_nobody_can_call_its_games():
    season = Season(["ann", "bob"])
    season.runner.stop()
    season.world.run(3)
    ann = JsonClient.login(season.world, "ann", token=token_of("ann"), games=["tictactoe"])
    season.final(rules="strict")
    with pytest.raises(HallError, match="its runners play it"):
        season.repair("call")
    zoe = JsonClient.login(season.world, "zoe")
    for player in (ann, zoe):
        player.do("seek", game="tictactoe")
    season.world.run(1)
    assert len(ann.events("start")) == 1
    season.world.matchmaker.node.tournament_manager.player_failed("ann", "tictactoe", "nonsense")
    season.start_runner()
    assert [row["cheated"] for row in season.play_out()["standings"]] == ["", ""]
    assert not ann.closed and not {"start", "tournament_over"} & set(ann.kinds())


@pytest.mark.parametrize("failure", ["runner", "matchmaker", "unvouched"])
def test_a_game_that_no_runner_has_vouched_for_is_played_again_with_its_seed(failure):
    season = Season(["ann", "bob"])
    season.final(games_per_pairing=2)
    season.until_a_game_is_live()
    [lost] = season.world.matchmaker.node.directory.games
    if failure == "runner":
        season.runner.kill()
        season.start_runner()
    else:
        if failure == "unvouched":
            season.runner.query = lambda *_arguments, **_more: None
            season.until(lambda: lost in season.world.database.results)
            assert season.bouts()[0]["points"] is None
            season.start_runner()
        restart_matchmaker(season.world)
    assert_all_were_played(season, 2)
    assert [(each.deal, each.game > lost) for each in season.openings()] == [(lost, True)] * 2


def test_under_the_strict_rules_a_default_player_takes_over_from_a_program_that_crashes():
    season = Season()
    season.programs["cat"] = PROGRAMS["crasher"]
    season.final(rules="strict", games_per_pairing=2)
    standings = season.play_out()["standings"]
    assert [row["name"] for row in standings if row["cheated"]] == ["cat"]
    assert {"default-1", "default-2"} in [{seat.name for seat in each.seats} for each in season.openings()]


def test_a_program_that_does_not_start_forfeits():
    season = Season(["ann", "bob"])
    del season.programs["bob"]
    season.final()
    assert [(row["name"], row["points"]) for row in season.play_out()["standings"]] == [("ann", 1), ("bob", 0)]
    assert [row.has_replay for row in season.games("final")] == [False]


@pytest.mark.usefixtures("picks")
def test_at_a_table_house_players_fill_the_field_and_sit_in_for_a_program_that_does_not_start():
    season = Season(game="picks", play=lambda _state, random: random.randint(1, 9), seats=4)
    del season.programs["cat"]
    for player in season.house:
        player.retire()
    season.final()
    season.until(lambda: "house player picks-random" in show(season.world)["head"]["waiting_for"])
    seat_house(season.world, "picks", program=season.programs["ann"])
    assert [(row["name"], row["played"]) for row in season.play_out()["standings"]][-1] == ("cat", 0)
    seated = [sorted(seat.name for seat in each.seats) for each in season.openings()]
    assert seated == [["ann", "bob", "default-1", "picks-random"]] * 4


def test_repairs_work_on_a_final():
    season = Season(["ann", "bob", "cat", "dan"])
    season.organise("arena.withdraw", name="dan")
    season.settle()
    season.final()
    season.repair("pause")
    with pytest.raises(HallError, match="admit it there first"):
        season.repair("admit", name="dan")
    season.organise("arena.admit", roster=["dan"])
    season.repair("admit", name="DAN")
    season.world.run(2)
    assert sum(bool(bout["points"]) for bout in season.bouts()) <= 1
    season.repair("resume")
    assert_all_were_played(season, 6)
    season.programs["ann"] = PROGRAMS["sleeper"]
    season.repair("replay", names=["ann", "dan"])
    season.repair("resume")
    season.until_a_game_is_live()
    season.repair("result", names=["ann", "dan"], points=[1, 0])
    assert not any(row["no_show"] for row in season.play_out()["standings"])
    assert (len(season.games("final")), season.world.matchmaker.node.directory.games) == (6, {})


def test_a_disqualified_version_is_withdrawn_and_its_entrant_can_come_back_with_another():
    season = Season(["ann", "bob"], close=False)
    season.submit("ann", "ann 2")
    season.close()
    season.programs["bob"] = PROGRAMS["sleeper"]
    season.final()
    season.until_a_game_is_live()
    season.organise("arena.disqualify", name="ann", version=2)
    report = season.play_out()
    assert (report["interventions"][0]["note"], season.games("final")) == (
        "its version is no longer on the arena's ladder",
        [],
    )
    assert [bout["reason"] for bout in season.bouts()] == ["ann withdrew"]
    season.repair("admit", name="ann")
    season.repair("replay", names=["ann", "bob"])
    season.repair("resume")
    season.play_out()
    assert {seat.name: seat.version for seat in season.games("final")[0].seats} == {"ann": 1, "bob": 1}
