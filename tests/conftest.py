"""`pytest` runs on SQLite and the embedded broker, and `pytest --services` on PostgreSQL and Redis."""

import os
import tempfile
from contextlib import ExitStack
from datetime import UTC, datetime
from uuid import uuid4

import pytest

from stewardship.cli import tune_memory
from tests import services

_ABSENT = pytest.StashKey[str]()


def pytest_addoption(parser):
    parser.addoption("--services", action="store_true", help="run on PostgreSQL and Redis")
    parser.addoption("--before-services", action="store_true", help="leave out what `--services` proves by itself")


def pytest_configure(config):
    tune_memory()
    # OpenBLAS's threads spin while they wait, on cores that other tests need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    stack = ExitStack()
    config.add_cleanup(stack.close)
    home, urls = stack.enter_context(tempfile.TemporaryDirectory()), {}
    if config.getoption("--services"):
        try:
            urls = {"DATABASE_URL": stack.enter_context(services.postgres())}
            urls["REDIS_URL"] = stack.enter_context(services.redis())
        except services.Missing as reason:
            config.stash[_ABSENT], urls = str(reason), {}
    for name in [
        name for name in os.environ if name.startswith(("STEWARDSHIP_", "DJANGO_", "DATABASE_URL", "REDIS_URL"))
    ]:
        del os.environ[name]
    os.environ.update(urls, STEWARDSHIP_HOME=home, STEWARDSHIP_REDIS_PREFIX=f"tests-{uuid4().hex}:")
    os.environ["DJANGO_SETTINGS_MODULE"] = "stewardship.settings"

    from django.conf import settings

    # In a file, so that threads can share it.
    name = f"test_{uuid4().hex}" if urls else f"{home}/tests.sqlite3"
    settings.DATABASES["default"].setdefault("TEST", {})["NAME"] = name
    settings.DATABASES["default"]["CONN_MAX_AGE"] = 0
    if not urls:
        # Whatever counts on an order that no query asks for fails here always, and not on PostgreSQL now and then.
        settings.DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA reverse_unordered_selects=ON"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    """Tests that share a fixture go to one worker, and the slow groups start first so that all end together."""
    if config.getoption("--before-services") and services.are_available():
        items[:] = [
            item for item in items if not any(mark.kwargs.get("once") for mark in item.iter_markers("services"))
        ]
    for item in items:
        shared = {"shared_site", "shared_trial"}.intersection(item.fixturenames)
        item.add_marker(pytest.mark.xdist_group(min(shared, default=f"{item.path.parent.name}.{item.path.stem}")))
    yield
    # After pytest-django, which puts the tests that use its database first.
    items.sort(key=lambda item: not item.nodeid.startswith("tests/processes/"))


@pytest.fixture(scope="session")
def midday_zone():
    """A time zone in which midnight is eleven hours or more away, for tests that count what was done today."""
    return f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"


def pytest_runtest_setup(item):
    if reason := item.config.stash.get(_ABSENT, None):
        services.lacking(reason)
