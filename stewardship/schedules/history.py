"""Forget the times of long ago. The audit log keeps each one's start, loads and writes."""

from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from stewardship.databases.models import Write
from stewardship.schedules.models import Occurrence
from stewardship.sources.models import Load
from stewardship.storage.rows import change_in_batches, unguarded

_KEPT = timedelta(days=90)
_COST_OF_A_CASCADE = 10


def delete_old_history() -> None:
    """Delete old occurrences, writes and scheduled loads that changed nothing, but never the last of their kind."""
    long_ago = timezone.now() - _KEPT
    later_time = Occurrence.objects.filter(schedule=OuterRef("schedule"), pk__gt=OuterRef("pk"))
    later_write = Write.objects.filter(destination=OuterRef("destination"), pk__gt=OuterRef("pk"))
    # A source's last stored extract says how it is read.
    later_load = Load.objects.filter(source=OuterRef("source"), job__gt=OuterRef("job"), is_scheduled=True)
    idle_loads = Load.objects.filter(is_scheduled=True, generation=None).exclude(counts={})
    for rows in (
        Occurrence.objects.filter(Exists(later_time), ended_at__lt=long_ago),
        Write.objects.filter(Exists(later_write), job__ended_at__lt=long_ago),
        idle_loads.filter(Exists(later_load.exclude(counts={})), job__ended_at__lt=long_ago),
    ):
        change_in_batches(rows, lambda some: some.delete()[0], unguarded, _COST_OF_A_CASCADE)
