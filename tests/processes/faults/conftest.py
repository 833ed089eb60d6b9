from contextlib import ExitStack

import pytest

from tests.processes.faults.trial import Trial
from tests.processes.server import Installation
from tests.services import Missing, Postgres, Redis, lacking


@pytest.fixture(scope="package")
def servers(pytestconfig):
    """By the variable that names each. Never the test run's, which other tests are using."""
    with ExitStack() as stack:
        kinds = {"DATABASE_URL": Postgres, "REDIS_URL": Redis} if pytestconfig.getoption("--services") else {}
        try:
            started = {variable: stack.enter_context(kind()) for variable, kind in kinds.items()}
        except Missing as reason:
            lacking(str(reason))
        yield started


@pytest.fixture(scope="package")
def installation(servers, tmp_path_factory):
    environment = {variable: server.url for variable, server in servers.items()} | {
        "DJANGO_SETTINGS_MODULE": "tests.processes.faults.settings",
        # Long enough that a live worker on a busy machine keeps its step. `Trial.age_steps` spares the wait.
        "STEWARDSHIP_STALE_SECONDS": "18",
    }
    installation = Installation(tmp_path_factory.mktemp("faults"), environment)
    yield installation
    installation.stop()


@pytest.fixture(scope="package")
def shared_trial(installation):
    return Trial(installation)


@pytest.fixture
def trial(shared_trial):
    shared_trial.installation.clear_log()
    yield shared_trial
    shared_trial.hold.clear()
    # Shown if the test failed.
    print(shared_trial.installation.log)


@pytest.fixture
def postgres(servers):
    return servers.get("DATABASE_URL") or pytest.skip("only with --services")


@pytest.fixture
def redis(servers):
    return servers.get("REDIS_URL") or pytest.skip("only with --services")
