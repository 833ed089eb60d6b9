import pytest


@pytest.fixture
def suppliers(scene):
    # This file can be read before Django is set up.
    from tests.stewardship.checks.suppliers import Suppliers

    return Suppliers(scene)
