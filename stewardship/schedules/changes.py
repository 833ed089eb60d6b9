"""Set and remove schedules, and choose a campaign's time zone. All are logged."""

import re
from collections.abc import Collection
from functools import cache
from zoneinfo import available_timezones

from django.utils import timezone

from matching.core import InputError
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.models import Campaign
from stewardship.jobs.scheduler import queue_locked
from stewardship.schedules.models import LONGEST_NAME, LONGEST_WHEN, Schedule, Stage
from stewardship.schedules.times import crons_of

DEFAULT_NAME = "main"
MOST_SCHEDULES = 10


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def checked_name(name: str) -> str:
    if not re.fullmatch(rf"\w[\w -]{{0,{LONGEST_NAME - 1}}}", name := name.strip()):
        raise InputError(f"A schedule's name has up to {LONGEST_NAME} letters, digits, spaces and hyphens.")
    return name


def checked_when(when: str) -> str:
    if len(when := " ".join(when.split())) > LONGEST_WHEN:
        raise InputError(f"Say when in at most {LONGEST_WHEN} characters.")
    crons_of(when)
    return when


def set_schedule(
    campaign: Campaign,
    name: str,
    user: User | None,
    *,
    when: str | None = None,
    stages: Collection[str] | None = None,
    paused: bool | None = None,
    time_zone: str | None = None,
) -> Schedule:
    """Add a schedule, or change the one of this name. Whatever is None stays as it is."""
    if stages is not None and not (stages and set(stages) <= set(Stage.values)):
        raise InputError(f"The steps are one or more of: {', '.join(Stage.values)}.")
    with queue_locked(campaign.serial_queue):
        campaign.refresh_from_db(fields=["time_zone"])
        if time_zone is not None:
            _set_time_zone(campaign, time_zone, user)
        found = campaign.schedules.filter(name=checked_name(name)).first()
        schedule, before = (found, _told(found)) if found else (_new(campaign, name.strip(), when), "")
        was, is_paused = schedule.when, bool(found and found.is_paused) if paused is None else paused
        schedule.when = was if when is None else checked_when(when)
        schedule.stages = [stage for stage in Stage.values if stage in (stages or schedule.stages)]
        if is_paused:
            schedule.next_at = None
        elif schedule.next_at is None or schedule.when != was:
            schedule.next_at = next(schedule.after(timezone.now()))
        schedule.save()
        if before != _told(schedule):
            log(campaign.pk, user, Event.CAMPAIGN, f"Set the schedule {schedule}", before=before, after=_told(schedule))
    return schedule


def remove_schedule(schedule: Schedule, user: User | None) -> None:
    """Remove a schedule and its history. A job that it has begun goes on, and no further stage follows."""
    with queue_locked(schedule.campaign.serial_queue):
        if Schedule.objects.filter(pk=schedule.pk).delete()[0]:
            log(schedule.campaign_id, user, Event.CAMPAIGN, f"Removed the schedule {schedule}", before=_told(schedule))


def _new(campaign: Campaign, name: str, when: str | None) -> Schedule:
    if when is None:
        raise InputError(f"There is no schedule called {name!r}. To add one, say when it is to fire.")
    if campaign.schedules.count() >= MOST_SCHEDULES:
        raise InputError(f"A campaign can have {MOST_SCHEDULES} schedules. Remove one first.")
    return Schedule(campaign=campaign, name=name, stages=Stage.values)


def _set_time_zone(campaign: Campaign, name: str, user: User | None) -> None:
    if name not in time_zones():
        raise InputError(f"{name[:60]!r} is no time zone. Name one like Europe/London or America/New_York.")
    before, campaign.time_zone = campaign.zone.key, name
    campaign.save(update_fields=["time_zone"])
    if before != name:
        log(campaign.pk, user, Event.CAMPAIGN, "Set the time zone", before=before, after=name)
        # One that is overdue still catches up.
        for schedule in campaign.schedules.filter(next_at__gt=(now := timezone.now())):
            schedule.next_at = next(schedule.after(now))
            schedule.save()


def _told(schedule: Schedule) -> str:
    return f"{schedule.when}: {', '.join(schedule.stages)}{' (paused)' * schedule.is_paused}"
