import pytest

from gamehall_clients.sdk.site import Site, is_this_machine


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("http://127.0.0.1:8000", "http://127.0.0.1:8000"),
        (" HTTPS://Games.Example.ORG/ \n", "https://games.example.org"),
        ("https://games.example.org:443/tournaments/3?round=2#top", "https://games.example.org"),
        ("http://games.example.org", "http://games.example.org"),
        ("games.example.org/games/7", "https://games.example.org"),
        ("games.example.org:443", "https://games.example.org"),
        ("games.example.org:8000", "http://games.example.org:8000"),
        ("localhost:8000/?from=http://elsewhere", "http://localhost:8000"),
        ("localhost", "http://localhost:7400"),
        ("teacher.local", "http://teacher.local:7400"),
        ("192.0.2.1", "http://192.0.2.1:7400"),
        ("::1", "http://[::1]:7400"),
        ("[::1]:8000", "http://[::1]:8000"),
        ("https://[2001:DB8::1]/", "https://[2001:db8::1]"),
        ("spiele.bücher.example", "https://spiele.bücher.example"),
    ],
)
def test_an_address_is_read_as_its_user_means_it(typed, meant):
    assert str(Site.parse(typed)) == meant
    assert Site.parse(meant) == Site.parse(typed)


@pytest.mark.parametrize(
    ("typed", "meant"), [("localhost", "https://localhost:7400"), ("http://example.org", "https://example.org")]
)
def test_asking_for_tls_makes_an_address_https(typed, meant):
    assert str(Site.parse(typed, wants_tls=True)) == meant


@pytest.mark.parametrize(
    "typed", ["", "http://", ":8000", "hall:0", "hall:65536", "hall:web", "http:/hall", "a hall", "[::1", "a..b"]
)
def test_an_address_needs_a_host_and_a_possible_port(typed):
    with pytest.raises(ValueError, match="write a host"):
        Site.parse(typed)


def test_another_scheme_is_refused():
    with pytest.raises(ValueError, match="not ws://"):
        Site.parse("ws://localhost:7400/ws")


def test_a_password_is_refused_and_not_repeated():
    with pytest.raises(ValueError, match="no user name or password") as refusal:
        Site.parse("https://ann:secret@example.org")
    assert "secret" not in str(refusal.value)


def test_only_loopback_is_known_to_be_this_machine():
    hosts = ["localhost", "127.0.0.2", "::1", "localhost.example.org", "127.0.0.1.example.org", "192.0.2.1"]
    assert list(filter(is_this_machine, hosts)) == hosts[:3]
