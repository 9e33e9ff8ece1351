import pytest

from tests.entrants import hall


@pytest.fixture
def world():
    return hall()
