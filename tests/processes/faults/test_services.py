"""Redis and PostgreSQL going away, under processes that are never restarted."""

import os
import signal
from contextlib import contextmanager

import pytest
from redis import Redis

from tests.processes.faults.trial import HALF_PUBLISHED
from tests.processes.server import children
from tests.services import eventually

pytestmark = pytest.mark.services

OPEN_TRANSACTIONS = """
SELECT pid FROM pg_stat_activity
WHERE backend_type = 'client backend' AND xact_start IS NOT NULL AND pid != pg_backend_pid()
"""


@contextmanager
def idle_workers_frozen(trial):
    """So that messages stay in the broker. They must not be frozen with a lock in hand."""

    def tell(what):
        for worker in children(trial.server):
            os.kill(worker, what)

    def freeze():
        tell(signal.SIGSTOP)
        if busy := trial.query(OPEN_TRANSACTIONS):
            tell(signal.SIGCONT)
        return not busy

    eventually(lambda: not trial.query("SELECT id FROM jobs_job WHERE ended_at IS NULL"))
    eventually(freeze)
    try:
        yield
    finally:
        tell(signal.SIGCONT)


def test_stewards_go_on_while_redis_is_stopped_and_the_run_finishes_once_it_is_back(redis, trial):
    run = trial.run_held_at("after block")
    redis.stop()
    try:
        trial.hold.release()
        eventually(lambda: trial.step(run, "fit", "state") == ("queued",))
        assert [trial.decide() for _ in range(3)] == [201] * 3
        trial.check_readers_see_one_whole_run()
    finally:
        redis.start()
    trial.check_finishes_without_its_messages(run)
    assert "starting another" not in trial.installation.log


def test_stewards_go_on_while_redis_takes_connections_and_never_answers(redis, trial):
    redis.process.send_signal(signal.SIGSTOP)
    try:
        assert [trial.decide() for _ in range(2)] == [201] * 2
    finally:
        redis.process.send_signal(signal.SIGCONT)
    trial.check_decisions_hold()


def test_a_run_finishes_though_redis_is_emptied_of_its_messages(redis, trial):
    prefix = trial.installation.environment["STEWARDSHIP_REDIS_PREFIX"]
    trial.use_other_rules()
    with Redis.from_url(redis.url) as client, idle_workers_frozen(trial):
        eventually(lambda: client.info()["blocked_clients"] == 0)
        # After an earlier fault the web process may still be leaving the broker alone.
        eventually(lambda: trial.decide() == 201 and client.llen(f"{prefix}decisions"))
        run = trial.start_run()
        assert client.llen(f"{prefix}runs")
        client.flushall()
    trial.check_finishes_without_its_messages(run)


def test_a_run_finishes_though_postgresql_crashes_while_it_publishes(postgres, trial):
    run = trial.run_held_at(HALF_PUBLISHED)
    assert trial.decide() == 201
    postgres.stop()
    try:
        assert trial.send_decision("match") == 503
    finally:
        postgres.start()
    assert trial.decide() == 201
    trial.check_readers_see_one_whole_run()
    trial.hold.release()
    trial.age_steps("running")
    trial.check_finishes(run)
    assert "starting another" not in trial.installation.log
