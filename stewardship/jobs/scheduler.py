"""Start jobs, move them from stage to stage, and end them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from stewardship.jobs.broker import send
from stewardship.jobs.models import UNFINISHED, Job, SerialQueue, State, Step

PERFORM_STEP = "stewardship.perform_step"
MAX_ATTEMPTS = 3


@contextmanager
def queue_locked(name: str) -> Iterator[SerialQueue]:
    with transaction.atomic():
        yield SerialQueue.objects.select_for_update(no_key=True).get_or_create(name=name)[0]


def start_job(queue_name: str, kinds: Sequence[str]) -> Job:
    """Add a job with a step of each kind. Call it in the transaction that stores what the job is about."""
    with queue_locked(queue_name) as serial_queue:
        job = Job.objects.create(serial_queue=serial_queue)
        Step.objects.bulk_create(Step(job=job, stage=stage, kind=kind) for stage, kind in enumerate(kinds))
        advance(queue_name)
    return job


def advance(queue_name: str) -> None:
    """Mark a serial queue's finished jobs as done, and send the steps that are next."""
    with queue_locked(queue_name) as serial_queue:
        for job in serial_queue.jobs.filter(state__in=UNFINISHED).order_by("pk"):
            first = job.steps.exclude(state=State.DONE).order_by("stage").first()
            if first is None:
                Job.objects.filter(pk=job.pk).update(state=State.DONE, ended_at=timezone.now())
                continue
            Job.objects.filter(pk=job.pk).update(state=State.RUNNING)
            for step in job.steps.filter(stage=first.stage, state=State.WAITING):
                _queue(step)
            return


def end_job(job: Job, state: State, error: str = "") -> None:
    """Fail or cancel a job. Steps that are running notice at their next write or report of progress."""
    with queue_locked(job.serial_queue_id):
        if Job.objects.filter(pk=job.pk, state__in=UNFINISHED).update(
            state=state, error=error, ended_at=timezone.now()
        ):
            job.steps.filter(state__in=[State.QUEUED, State.RUNNING]).update(state=state)
            advance(job.serial_queue_id)


def sweep_steps() -> None:
    """Send again the steps whose message or worker seems lost."""
    stale = timezone.now() - timedelta(seconds=settings.STEP_STALE_SECONDS)
    for step in Step.objects.filter(state__in=[State.QUEUED, State.RUNNING], seen_at__lt=stale).select_related("job"):
        if step.state == State.RUNNING and step.attempt >= MAX_ATTEMPTS:
            reason = f"The worker stopped {MAX_ATTEMPTS} times during this step. It may have run out of memory."
            end_job(step.job, State.FAILED, reason)
        else:
            _queue(step)
    for queue_name in Job.objects.filter(state__in=UNFINISHED).values_list("serial_queue", flat=True).distinct():
        advance(queue_name)


def _queue(step: Step) -> None:
    unchanged = Step.objects.filter(pk=step.pk, state=step.state, seen_at=step.seen_at)
    if unchanged.update(state=State.QUEUED, seen_at=timezone.now()):
        send(PERFORM_STEP, step.pk)
