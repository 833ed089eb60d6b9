"""The operations on schedules, and on the loads and runs of theirs that wait for an owner."""

from datetime import datetime
from typing import Self

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from stewardship.accounts.access import Request
from stewardship.api.access import allowed
from stewardship.api.loads import Load, Run
from stewardship.api.schemas import Page, Paging, Sent, Text, page_of
from stewardship.campaigns.models import Role
from stewardship.pipeline.screening import discard_held, publish_held
from stewardship.schedules import changes, models
from stewardship.schedules.firing import fire_now
from stewardship.schedules.stages import loads_of
from stewardship.schedules.wording import lines_of
from stewardship.sources import loads

router = Router(tags=["Schedules"])
_CAMPAIGN = "/campaigns/{int:campaign_id}"
_SCHEDULE = f"{_CAMPAIGN}/schedules/{{name}}"


class ScheduleChange(Sent):
    """What is left out stays as it is."""

    when: Text | None = Field(None, description="Such as `every day at 02:00`, or cron. A new schedule needs it.")
    steps: list[models.Stage] | None = Field(None, description="A new schedule has all three.")
    time_zone: Text | None = Field(None, description="Of all the campaign's schedules, such as Europe/London.")
    is_paused: bool | None = None


class Occurrence(BaseModel):
    id: int
    schedule: str
    due_at: datetime | None = Field(description="Null if it was started by hand.")
    missed: int = Field(description="How many missed times it caught up on.")
    started_at: datetime
    ended_at: datetime | None
    outcome: models.Outcome
    step: str = Field(description="The last that was begun.")
    loads: list[int]
    waiting_loads: dict[int, dict[str, int]] = Field(description="By id, each kind of risk with its count.")
    run: int | None
    report: list[str] = Field(description="What it did, in sentences.")

    @classmethod
    def of(cls, one: models.Occurrence) -> Self:
        told = {name: getattr(one, name) for name in ("id", "due_at", "missed", "started_at", "ended_at", "outcome")}
        return cls(
            **told,
            schedule=one.schedule.name,
            step=one.stage,
            loads=one.load_ids,
            waiting_loads={load.pk: load.held_risks for load in loads_of(one).filter(job=None)},
            run=one.run.number if one.run else None,
            report=[line.text for line in lines_of(one)],
        )


class Schedule(BaseModel):
    name: str
    when: str
    time_zone: str
    steps: list[models.Stage]
    is_paused: bool
    next: list[datetime] = Field(description="The next three times.")
    last: Occurrence | None

    @classmethod
    def of(cls, one: models.Schedule) -> Self:
        last = one.occurrences.order_by("pk").last()
        return cls(
            name=one.name,
            when=one.when,
            time_zone=one.campaign.zone.key,
            steps=one.stages,
            is_paused=one.is_paused,
            next=one.coming(),
            last=Occurrence.of(last) if last else None,
        )


class Schedules(BaseModel):
    items: list[Schedule]


@router.get(f"{_CAMPAIGN}/schedules", response=Schedules)
def list_schedules(request: Request, campaign_id: int) -> object:
    found = allowed(request, campaign_id, Role.OWNER).campaign.schedules.order_by("name")
    return Schedules(items=list(map(Schedule.of, found)))


@router.put(_SCHEDULE, response=Schedule)
def set_schedule(request: Request, campaign_id: int, name: Text, sent: ScheduleChange) -> object:
    """Add a schedule, or change the one of this name."""
    campaign = allowed(request, campaign_id, Role.OWNER).campaign
    given = sent.model_dump(include={"when", "time_zone"})
    saved = changes.set_schedule(campaign, name, request.user, stages=sent.steps, paused=sent.is_paused, **given)
    return Schedule.of(saved)


@router.delete(_SCHEDULE, response={204: None})
def remove_schedule(request: Request, campaign_id: int, name: Text) -> object:
    found = allowed(request, campaign_id, Role.OWNER).campaign.schedules
    changes.remove_schedule(get_object_or_404(found, name=name), request.user)
    return Status(204, None)


@router.post(f"{_SCHEDULE}/start", response={202: Occurrence})
def start_schedule(request: Request, campaign_id: int, name: Text) -> object:
    """Start a schedule now. Its next time stays as it is."""
    found = allowed(request, campaign_id, Role.OWNER).campaign.schedules
    return Status(202, Occurrence.of(fire_now(get_object_or_404(found, name=name), request.user)))


@router.get(f"{_CAMPAIGN}/occurrences", response=Page[Occurrence])
def list_occurrences(request: Request, campaign_id: int, paging: Query[Paging]) -> object:
    """List the times at which the campaign's schedules have fired, each with its outcome."""
    found = allowed(request, campaign_id, Role.OWNER).campaign.occurrences.select_related("schedule", "run__job")
    return page_of(found, paging, lambda some: list(map(Occurrence.of, some)))


@router.post(f"{_CAMPAIGN}/loads/{{int:load_id}}/accept", response={202: Load})
def accept_load(request: Request, campaign_id: int, load_id: int) -> object:
    """Store a scheduled load that waits, accepting the risks that it was held for and no greater ones."""
    found = allowed(request, campaign_id, Role.OWNER).campaign.loads
    loads.accept_held(get_object_or_404(loads.held_among(found.all()), pk=load_id), request.user)
    return Status(202, Load.of(found.get(pk=load_id)))


@router.post(f"{_CAMPAIGN}/loads/{{int:load_id}}/discard", response={204: None})
def discard_load(request: Request, campaign_id: int, load_id: int) -> object:
    """Discard a scheduled load that waits."""
    found = allowed(request, campaign_id, Role.OWNER).campaign.loads
    loads.discard(get_object_or_404(loads.held_among(found.all()), pk=load_id))
    return Status(204, None)


@router.post(f"{_CAMPAIGN}/runs/{{int:number}}/publish", response={202: Run})
def publish_run(request: Request, campaign_id: int, number: int) -> object:
    """Publish a scheduled run that waits. Its schedule then goes on."""
    access = allowed(request, campaign_id, Role.OWNER)
    found = access.campaign.runs
    publish_held(get_object_or_404(found, number=number), request.user)
    return Status(202, Run.of(found.get(number=number), access))


@router.post(f"{_CAMPAIGN}/runs/{{int:number}}/discard", response=Run)
def discard_run(request: Request, campaign_id: int, number: int) -> object:
    """Discard a scheduled run that waits."""
    access = allowed(request, campaign_id, Role.OWNER)
    found = access.campaign.runs
    discard_held(get_object_or_404(found, number=number), request.user)
    return Run.of(found.get(number=number), access)
