"""Log who has seen or exported sensitive values."""

from collections.abc import Callable, Collection
from datetime import timedelta

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Entry, Event
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Campaign
from stewardship.web.middleware import Unavailable

Handler = Callable[[HttpRequest], HttpResponse]

_COUNTS_ONCE_IN = timedelta(hours=1)
_ENTRIES_READ = 200


def reveals_logged(get_response: Handler) -> Handler:
    """The middleware that logs what `shown` has revealed. If it cannot, the values are not sent."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response, access = get_response(request), getattr(request, "access", None)
        if access and access.revealed:
            try:
                _log_seen(request, access)
            except DatabaseError as error:
                if refusal := Unavailable(get_response).process_exception(request, error):
                    return refusal
                raise
        return response

    return middleware


def reveal_all(access: Access) -> None:
    """For an owner's page that shows values as their files have them, under any names."""
    access.revealed.update(access.campaign.sensitive_columns)


def log_exported(campaign: Campaign, by: User | None, what: str, columns: Collection[str]) -> None:
    """Log the sensitive ones among the columns that an export gives unmasked."""
    if sensitive := campaign.sensitive_columns.intersection(columns):
        log(campaign.pk, by, Event.REVEAL, f"Exported sensitive values in {what}", after=_listed(sensitive))


def _log_seen(request: HttpRequest, access: Access) -> None:
    route, token, entity_id = request.resolver_match, access.user.token, ""
    assert route
    if token:
        # By operation, as a program may read every entity by its own address.
        what = f"Read sensitive values by {route.url_name}, with the token “{token.name}”"
    else:
        what, entity_id = f"Saw sensitive values at {request.path}", route.kwargs.get("entity_id", "").upper()
    columns, entries = (
        _listed(access.revealed),
        Entry.objects.filter(campaign_id=access.campaign.pk, event=Event.REVEAL),
    )
    latest = entries.order_by("-pk").values_list("at", "by", "what", "after")[:_ENTRIES_READ]
    since = timezone.now() - _COUNTS_ONCE_IN
    if not any(at > since and said == [access.user.pk, what, columns] for at, *said in latest):
        log(access.campaign.pk, access.user, Event.REVEAL, what, after=columns, entity_id=entity_id)


def _listed(columns: Collection[str]) -> str:
    return ", ".join(sorted(columns))
