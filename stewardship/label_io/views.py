"""The pages that import and export labels."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from matching.core import InputError
from stewardship.campaigns.access import CampaignRequest, for_members, for_stewards
from stewardship.campaigns.models import Campaign
from stewardship.jobs.progress import stages
from stewardship.label_io import uploads
from stewardship.label_io.checks import summary_of
from stewardship.label_io.formats.table import FORMATS
from stewardship.label_io.forms import CheckAgainForm, ExportForm, ImportForm
from stewardship.label_io.models import Import
from stewardship.label_io.sheet import sample_sheet, unanswered
from stewardship.labels.decisions import Refused
from stewardship.labels.models import Action
from stewardship.labels.undoable import undoable
from stewardship.web.downloads import table_download

_IMPORTS_SHOWN = 5


@for_members
def exchange(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    return _page(request, ImportForm())


@for_members
def export(request: CampaignRequest, campaign: Campaign) -> HttpResponseBase:
    form = ExportForm(request.GET)
    if not form.is_valid():
        return _page(request, ImportForm(), status=400)
    return form.export(request.access, exact="exact" in request.GET).download()


@for_stewards
def export_sample(request: CampaignRequest, campaign: Campaign) -> HttpResponseBase:
    return table_download(request, "sample", *sample_sheet(request.access))


@require_POST
@for_stewards
def import_labels(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    request.access.require_deciding_alone()
    form = ImportForm(request.POST, request.FILES)
    if not form.is_valid():
        return _page(request, form)
    return redirect("import", campaign.pk, uploads.receive(request.access, form.cleaned_data["file"], form.options).pk)


@for_stewards
def show_import(request: CampaignRequest, campaign: Campaign, import_id: int) -> HttpResponse:
    """A file's report. Posting to it checks the file again, with other options."""
    upload = _own_import(request, import_id)
    form = CheckAgainForm(upload, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with _told_if_refused(request):
            uploads.check_again(upload, request.access, form.options)
        return redirect("import", campaign.pk, upload.pk)
    context = {"upload": upload, "report": summary_of(upload), "form": form, "stages": stages(upload.job)}
    return render(request, "label_io/import.html#live" if request.htmx else "label_io/import.html", context)


@require_POST
@for_stewards
def confirm_import(request: CampaignRequest, campaign: Campaign, import_id: int) -> HttpResponse:
    with _told_if_refused(request):
        uploads.confirm(_own_import(request, import_id), request.access, request.POST.get("token", ""))
    return redirect("import", campaign.pk, import_id)


@require_POST
@for_stewards
def discard_import(request: CampaignRequest, campaign: Campaign, import_id: int) -> HttpResponse:
    with _told_if_refused(request):
        uploads.discard(_own_import(request, import_id))
    return redirect("exchange", campaign.pk)


def _own_import(request: CampaignRequest, import_id: int) -> Import:
    return get_object_or_404(request.campaign.imports.select_related("job"), pk=import_id, by=request.user)


@contextmanager
def _told_if_refused(request: CampaignRequest) -> Iterator[None]:
    try:
        yield
    except (InputError, Refused) as error:
        messages.error(request, str(error))


def _page(request: CampaignRequest, upload: ImportForm, status: int = 200) -> HttpResponse:
    campaign, access = request.campaign, request.access
    imports = campaign.actions.filter(kind=Action.Kind.IMPORT).exclude(batch__holds=False).order_by("-pk")
    recent = imports.select_related("by", "undone_by", "label_import").annotate(labels=Count("decisions"))
    may_undo = undoable(listed := list(recent[:_IMPORTS_SHOWN]), access)
    context = {
        "upload": upload,
        "form": ExportForm(request.GET),
        "formats": FORMATS,
        "unanswered": unanswered(campaign).count(),
        "waiting": campaign.imports.filter(by=request.user, action=None).defer("report").order_by("-pk"),
        "imports": [(one, one.pk in may_undo) for one in listed],
    }
    return render(request, "label_io/exchange.html", context, status=status)
