import pytest


@pytest.fixture(autouse=True)
def far_from_midnight(settings, midday_zone):
    """The review screen and the dashboard count today's answers."""
    settings.TIME_ZONE = midday_zone


@pytest.fixture
def learned(scene):
    from tests.stewardship.review.taught import SUPPLIERS

    scene.load(SUPPLIERS.drop("entity").write_csv())
    assert scene.run().published_at
    return scene
