import pytest


@pytest.fixture(autouse=True)
def storage(settings, tmp_path):
    options = {"location": tmp_path / "files", "allow_overwrite": True}
    settings.STORAGES = settings.STORAGES | {"default": settings.STORAGES["default"] | {"OPTIONS": options}}
    return options["location"]


@pytest.fixture
def scene(db):
    # This file can be read before Django is set up.
    from tests.stewardship.scene import Scene

    return Scene()


@pytest.fixture
def matched(scene):
    """1 and 2 are merged. 3 with 4, and 5 with 6, wait for review."""
    return scene.matched_copy()
