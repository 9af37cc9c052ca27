import pytest

from tests.dashboard.trends.histories import History


@pytest.fixture
def widget(db):
    return History.of("widget")
