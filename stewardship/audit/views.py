"""The audit log as a page and as a download, with its records named."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC
from itertools import islice

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render

from matching.results import timestamp
from stewardship.accounts.access import Request, require_admin
from stewardship.accounts.models import User
from stewardship.audit.forms import LogFilter
from stewardship.audit.log import log
from stewardship.audit.models import Entry, Event
from stewardship.campaigns.access import CampaignRequest, for_members
from stewardship.campaigns.models import Campaign
from stewardship.entities.corrections import logged_reasons
from stewardship.sources.models import Record
from stewardship.web.downloads import table_download

_PAGE_SIZE = 100
_COLUMNS = ["entry", "at", "campaign", "by", "event", "what", "left", "right", "entity_id", "before", "after"]
_ENTRIES_AT_ONCE = 2_000


@dataclass(frozen=True)
class Line:
    entry: Entry
    left: str
    right: str
    after: str


@for_members
def campaign_log(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    return _page(request, campaign.pk, request.access.masked)


def whole_log(request: Request) -> HttpResponse:
    """The installation's log, which alone has the entries of accounts and of deleted campaigns."""
    require_admin(request.user)
    return _page(request, None)


@for_members
def export_campaign_log(request: CampaignRequest, campaign: Campaign) -> HttpResponseBase:
    request.access.require_exporting()
    return _export(request, campaign.pk, request.access.masked)


def export_whole_log(request: Request) -> HttpResponseBase:
    require_admin(request.user)
    return _export(request, None)


def _page(request: Request, campaign_id: int | None, masked: Collection[str] = ()) -> HttpResponse:
    filters = LogFilter(request.GET)
    page = Paginator(filters.entries(campaign_id).order_by("-pk"), _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"filters": filters, "page": page, "lines": list(lines(page, masked)), "id": campaign_id}
    return render(request, "audit/log.html", context | {"base": "campaigns/base.html" if campaign_id else "base.html"})


def _export(request: Request, campaign_id: int | None, masked: Collection[str] = ()) -> HttpResponseBase:
    return table_download(request, "log", *log_export(campaign_id, LogFilter(request.GET), request.user, masked))


def log_export(
    campaign_id: int | None, filters: LogFilter, by: User, masked: Collection[str] = ()
) -> tuple[list[str], Iterator[list[object]]]:
    """The header and the rows."""
    log(campaign_id, by, Event.EXPORT, "Exported the audit log")
    return _COLUMNS, _exported_rows(filters.entries(campaign_id), masked)


def lines(entries: Iterable[Entry], masked: Collection[str]) -> Iterator[Line]:
    remaining = iter(entries)
    while some := list(islice(remaining, _ENTRIES_AT_ONCE)):
        ids = {record for entry in some for record in (entry.left, entry.right) if record}
        named = Record.objects.select_related("source").in_bulk(ids)
        reasons = logged_reasons(some, masked)
        for entry in some:
            left, right = (str(named.get(pk, f"record {pk}")) if pk else "" for pk in (entry.left, entry.right))
            yield Line(
                entry, left, right, f"{entry.after}: {reasons[entry.pk]}" if entry.pk in reasons else entry.after
            )


def _exported_rows(entries: QuerySet[Entry], masked: Collection[str]) -> Iterator[list[object]]:
    """The entries as rows under `_COLUMNS`, the oldest first."""
    for line in lines(entries.order_by("pk").iterator(_ENTRIES_AT_ONCE), masked):
        one = line.entry
        who = [one.pk, timestamp(one.at.astimezone(UTC)), one.campaign_id, one.by and one.by.username]
        yield [*who, one.event, one.what, line.left, line.right, one.entity_id, one.before, line.after]
