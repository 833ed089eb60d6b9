"""The function that adds an entry to the audit log."""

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
    """Add an entry. Call it in the transaction that makes the change.

    No text may hold a record's key or values, because erasing a record does not reach the log.
    """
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
