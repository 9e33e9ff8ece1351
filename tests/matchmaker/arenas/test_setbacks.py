"""Work that keeps being undone waits ever longer."""

from gamehall_matchmaker.arenas.work.setbacks import LONGEST_WAIT_S, VERSIONS_TO_SUSPECT_ALL, Backoff, LadderSetbacks


def test_the_wait_doubles_up_to_a_limit():
    backoff, now, waits_s = Backoff(), 0, []
    for _ in range(2000):
        backoff.note(now, "why")
        waits_s.append(backoff.until - now)
        now = backoff.until
    assert (waits_s[:3], waits_s[-1], backoff.trouble) == ([0.25, 0.5, 1], LONGEST_WAIT_S, "why")


def test_a_runner_that_is_lost_with_many_games_is_one_setback():
    setbacks = LadderSetbacks()
    for version in range(100):
        setbacks.note([0, version], 0, "why")
    assert not (setbacks.holds_all(0.25) or setbacks.holds(0, 0.25) or any(setbacks.troubles(0)))


def test_the_whole_ladder_waits_only_while_no_game_gets_through():
    setbacks = LadderSetbacks()
    for version in range(VERSIONS_TO_SUSPECT_ALL):
        assert not setbacks.holds_all(0)
        setbacks.note([version], 0, "why")
    assert setbacks.holds_all(0)
    setbacks.note_success([1, 2])
    assert (setbacks.holds_all(0), setbacks.holds(1, 0), setbacks.holds(3, 0)) == (False, False, True)
