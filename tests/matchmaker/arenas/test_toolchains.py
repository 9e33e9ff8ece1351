"""What becomes of a new version that no connected runner can run."""

from tests.support.arenas import SimulatedArena
from tests.support.fake_runner import FakeRunner


def refused_by_all(arena, name, text="foreign"):
    number = arena.submit(name, text)["version"]
    arena.until(lambda: "no compiler" in arena.own(name).waiting_for)
    arena.world.run(2)
    return arena.version(name, number)


def able_runner(arena):
    runner = FakeRunner(arena.world, lacks=())
    runner.programs = runner.programs | {"foreign": runner.programs["first"]}
    return runner


def test_it_waits_while_a_runner_that_has_just_gone_may_return():
    arena = SimulatedArena()
    able = able_runner(arena)
    arena.until(lambda: arena.world.matchmaker.node.runners.count == 2)
    able.stop()
    arena.until(lambda: arena.world.matchmaker.node.runners.count == 1)
    assert refused_by_all(arena, "ann").status == "waiting"
    able_runner(arena)
    assert arena.settle().ladder[0].version == 1


def test_so_it_does_after_a_restart_but_it_holds_up_no_later_version():
    arena = SimulatedArena()
    arena.restart()
    assert refused_by_all(arena, "ann").status == "waiting"
    assert arena.hand_in("ann", "first").status == "accepted"


def test_if_its_owner_can_send_no_other_it_waits_for_a_day():
    arena = SimulatedArena(slots=0)
    arena.submit("ann", "foreign")
    arena.organise("arena.close")
    FakeRunner(arena.world)
    arena.until(lambda: "or disqualify" in arena.report().waiting_for)
    arena.skip(23)
    arena.world.run(2)
    assert not arena.report().is_settled
    arena.skip(1)
    arena.settle()
    assert arena.version("ann", 1).status == "failed"


def test_one_that_has_failed_is_tried_again_by_a_new_runner_unless_a_later_one_stands():
    arena = SimulatedArena()
    for name, text in [("ann", "first"), ("ann", "foreign"), ("ann", "broken"), ("bob", "foreign"), ("bob", "last")]:
        arena.hand_in(name, text)
    arena.restart()
    able_runner(arena)
    arena.until(lambda: arena.own("ann").row.version == 2)
    arena.settle()
    assert (arena.version("ann", 2).problem, arena.version("bob", 1).status) == ("", "failed")


def test_once_the_grades_are_final_that_takes_an_extension():
    arena = SimulatedArena()
    for name, text in [("ann", "first"), ("ann", "foreign"), ("bob", "last")]:
        arena.hand_in(name, text)
    arena.organise("arena.close")
    arena.settle()
    grades = arena.grades()
    able_runner(arena)
    arena.restart()
    arena.world.run(3)
    assert arena.grades() == grades
    arena.organise("arena.extend", name="ann", until=arena.in_hours(1))
    arena.until(lambda: arena.own("ann").row.version == 2)
