import pytest

from tests.platform.seasons.league import League


@pytest.fixture
def league(organiser, in_process):
    return League(organiser)
