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


@pytest.fixture
def every_question(monkeypatch):
    """Ask all three sides of a triangle. The queue otherwise does so only round longer cycles."""
    monkeypatch.setattr("matching.cluster.routes._DETOURS_TRIED", 0)
