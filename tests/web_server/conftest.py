import pytest

from tests.web_server.toy import toy_site


@pytest.fixture
def site():
    with toy_site() as site:
        yield site
