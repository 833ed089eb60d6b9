import pytest


@pytest.fixture(autouse=True)
def far_from_midnight(settings, midday_zone):
    """The review screen and the dashboard count today's answers."""
    settings.TIME_ZONE = midday_zone
