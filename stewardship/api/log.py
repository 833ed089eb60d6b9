"""The operations that read the audit log."""

from collections.abc import Collection
from datetime import date, datetime
from typing import Any

from django.http import HttpResponseBase
from ninja import Query, Router
from pydantic import BaseModel, Field

from stewardship.accounts.access import Request, require_admin
from stewardship.api.access import allowed, exporting
from stewardship.api.schemas import Page, Paging, Text, filters_checked, page_of
from stewardship.audit.forms import LogFilter
from stewardship.audit.models import Event
from stewardship.audit.views import Line, lines, log_export
from stewardship.web.downloads import exact_download

router = Router(tags=["Audit log"])


class LogFilters(BaseModel):
    event: Event | None = None
    by: Text = Field("", description="A user's name.")
    about: Text = Field("", description="A source key or an entity id.")
    since: date | None = None
    until: date | None = Field(None, description="The last day that is included.")

    def form(self) -> LogFilter:
        return filters_checked(LogFilter(self.model_dump(mode="json", exclude_none=True)))


class LogEntry(BaseModel):
    id: int
    at: datetime
    campaign: int | None
    by: str | None = Field(description="Null where the program did it.")
    event: str
    what: str
    left: str = Field(description="The record that it is about, or the first of a pair, by its source and key.")
    right: str
    entity_id: str
    before: str
    after: str


@router.get("/campaigns/{int:campaign_id}/log", response=Page[LogEntry])
def list_log(request: Request, campaign_id: int, filters: Query[LogFilters], paging: Query[Paging]) -> object:
    """A campaign's audit log, the oldest entry first."""
    access = allowed(request, campaign_id)
    return _page(campaign_id, filters, paging, access.masked)


@router.get("/campaigns/{int:campaign_id}/exports/log.csv")
def export_log(request: Request, campaign_id: int, filters: Query[LogFilters]) -> HttpResponseBase:
    access = exporting(request, campaign_id)
    return exact_download("log", *log_export(campaign_id, filters.form(), request.user, access.masked))


@router.get("/log", response=Page[LogEntry])
def list_whole_log(request: Request, filters: Query[LogFilters], paging: Query[Paging]) -> object:
    """For admins: the installation's log, which alone has the entries of accounts and of deleted campaigns."""
    require_admin(request.user)
    return _page(None, filters, paging)


@router.get("/exports/log.csv")
def export_whole_log(request: Request, filters: Query[LogFilters]) -> HttpResponseBase:
    require_admin(request.user)
    return exact_download("log", *log_export(None, filters.form(), request.user))


def _page(campaign_id: int | None, filters: LogFilters, paging: Paging, masked: Collection[str] = ()) -> dict[str, Any]:
    return page_of(filters.form().entries(campaign_id), paging, lambda some: list(map(_shown, lines(some, masked))))


def _shown(line: Line) -> LogEntry:
    one = line.entry
    told = {name: getattr(one, name) for name in ("at", "event", "what", "entity_id", "before")}
    by = one.by.username if one.by else None
    return LogEntry(
        id=one.pk, campaign=one.campaign_id, by=by, left=line.left, right=line.right, after=line.after, **told
    )
