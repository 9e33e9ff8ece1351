"""Which build is installed: the source, or the wheel of `make wheel`."""

from importlib.metadata import distribution

from tests.support.halls import unavailable

IS_COMPILED = "Root-Is-Purelib: false" in distribution("gamehall").read_text("WHEEL")


def pytest_configure(config):
    config.addinivalue_line("markers", "needs_source: patches or inspects a module that the wheel has compiled")


def pytest_runtest_setup(item):
    if IS_COMPILED and item.get_closest_marker("needs_source"):
        unavailable("the interpreted build")
