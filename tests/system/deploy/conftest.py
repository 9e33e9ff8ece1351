import pytest

from tests.system.browser.conftest import new_page, open_chromium

__all__ = ["new_page"]


@pytest.fixture
def browser(tmp_path_factory):
    with open_chromium(tmp_path_factory) as chromium:
        yield chromium
