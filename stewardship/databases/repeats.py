"""A campaign's database sources: those whose latest stored extract is to be read again."""

from django.db import transaction
from django.db.models import Max

from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.models import Campaign
from stewardship.databases.models import Extract
from stewardship.sources.models import Source
from stewardship.storage.ordering import ByCodePoint


def repeated_extracts(campaign: Campaign) -> list[Extract]:
    """One for each source. Only a stored load counts, so a mistyped query does not replace one that works."""
    stored = campaign.extracts.filter(is_repeated=True, connection__isnull=False, load__source__is_removed=False)
    latest = stored.exclude(load__counts={}).values("load__source").annotate(last=Max("load__job")).values("last")
    found = campaign.extracts.filter(load__job__in=latest).select_related("connection", "load__source")
    return list(found.order_by(ByCodePoint("load__source__name")))


@transaction.atomic
def disconnect(source: Source, user: User) -> None:
    """Stop reading a source from its database. Its records stay."""
    if Extract.objects.filter(load__source=source, is_repeated=True).update(is_repeated=False):
        what = f"Stopped reading {source} from a database"
        log(source.campaign_id, user, Event.SOURCE, what, before="connected", after="not connected")
