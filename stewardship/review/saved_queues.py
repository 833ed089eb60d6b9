"""Save a filter under a name, so that the team can work from it, and delete it again."""

import polars as pl
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from matching.core import InputError
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Role
from stewardship.entities.columns import CONTAINS, folded, records_where
from stewardship.labels.decisions import Refused
from stewardship.review.filters import QueueFilter
from stewardship.review.models import LONGEST_QUEUE_NAME, SavedQueue
from stewardship.runs.models import Publication
from stewardship.sources.models import Record
from stewardship.storage.rows import Guard, short_transaction

MOST_QUEUES = 50
"""The page of queues counts the tasks of each."""


@transaction.atomic
def save_queue(name: str, filters: QueueFilter, access: Access) -> SavedQueue:
    """Save a filter. The queue holds whichever tasks pass it, also those of later runs."""
    access.require(Role.STEWARD, changing=True)
    name, campaign = " ".join(name.replace("\0", "").split()), access.campaign
    if not 0 < len(name) <= LONGEST_QUEUE_NAME:
        raise InputError(_("Give the queue a name of up to %(most)s characters.") % {"most": LONGEST_QUEUE_NAME})
    for field, faults in filters.errors.items():
        raise InputError(f"{filters[field].label}: {faults[0]}")
    if filters.saved:
        raise InputError(_("A saved queue cannot hold another. Set its conditions instead."))
    if not filters.own:
        raise InputError(_("Set at least one condition."))
    campaign.lock()
    names = [taken.casefold() for taken in campaign.saved_queues.values_list("name", flat=True)]
    if name.casefold() in names:
        raise Refused(_("There is already a queue named “%(name)s”.") % {"name": name})
    if len(names) >= MOST_QUEUES:
        raise Refused(_("A campaign can have %(most)s saved queues. Delete one first.") % {"most": MOST_QUEUES})
    queue = campaign.saved_queues.create(name=name, filters=filters.storable(), by=access.user)
    # Its name and its filter may quote a record, which the log must not.
    log(campaign.pk, access.user, Event.TASK, f"Saved queue {queue.pk}")
    return queue


def may_delete(queue: SavedQueue, access: Access) -> bool:
    return access.validates or (access.decides and queue.by_id == access.user.pk)


@transaction.atomic
def delete_queue(queue: SavedQueue, access: Access) -> None:
    """Delete a saved queue. Its tasks stay."""
    access.require(Role.STEWARD, changing=True)
    if not may_delete(queue, access):
        raise PermissionDenied(_("Only whoever saved a queue, or a validator, can delete it."))
    if SavedQueue.objects.filter(pk=queue.pk).delete()[0]:
        log(queue.campaign_id, access.user, Event.TASK, f"Deleted saved queue {queue.pk}")


def delete_queues_quoting(record: Record, guard: Guard) -> None:
    """Delete the queues whose name or value quotes what only this record has. Call it before the record is emptied."""
    campaign = record.source.campaign
    if not (run := Publication.of(campaign).run) or not (queues := list(campaign.saved_queues.all())):
        return
    values = [value for version in record.versions.all() for value in version.values.values()]
    cells = set(folded(pl.Series(values, dtype=pl.String))) - {""}
    for queue in queues:
        texts = set(folded(pl.Series([queue.name, queue.filters.get("value", "")]))) - {""}
        quoted = {min(text, cell, key=len) for text in texts for cell in cells if text in cell or cell in text}
        if any(set(records_where(run, "", CONTAINS, text)) <= {record.pk} for text in quoted):
            with short_transaction(guard):
                log(campaign.pk, None, Event.TASK, f"Deleted saved queue {queue.pk}, which quoted an erased record")
                queue.delete()
