"""Who can connect, as the settings tell it."""

import pytest

from gamehall.commands.gateway import who_can_connect
from gamehall_bus.config.settings import Settings

ALL = "0.0.0.0"


@pytest.mark.parametrize(
    ("settings", "is_public"),
    [
        ({}, False),
        ({"host": ALL}, True),
        ({"web_host": ALL}, True),
        ({"web_host": ALL, "loopback_only": ["web"]}, False),
        ({"web_host": ALL, "ports": {"web": "off"}}, False),
        ({"web": {"names": ["hall.example.org"]}}, True),
        ({"host": ALL, "published": {"host": "127.0.0.1"}}, False),
        ({"host": ALL, "published": {"host": "[::1]"}}, False),
        ({"host": ALL, "published": {"host": "127.0.0.1", "web_host": ALL}}, True),
        ({"host": ALL, "published": {"host": ALL, "web_host": "127.0.0.1"}}, True),
    ],
)
def test_a_hall_is_public_if_another_machine_can_reach_any_open_port(settings, is_public):
    assert Settings(**settings).is_public() == is_public


@pytest.mark.parametrize(
    ("host", "web_host", "advice"),
    [
        ("127.0.0.1", "", "to the hall; to let others in, put HALL_ADDRESS="),
        ("127.0.0.1", ALL, "to the game ports; to let others in, put HALL_ADDRESS="),
        (ALL, "127.0.0.1", "to the web port; to let others in, put HALL_WEB_ADDRESS="),
        (ALL, "127.0.0.1", "other machines can connect to the game ports, and only"),
        (ALL, "", "other machines can connect"),
    ],
)
def test_under_compose_the_log_names_the_variable_that_opens_what_is_closed(host, web_host, advice):
    assert advice in who_can_connect(Settings(host=ALL, published={"host": host, "web_host": web_host}))
