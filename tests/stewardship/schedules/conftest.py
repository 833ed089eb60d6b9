import pytest


@pytest.fixture
def clock(monkeypatch):
    from tests.stewardship.schedules.nights import Clock

    return Clock(monkeypatch)


@pytest.fixture
def nightly(scene, tmp_path, clock):
    from tests.stewardship.schedules.nights import Nightly

    return Nightly(scene, tmp_path, clock)
