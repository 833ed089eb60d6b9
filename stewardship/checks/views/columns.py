"""The pages on which an owner sets what is checked in each column."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from matching.normalise import FIELD_TYPES
from stewardship.campaigns.access import CampaignRequest, for_owners
from stewardship.campaigns.models import Campaign
from stewardship.checks.forms import ColumnForm
from stewardship.checks.inspection import set_checks
from stewardship.entities.contents import ColumnSettings, column_settings, contents_of, guarded_columns
from stewardship.runs.models import Publication


@for_owners
def columns(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    run, rows = Publication.of(campaign).run, []
    if run:
        settings, types, guarded = column_settings(campaign, run), contents_of(run).types, guarded_columns(run)
        for name in run.columns:
            own = settings.get(name, ColumnSettings())
            rows.append((name, FIELD_TYPES[own.type or types.get(name, "text")].title, name in guarded, own))
    return render(request, "checks/columns.html", {"run": run, "rows": rows})


@for_owners
def column(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    run, name = Publication.of(campaign).run, request.GET.get("column", "")
    if run is None or name not in run.columns:
        raise Http404("The records have no such column.")
    settings = column_settings(campaign, run).get(name, ColumnSettings())
    form = ColumnForm(request.POST or None, settings, contents_of(run).types.get(name, "text"))
    if not form.is_valid():
        return render(request, "checks/column.html", {"form": form, "column": name})
    set_checks(request.access, run, {name: form.settings})
    messages.success(request, _("Saved. The golden records are being checked."))
    return redirect("checked-columns", campaign.pk)
