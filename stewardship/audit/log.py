from django.contrib.auth.models import AbstractUser

from stewardship.audit.models import Entry, Event


def log(
    campaign_id: int | None,
    by: AbstractUser | None,
    event: Event,
    what: str,
    *,
    before: object = "",
    after: object = "",
    record: int | None = None,
    entity_id: str = "",
) -> None:
    """Call it in the transaction that makes the change. No text may hold a record's key or values."""
    Entry.objects.create(
        campaign_id=campaign_id,
        by_id=by.pk if by else None,
        event=event,
        what=what,
        before=str(before),
        after=str(after),
        left=record,
        entity_id=entity_id,
    )
