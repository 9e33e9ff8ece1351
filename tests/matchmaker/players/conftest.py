import pytest

from tests.support.entrants import hall


@pytest.fixture
def world():
    return hall()
