"""A command that relays a query takes its arguments from the query's type."""

import pytest

from tests.support.lobby_clients import JsonClient
from tests.system.simulation.world import ADMIN_TOKEN, World


@pytest.mark.parametrize(
    ("command", "arguments", "message"),
    [
        ("who", {"page": 0}, "page: Input should be greater than or equal to 1"),
        ("games", {"page": "1"}, "page: Input should be a valid integer"),
        ("tournament", {}, "tournament: Missing required argument"),
        ("tournament", {"tournament": 1, "max_bytes": 10**9}, "max_bytes: Unexpected keyword argument"),
        ("tournaments", {"admin_token": ADMIN_TOKEN}, "admin_token: Unexpected keyword argument"),
    ],
)
def test_a_client_gives_only_the_fields_that_are_its_to_give(command, arguments, message):
    response = JsonClient.login(World.hall(), "ann").ask(command, **arguments)
    assert (response["error"], response["message"]) == ("bad_request", message)
