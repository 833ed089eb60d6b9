"""The report as a part of the overview, and as a file."""

from django.http import Http404, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import mark_safe

from stewardship.campaigns.access import CampaignRequest, for_members
from stewardship.campaigns.models import Campaign
from stewardship.report.reports import campaign_report, report_download
from stewardship.report.standing import NotReady
from stewardship.runs.models import Publication
from stewardship.storage.backends import StorageError


def on_the_overview(publication: Publication, waiting: dict[str, int]) -> dict[str, object]:
    """What `report/overview.html` shows. The rest of the overview needs no files, so it outlasts their failure."""
    try:
        report = campaign_report(publication, waiting)
    except NotReady:
        return {"is_being_counted": True}
    except StorageError as error:
        return {"failure": error}
    entities = reverse("entities", args=[publication.campaign_id])
    # The engine's templates have escaped every name.
    sections = mark_safe(report.sections(lambda figure: f"{entities}?{figure.key}"))
    return {"sections": sections, "entities": report.count("entities")}


@for_members
def export_report(request: CampaignRequest, campaign: Campaign) -> HttpResponseBase:
    publication = Publication.of(campaign)
    if publication.run is None:
        raise Http404("The campaign has no results yet.")
    try:
        return report_download(publication, request.user)
    except NotReady as error:
        return render(request, "503.html", {"reason": error}, status=503)
