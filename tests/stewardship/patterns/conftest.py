import pytest


@pytest.fixture
def queued(scene):
    from tests.stewardship.patterns.two_patterns import SUPPLIERS

    return scene.matched_copy(SUPPLIERS)


@pytest.fixture
def owner(queued):
    from tests.stewardship.api.caller import Caller

    return Caller(queued.owner.user, queued.campaign)
