import pytest


@pytest.fixture
def ruled(scene):
    """A campaign with rules that need only the column `name`."""
    from tests.stewardship.sources.sending import BY_NAME

    scene.use(BY_NAME)
    return scene
