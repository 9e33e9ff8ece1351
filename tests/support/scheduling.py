"""Shares the tests among pytest's processes, a file at a time, except for some groups that each stay in one process."""

from xdist.scheduler import LoadFileScheduling

_BROWSER = "tests/system/browser/"
"""They share a hall and a Chromium."""
_DOCKER = "tests/system/deploy/test_compose"
"""On two cores, their stacks would only slow each other down."""
_KUBERNETES = "tests/system/deploy/kubernetes/"
"""They share a control plane."""
_SLOWEST_FIRST = (_DOCKER, _BROWSER, _KUBERNETES, "tests/system/", "tests/gamehall/")


class _Scheduling(LoadFileScheduling):
    def _split_scope(self, nodeid):
        return next(filter(nodeid.startswith, (_BROWSER, _DOCKER, _KUBERNETES)), super()._split_scope(nodeid))


def pytest_xdist_make_scheduler(config, log):
    return _Scheduling(config, log)


def pytest_collection_modifyitems(items):
    """The longest shares begin first, so that no process is left alone with one at the end."""
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in _SLOWEST_FIRST])
