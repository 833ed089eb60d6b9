from datetime import timedelta
from threading import current_thread

import pytest
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone

from stewardship.jobs import broker
from stewardship.jobs.attempts import Attempt, perform
from stewardship.jobs.models import State, Step
from stewardship.jobs.scheduler import MAX_ATTEMPTS, end_job, start_job, sweep_steps
from stewardship.storage.backends import UnreadableFile
from tests.services import eventually

pytestmark = [pytest.mark.django_db, pytest.mark.services]


def go_quiet(**changes):
    Step.objects.update(seen_at=timezone.now() - timedelta(hours=1), **changes)


def test_a_message_that_arrives_twice_is_performed_once():
    calls, step = [], start_job("serial_queue", ["one"]).steps.get()
    for _ in range(2):
        perform(step.pk, {"one": calls.append})
    assert len(calls) == 1


def test_jobs_in_a_serial_queue_take_turns_and_a_failure_frees_the_queue():
    first, second, elsewhere = (
        start_job(serial_queue, ["one"]) for serial_queue in ("serial_queue", "serial_queue", "other")
    )
    assert [job.steps.get().state for job in (first, second, elsewhere)] == ["queued", "waiting", "queued"]
    perform(first.steps.get().pk, {"one": lambda _: 1 / 0})
    assert [job.steps.get().state for job in (first, second)] == ["failed", "queued"]


def test_the_sweep_sends_a_lost_message_again_but_leaves_a_fresh_one(django_capture_on_commit_callbacks):
    start_job("serial_queue", ["one"])
    with django_capture_on_commit_callbacks() as sent:
        sweep_steps()
    assert not sent
    go_quiet()
    with django_capture_on_commit_callbacks() as sent:
        sweep_steps()
    assert len(sent) == 1


def test_a_step_that_keeps_killing_its_worker_fails_with_a_reason():
    job = start_job("serial_queue", ["one"])
    for attempt in range(1, MAX_ATTEMPTS + 1):
        assert job.steps.get().state == "queued"
        go_quiet(state="running", attempt=attempt)
        sweep_steps()
    job.refresh_from_db()
    assert (job.state, job.error[:18]) == ("failed", "The worker stopped")


def test_a_worker_that_was_given_up_on_can_no_longer_write():
    job, written = start_job("serial_queue", ["one"]), []

    def slow(attempt):
        go_quiet()
        sweep_steps()
        attempt.guard()
        written.append(True)

    perform(job.steps.get().pk, {"one": slow})
    assert (written, job.steps.get().state) == ([], "queued")


def test_a_running_step_stops_when_its_job_is_cancelled():
    job, reached = start_job("serial_queue", ["one", "two"]), []
    perform(job.steps.first().pk, {"one": lambda a: [end_job(job, State.CANCELLED), a.report(0.5), reached.append(1)]})
    assert not reached
    assert sorted(job.steps.values_list("state", flat=True)) == ["cancelled", "waiting"]


@pytest.mark.parametrize(
    ("error", "tries"), [(OSError(28, "No space left on device"), 3), (UnreadableFile("a file is missing"), 1)]
)
def test_a_storage_fault_is_named_as_the_reason_once_trying_again_cannot_help(error, tries):
    def write(attempt):
        raise error

    job = start_job("serial_queue", ["one"])
    for _ in range(5):
        perform(job.steps.get().pk, {"one": write})
        go_quiet()
        sweep_steps()
    job.refresh_from_db()
    assert (job.state, job.steps.get().attempt) == ("failed", tries)
    assert job.error == f"The file storage could not be used: {error.args[-1]}."


def test_a_database_that_keeps_failing_a_step_is_named_as_the_reason(monkeypatch):
    def write(attempt):
        raise OperationalError("database or disk is full")

    # Closing it would end the test's transaction.
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    job = start_job("serial_queue", ["one"])
    for _ in range(MAX_ATTEMPTS - 1):
        with pytest.raises(OperationalError):
            perform(job.steps.get().pk, {"one": write})
        go_quiet()
        sweep_steps()
    perform(job.steps.get().pk, {"one": write})
    job.refresh_from_db()
    assert job.error.startswith("The database could not be used")


@pytest.mark.parametrize("error", [OperationalError, InterfaceError])
def test_the_heartbeat_outlives_a_lost_connection(monkeypatch, settings, error):
    settings.STEP_STALE_SECONDS, beats, tester = 0.06, [], current_thread()

    def guard(attempt, **changes):
        if current_thread() is not tester:
            beats.append(attempt)
            raise error

    monkeypatch.setattr(Attempt, "guard", guard)
    perform(start_job("serial_queue", ["one"]).steps.get().pk, {"one": lambda _: eventually(lambda: len(beats) > 1)})
    assert len(beats) > 1


def test_a_broker_that_is_down_loses_no_job_and_is_not_waited_for_again(
    monkeypatch, django_capture_on_commit_callbacks
):
    tries = []

    def refuse(*arguments, **options):
        tries.append(arguments)
        raise ConnectionError("refused")

    monkeypatch.setattr(broker.app, "send_task", refuse)
    monkeypatch.setattr(broker, "_resting_until", 0)
    monkeypatch.setattr(broker, "monotonic", lambda: 1)
    with django_capture_on_commit_callbacks(execute=True):
        jobs = [start_job(serial_queue, ["one"]) for serial_queue in ("serial_queue", "other")]
    assert [job.steps.get().state for job in jobs] == ["queued", "queued"]
    assert len(tries) == 1


def test_a_commit_is_on_the_disk_before_it_is_acknowledged():
    question, answer = ("PRAGMA synchronous", 2) if connection.vendor == "sqlite" else ("SHOW synchronous_commit", "on")
    with connection.cursor() as cursor:
        cursor.execute(question)
        assert cursor.fetchone() == (answer,)
