"""A token stands for its user, with the permissions that they have on the pages."""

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
    """Whatever needs no more than a viewer changes nothing, even if it is posted."""
    access = access_to(campaign_id, request.user)
    access.require(role, changing=request.method != "GET" and role != Role.VIEWER)
    return access


def published(campaign: Campaign) -> tuple[Publication, Run]:
    publication = Publication.of(campaign)
    if publication.run is None:
        raise Refused("The campaign has no results yet. Start a run, and wait for it.")
    return publication, publication.run
