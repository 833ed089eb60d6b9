import pytest

from tests.stewardship.relations.firms import FIRMS, RULES


@pytest.fixture
def firms(scene):
    """1 and 2 are merged, and 3 is their branch, which waits for review. 4 and 5 share an account."""
    return scene.matched_copy(FIRMS, RULES)
