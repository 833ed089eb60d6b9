"""The page on which a filter is set, and saved as a queue."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from matching.core import InputError
from stewardship.campaigns.access import CampaignRequest, for_members, for_stewards
from stewardship.campaigns.models import Campaign
from stewardship.labels.decisions import Refused
from stewardship.review import saved_queues
from stewardship.review.filters import FILTERED, QueueFilter
from stewardship.review.models import Queue, SavedQueue
from stewardship.review.queue import VALIDATION
from stewardship.runs.models import Publication


@dataclass(frozen=True)
class _Row:
    queue: SavedQueue
    filters: QueueFilter
    counts: dict[str, int]
    may_delete: bool

    @property
    def screen(self) -> str:
        """The first review screen on which it has tasks."""
        return next((name for name in FILTERED if self.counts[name] and name != VALIDATION), Queue.REVIEW)


@never_cache
@for_members
def queues(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    publication, access = Publication.of(campaign), request.access
    filters = QueueFilter(request.GET, publication, access)
    context: dict[str, Any] = {"run": publication.run, "filters": filters, "name": request.POST.get("name", "")}
    if request.method == "POST":
        try:
            saved = saved_queues.save_queue(context["name"], filters, access)
        except (InputError, Refused) as error:
            context["refusal"] = error
        else:
            messages.success(request, _("The team can now work from “%(name)s”.") % {"name": saved.name})
            return redirect("queues", campaign.pk)
    context["counts"] = filters.backlog() if filters.query else None
    context["rows"] = [
        _Row(queue, stored, stored.backlog(), saved_queues.may_delete(queue, access))
        for queue in campaign.saved_queues.select_related("by").order_by("name")
        for stored in [QueueFilter.of(queue, publication, access)]
    ]
    return render(request, "review/queues.html", context)


@require_POST
@for_stewards
def delete_queue(request: CampaignRequest, campaign: Campaign, queue_id: int) -> HttpResponse:
    saved_queues.delete_queue(get_object_or_404(campaign.saved_queues, pk=queue_id), request.access)
    return redirect("queues", campaign.pk)
