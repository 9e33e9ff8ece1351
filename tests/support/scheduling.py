"""Shares the tests among pytest's processes, a file at a time.

Chromium drops its requests whenever the machine gains or loses an address, as it does with each container. So one
process runs all the tests that use either, one after another.
"""

from xdist.scheduler import LoadFileScheduling

_BROWSER_AND_DOCKER = ("tests/system/browser/", "tests/system/deploy/test_compose")
_SLOW_FOLDERS = ("tests/system/", "tests/gamehall/")


class _Scheduling(LoadFileScheduling):
    def _split_scope(self, nodeid):
        return "browser and Docker" if nodeid.startswith(_BROWSER_AND_DOCKER) else super()._split_scope(nodeid)


def pytest_xdist_make_scheduler(config, log):
    return _Scheduling(config, log)


def pytest_collection_modifyitems(items):
    """The longest shares begin first, so that no process is left alone with one at the end."""
    items.sort(key=lambda item: [not item.nodeid.startswith(paths) for paths in (_BROWSER_AND_DOCKER, _SLOW_FOLDERS)])
