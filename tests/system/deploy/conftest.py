from tests.system.browser.conftest import browser, new_page

__all__ = ["browser", "new_page"]
