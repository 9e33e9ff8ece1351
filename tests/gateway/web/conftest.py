from contextlib import ExitStack

import pytest

from tests.gateway.web.visitors import PROXY, TITLE, WELCOME
from tests.support.halls import Halls


@pytest.fixture(scope="package")
def hall(tmp_path_factory):
    with ExitStack() as stack:
        settings = {
            "title": TITLE,
            "welcome": WELCOME,
            "house.max_games": 4,
            "web.origins": f'["{PROXY.upper()}:443/"]',
        }
        hall = Halls(stack, tmp_path_factory).serve(settings)
        yield hall
        assert "Traceback" not in hall.log
