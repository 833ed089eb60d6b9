"""Archive, restore or delete a campaign. Only its entries in the audit log outlast a deletion."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import CASCADE, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete
from django.utils import timezone

from matching.core import InputError
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.models import Campaign
from stewardship.jobs.attempts import Attempt
from stewardship.jobs.models import UNFINISHED, Job, SerialQueue
from stewardship.jobs.scheduler import queue_locked, start_job
from stewardship.label_io.uploads import remove_uploads
from stewardship.runs.files import RunFiles
from stewardship.runs.models import Publication
from stewardship.sources.models import Record, RecordVersion
from stewardship.sources.previews import preview_queue
from stewardship.storage.rows import Guard, delete_rows
from stewardship.storage.sessions import empty_write_ahead_log


@transaction.atomic
def archive(campaign: Campaign, user: User) -> None:
    if Campaign.objects.filter(pk=campaign.pk, archived_at=None).update(archived_at=timezone.now()):
        log(campaign.pk, user, Event.CAMPAIGN, "Archived the campaign", before="in use", after="archived")


@transaction.atomic
def restore(campaign: Campaign, user: User) -> None:
    if campaign.deletion_id:
        raise InputError("Part of this campaign has been deleted, so it cannot be restored. Delete it again.")
    if Campaign.objects.filter(pk=campaign.pk, deletion=None).exclude(archived_at=None).update(archived_at=None):
        log(campaign.pk, user, Event.CAMPAIGN, "Restored the campaign", before="archived", after="in use")


def delete_campaign(campaign: Campaign, user: User) -> None:
    """Hide a campaign, and queue its deletion behind any running job, which could still write files."""
    with queue_locked(campaign.serial_queue):
        if wanted := Campaign.objects.filter(pk=campaign.pk).exclude(deletion__state__in=UNFINISHED):
            wanted.update(deletion=start_job(campaign.serial_queue, ["delete"]), archived_at=timezone.now())
            before = "archived" if campaign.archived_at else "in use"
            log(campaign.pk, user, Event.CAMPAIGN, f"Deleted the campaign {campaign}", before=before, after="deleted")


def delete(attempt: Attempt) -> None:
    campaign = Campaign.objects.get(deletion=attempt.step.job)
    # Without it, no worker applies decisions any more.
    Publication.objects.filter(campaign=campaign).delete()
    for run in campaign.runs.all():
        RunFiles(run).folder.delete()
    for path in campaign.loads.exclude(file="").values_list("file", flat=True):
        default_storage.delete(path)
    remove_uploads(campaign)
    for rows in _contents(campaign):
        _delete_with_dependants(rows, attempt.guard)
    _delete_with_dependants(campaign.rule_sets.all(), attempt.guard)
    _delete_with_dependants(
        Job.objects.filter(serial_queue=campaign.serial_queue).exclude(pk=attempt.step.job_id), attempt.guard
    )
    SerialQueue.objects.filter(name=preview_queue(campaign)).delete()
    with queue_locked(campaign.serial_queue) as serial_queue:
        attempt.guard()
        campaign.delete()
        serial_queue.delete()
    empty_write_ahead_log()


def _contents(campaign: Campaign) -> Iterator[QuerySet[Any]]:
    """The campaign's rows by model, the last defined first, since models point only at earlier ones."""
    for model in reversed(list(apps.get_models())):
        if model is RecordVersion:
            yield RecordVersion.objects.filter(load__campaign=campaign)
        elif model is Record:
            yield Record.objects.filter(source__campaign=campaign)
        elif model._meta.app_label != "campaigns":
            owners = (field.name for field in model._meta.fields if field.related_model is Campaign)
            yield from (model._default_manager.filter(**{name: campaign}) for name in owners)


def _delete_with_dependants(rows: QuerySet[Any], guard: Guard) -> None:
    """Delete rows after what would cascade from them, so that no transaction grows with the dependants."""
    if not rows.exists():
        return
    relations: Iterable[Any] = get_candidate_relations_to_delete(rows.model._meta)
    for relation in relations:
        if relation.on_delete is CASCADE and relation.related_model is not rows.model:
            dependants = relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": rows})
            _delete_with_dependants(dependants, guard)
    delete_rows(rows, guard)
