"""When a worker that retires may leave. `test_sizing.py` has which workers retire, and `test_pool.py` a real one."""


def test_a_gateway_is_needed_until_the_seats_that_it_keeps_are_given_up(world, json_game):
    ann, bob, _ = json_game
    gateway = world.with_role("gateway")[0].node
    ann.connection.disconnect()
    bob.connection.disconnect()
    world.run(gateway.settings.lobby.resume_grace_s - 1)
    assert not gateway.sessions
    assert gateway.is_needed()
    world.run(5)
    assert not gateway.is_needed()


def test_a_gateway_is_needed_while_it_has_no_matchmaker_to_take_leave_of(world):
    gateway = world.with_role("gateway")[0].node
    world.with_role("matchmaker")[0].kill()
    world.run(5)
    assert gateway.is_needed()
    world.start_matchmaker()
    world.run(5)
    assert not gateway.is_needed()
