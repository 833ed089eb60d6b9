import pytest


@pytest.fixture
def planted(scene):
    # This file can be read before Django is set up.
    from tests.stewardship.privilege.planted import Planted

    return Planted(scene)
