"""A campaign's destinations, and the jobs that write them."""

from django.db import transaction

from matching.core import InputError
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.models import Campaign
from stewardship.databases.connections import address_for, check_writable
from stewardship.databases.models import Connection, Destination, Write
from stewardship.databases.statements import split_new_name
from stewardship.databases.targets import Target
from stewardship.databases.writing import write_table
from stewardship.jobs.attempts import Attempt
from stewardship.jobs.models import UNFINISHED, State
from stewardship.jobs.scheduler import end_job, queue_locked, start_job

STEP = "write"


def start_writes(campaign: Campaign, user: User | None = None) -> list[Write]:
    """Queue a write of each destination. Each has a job, and writes what is published when its turn comes."""
    with queue_locked(campaign.serial_queue):
        return [start_write(destination, user) for destination in campaign.destinations.order_by("pk")]


def write_again(campaign: Campaign, user: User | None) -> None:
    """Queue a write of each destination that may already hold results."""
    with queue_locked(campaign.serial_queue):
        for destination in campaign.destinations.filter(writes__isnull=False).distinct().order_by("pk"):
            start_write(destination, user)


@transaction.atomic
def start_write(destination: Destination, user: User | None) -> Write:
    return destination.writes.create(job=start_job(destination.campaign.serial_queue, [STEP]), by=user)


def add_destination(
    campaign: Campaign, connection: Connection, content: str, table: str, user: User | None
) -> Destination:
    """Add a destination, unless the campaign already has it."""
    check_writable(connection)
    split_new_name(table := table.strip())
    with queue_locked(campaign.serial_queue):
        found, is_new = campaign.destinations.get_or_create(
            connection=connection, table=table, defaults={"content": content}
        )
        if found.content != content:
            raise InputError(f"{found} already takes the {found.get_content_display().lower()}. Name another table.")
        if is_new:
            log(campaign.pk, user, Event.CAMPAIGN, f"Added the destination {found}", after=content)
    return found


def remove_destination(destination: Destination, user: User) -> None:
    """Stop writing to a table, and cancel any write that is going. The table stays as it is."""
    with queue_locked(destination.campaign.serial_queue):
        for going in destination.writes.filter(job__state__in=UNFINISHED).order_by("-pk"):
            end_job(going.job, State.CANCELLED)
        what = f"Removed the destination {destination}"
        log(destination.campaign_id, user, Event.CAMPAIGN, what, before=destination.content)
        destination.delete()


def write_destination(attempt: Attempt) -> None:
    for write in Write.objects.filter(job=attempt.step.job).select_related("destination__campaign", "by"):
        destination = write.destination
        address = address_for(destination.campaign, destination.connection, writing=True)
        target = Target.of(destination.campaign, destination.content, destination.table)
        Write.objects.filter(pk=write.pk).update(counts=write_table(address, target, write.by, attempt.guard))
