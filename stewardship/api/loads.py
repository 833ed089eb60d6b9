"""The operations on loads and runs. Workers do both, in the order in which they were posted."""

from datetime import datetime
from typing import Any, Literal, Self

from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, Status, UploadedFile
from pydantic import BaseModel, Field

from matching.io import Formats, Layout
from stewardship.accounts.access import Request
from stewardship.api.access import allowed
from stewardship.api.schemas import Page, Paging, Text, page_of
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Role
from stewardship.jobs.models import State
from stewardship.runs import lifecycle
from stewardship.runs import models as runs
from stewardship.runs.summaries import shown_summary
from stewardship.sources import models as sources
from stewardship.sources.loads import start_load
from stewardship.sources.risks import MAX_REMOVED
from stewardship.web.uploads import check_upload

router = Router(tags=["Loads and runs"])


class NewLoad(BaseModel):
    source: Text = Field(max_length=100)
    key: Text | None = Field(None, description="The key column. A new source needs it.")
    delta: bool = Field(False, description="The file has only changes. Otherwise records that it lacks are removed.")
    removal_column: Text = Field("", description="In a file of changes, the column that marks the rows to remove.")
    max_removed: int = Field(
        MAX_REMOVED, ge=0, le=100, description="The load fails if it would remove a greater percentage."
    )
    force: bool = Field(False, description="Store the file even if it looks like a mistake, as `error` described.")
    encoding: Text | None = None
    separator: Text | None = Field(None, description="The character, or comma, semicolon, tab or bar.")
    header_line: int | None = Field(None, ge=1)
    sheet: Text | None = Field(None, description="Of a workbook in which several have rows.")
    date_order: Literal["dmy", "mdy"] | None = Field(None, description="How the source writes 03/04/2020.")
    decimal_mark: Literal["point", "comma"] | None = None

    def layout(self) -> Layout | None:
        given = self.model_dump(include={"encoding", "separator", "header_line", "sheet"}, exclude_none=True)
        return Layout(**given) if given else None


class Load(BaseModel):
    id: int
    source: str
    kind: sources.Load.Kind
    file_name: str
    state: State
    error: str
    counts: dict[str, int] = Field(description="Once it is done: records, new, changed, unchanged and removed.")
    warnings: list[str] = Field(description="What reading had to guess, such as a title above the header.")
    uploaded_at: datetime

    @classmethod
    def of(cls, load: sources.Load) -> Self:
        assert load.job
        told = {name: getattr(load, name) for name in ("id", "kind", "file_name", "counts", "warnings", "uploaded_at")}
        return cls(**told, source=str(load.source), state=State(load.job.state), error=load.job.error)


class Run(BaseModel):
    number: int
    purpose: runs.Run.Purpose
    state: State
    error: str
    rule_set: int | None
    published_at: datetime | None
    is_held: bool = Field(description="It is a scheduled run that waits for an owner to publish or discard it.")
    regrouping: dict[str, int] = Field(description="Of a scheduled run: merges, splits, most_merges and most_splits.")
    summary: dict[str, Any] = Field(description="As the summary.json of the command `match`.")

    @classmethod
    def of(cls, run: runs.Run, access: Access) -> Self:
        told = {name: getattr(run, name) for name in ("number", "purpose", "published_at", "is_held", "regrouping")}
        # Stored as a list, because PostgreSQL reorders the keys of an object.
        outputs = {output["name"]: output["rows"] for output in run.summary.get("outputs", [])}
        told["summary"] = run.summary and shown_summary(run, access) | {"outputs": outputs}
        rule_set = run.rule_set.number if run.rule_set else None
        return cls(**told, state=State(run.job.state), error=run.job.error, rule_set=rule_set)


@router.get("/campaigns/{int:campaign_id}/loads", response=Page[Load])
def list_loads(request: Request, campaign_id: int, paging: Query[Paging]) -> object:
    loads = allowed(request, campaign_id, Role.OWNER).campaign.loads.exclude(job=None).select_related("source", "job")
    return page_of(loads, paging, lambda some: list(map(Load.of, some)))


@router.post("/campaigns/{int:campaign_id}/loads", response={202: Load})
def add_load(request: Request, campaign_id: int, file: File[UploadedFile], sent: Form[NewLoad]) -> object:
    """Load a file into a source, as a multipart form.

    A fault fails the load, with the cause in `error`. Without `counts`, nothing was stored.
    """
    campaign = allowed(request, campaign_id, Role.OWNER).campaign
    check_upload(file)
    how = sent.model_dump(include={"key", "delta", "removal_column", "max_removed", "force"})
    how["formats"] = Formats(date_order=sent.date_order, decimal_mark=sent.decimal_mark)
    return Status(202, Load.of(start_load(campaign, file, request.user, sent.source, **how, layout=sent.layout())))


@router.get("/campaigns/{int:campaign_id}/loads/{int:load_id}", response=Load)
def get_load(request: Request, campaign_id: int, load_id: int) -> object:
    loads = allowed(request, campaign_id, Role.OWNER).campaign.loads.exclude(job=None)
    return Load.of(get_object_or_404(loads.select_related("source", "job"), pk=load_id))


@router.get("/campaigns/{int:campaign_id}/runs", response=Page[Run])
def list_runs(request: Request, campaign_id: int, paging: Query[Paging]) -> object:
    access = allowed(request, campaign_id)
    found = access.campaign.runs.select_related("job", "rule_set").defer("yaml", "rule_set__yaml")
    return page_of(found, paging, lambda some: [Run.of(one, access) for one in some])


@router.post("/campaigns/{int:campaign_id}/runs", response={202: Run})
def start_run(request: Request, campaign_id: int, full: bool = False) -> object:
    """Start a run, which waits for the loads before it.

    Unless it is `full`, it matches only what has changed, where it can.
    """
    access = allowed(request, campaign_id, Role.OWNER)
    return Status(202, Run.of(lifecycle.start_run(access.campaign, request.user, full=full), access))


@router.get("/campaigns/{int:campaign_id}/runs/{int:number}", response=Run)
def get_run(request: Request, campaign_id: int, number: int) -> object:
    access = allowed(request, campaign_id)
    return Run.of(get_object_or_404(access.campaign.runs.select_related("job"), number=number), access)


@router.post("/campaigns/{int:campaign_id}/runs/{int:number}/cancel", response=Run)
def cancel_run(request: Request, campaign_id: int, number: int) -> object:
    access = allowed(request, campaign_id, Role.OWNER)
    found = access.campaign.runs
    lifecycle.cancel_run(get_object_or_404(found, number=number), request.user)
    return Run.of(found.get(number=number), access)
