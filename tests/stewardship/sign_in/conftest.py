from time import time

import pytest


@pytest.fixture
def admin(db):
    from tests.stewardship.scene import signed_in

    return signed_in("root", is_superuser=True)


@pytest.fixture
def wait(monkeypatch):
    """Moves on the clock by which sessions and links age."""
    passed = [0]
    for name in ("stewardship.sign_in.sessions.time", "stewardship.sign_in.adapters.time"):
        monkeypatch.setattr(name, lambda: time() + passed[0])

    class Clock:
        time = staticmethod(lambda: time() + passed[0])

    monkeypatch.setattr("django.core.signing.time", Clock)

    def wait(minutes):
        passed[0] += 60 * minutes

    return wait
