"""Fire the schedules that are due. Every worker does this, and the lock of the campaign's queue lets one succeed."""

import logging
from collections.abc import Callable
from datetime import datetime
from functools import partial

from django.utils import timezone

from matching.core import InputError
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.jobs.scheduler import queue_locked
from stewardship.schedules.models import OPEN, Occurrence, Outcome, Schedule
from stewardship.schedules.stages import advance, overtake

logger = logging.getLogger(__name__)


def keep_schedules() -> None:
    """The workers' chore: move on what has fired, and fire what is due."""
    kept = {"campaign__deletion": None}
    for occurrence in Occurrence.objects.filter(outcome__in=OPEN, **kept).select_related("campaign").order_by("pk"):
        _alone(partial(advance, occurrence))
    for schedule in Schedule.objects.filter(next_at__lte=timezone.now(), **kept).select_related("campaign"):
        _alone(partial(_fire_if_due, schedule))


def fire_now(schedule: Schedule, user: User | None) -> Occurrence:
    """Fire a schedule by hand, which leaves its next time as it is."""
    with queue_locked(schedule.campaign.serial_queue):
        if not Schedule.objects.filter(pk=schedule.pk).exists():
            raise InputError(f"The schedule {schedule} has been removed.")
        if _is_going(schedule):
            raise InputError(f"The schedule {schedule} is going already.")
        return _fire(schedule, user, None, 0)


def _fire_if_due(seen: Schedule) -> None:
    with queue_locked(seen.campaign.serial_queue):
        now = timezone.now()
        schedule = Schedule.objects.filter(pk=seen.pk, next_at__lte=now).select_related("campaign").first()
        # Behind an occurrence that is going it stays due, and so fires once when that has ended.
        if schedule is None or _is_going(schedule):
            return
        if not schedule.campaign.archived_at:
            _fire(schedule, None, schedule.next_at, schedule.missed_by(now))
        Schedule.objects.filter(pk=schedule.pk).update(next_at=next(schedule.after(now), None))


def _is_going(schedule: Schedule) -> bool:
    # An owner may just have let a waiting one go on.
    return any(advance(one).outcome == Outcome.GOING for one in schedule.occurrences.filter(outcome__in=OPEN))


def _fire(schedule: Schedule, user: User | None, due_at: datetime | None, missed: int) -> Occurrence:
    for waiting in schedule.occurrences.filter(outcome=Outcome.WAITING):
        overtake(waiting)
    log(schedule.campaign_id, user, Event.RUN, f"Started the schedule {schedule}", after=", ".join(schedule.stages))
    about = {"campaign": schedule.campaign, "by": user, "stages": schedule.stages}
    return advance(schedule.occurrences.create(due_at=due_at, missed=missed, started_at=timezone.now(), **about))


def _alone(work: Callable[[], object]) -> None:
    """Keep one campaign's fault from stopping the schedules of the others."""
    try:
        work()
    except Exception:
        logger.exception("A schedule could not be kept, and will be tried again")
