"""Authentication and permissions in the API. A token has the permissions that its user has on the pages."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from stewardship.accounts.access import Request
from stewardship.accounts.models import User
from stewardship.accounts.tokens import user_of
from stewardship.campaigns.access import Access, access_to
from stewardship.campaigns.models import Campaign, Role
from stewardship.labels.decisions import Refused
from stewardship.runs.models import Publication, Run


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := user_of(token):
            request.user = user
        return user


def allowed(request: Request, campaign_id: int, role: Role = Role.VIEWER) -> Access:
    """The caller's access to a campaign, if they have this role.

    An operation that a viewer may call changes nothing in the campaign, even by POST, so it works on an archived one
    too. One that stores anything else must call `require_writing` itself.
    """
    access = access_to(campaign_id, request.user)
    access.require(role, changing=request.method != "GET" and role != Role.VIEWER)
    # For the log of who has seen sensitive values.
    vars(request)["access"] = access
    return access


def exporting(request: Request, campaign_id: int) -> Access:
    """The caller's access to a campaign, if they have the right to export."""
    access = allowed(request, campaign_id)
    access.require_exporting()
    return access


def published(campaign: Campaign) -> tuple[Publication, Run]:
    """The campaign's publication and its run. The request is refused if there are no results yet."""
    publication = Publication.of(campaign)
    if publication.run is None:
        raise Refused("The campaign has no results yet. Start a run, and wait for it.")
    return publication, publication.run
