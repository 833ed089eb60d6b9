"""The download of a campaign's relations."""

from django.http import Http404, HttpResponseBase

from stewardship.campaigns.access import CampaignRequest, for_members
from stewardship.campaigns.models import Campaign
from stewardship.relations.listing import relations_export
from stewardship.runs.models import Publication
from stewardship.web.downloads import table_download


@for_members
def export_relations(request: CampaignRequest, campaign: Campaign) -> HttpResponseBase:
    request.access.require_exporting()
    publication = Publication.of(campaign)
    if publication.run is None:
        raise Http404("The campaign has no results yet.")
    return table_download(request, "relations", *relations_export(publication, publication.run, request.user))
