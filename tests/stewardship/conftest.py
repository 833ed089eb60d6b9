import pytest

from tests.stewardship.snapshots import restart_ids


@pytest.fixture(autouse=True)
def storage(settings, tmp_path):
    """The folder under the installation's prefix."""
    from stewardship.storage.models import Installation

    options = settings.STORAGES["default"]["OPTIONS"] | {"installation": Installation(prefix="files")}
    options["options"] = options["options"] | {"location": tmp_path}
    settings.STORAGES = settings.STORAGES | {"default": settings.STORAGES["default"] | {"OPTIONS": options}}
    return tmp_path / "files"


@pytest.fixture(autouse=True)
def same_ids(request):
    """Every scene starts from the same ids, so that a copy of another's campaign fits."""
    if "scene" in request.fixturenames:
        request.getfixturevalue("db")
        restart_ids()


@pytest.fixture
def scene(db):
    # This file can be read before Django is set up.
    from tests.stewardship.scene import Scene

    return Scene()


@pytest.fixture
def matched(scene):
    """1 and 2 are merged. 3 with 4, and 5 with 6, wait for review."""
    return scene.matched_copy()
