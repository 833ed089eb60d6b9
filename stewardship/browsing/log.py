"""The audit trail, filtered, with its records named."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q, QuerySet
from django.utils import timezone

from matching.results.frames import timestamp
from stewardship.audit.models import Entry, Event
from stewardship.entities.models import Membership
from stewardship.labels.models import Batch
from stewardship.sources.models import Record, Source

COLUMNS = ["entry", "at", "campaign", "by", "event", "what", "left", "right", "entity_id", "before", "after"]
_ENTRIES_AT_ONCE = 2_000


class DayField(forms.DateField):
    widget = forms.DateInput(attrs={"type": "date"})
    default_validators = [MinValueValidator(date(1970, 1, 2)), MaxValueValidator(date(9000, 1, 1))]


def between(field: str, first: date | None, last: date | None) -> Q:
    """Both days included."""
    bounds = {"gte": first, "lt": last and last + timedelta(1)}
    return Q(
        **{f"{field}__{how}": timezone.make_aware(datetime.combine(day, time())) for how, day in bounds.items() if day}
    )


class LogFilter(forms.Form):
    event = forms.ChoiceField(required=False, choices={"": "Any"} | dict(Event.choices))
    by = forms.CharField(label="Person", required=False, max_length=150)
    about = forms.CharField(label="Source key or entity id", required=False, max_length=255)
    since = DayField(label="From", required=False)
    until = DayField(label="To", required=False)

    def entries(self, campaign_id: int | None) -> QuerySet[Entry]:
        """Of one campaign, or of the whole installation. None, if a filter is wrong."""
        if not self.is_valid():
            return Entry.objects.none()
        given, entries = self.cleaned_data, Entry.objects.select_related("by")
        entries = entries.exclude(batch__in=Batch.objects.filter(holds=False).values("pk"))
        entries = entries.filter(campaign_id=campaign_id) if campaign_id else entries
        entries = entries.filter(between("at", given["since"], given["until"]))
        conditions = {"event": Q(event=given["event"]), "by": Q(by__username__iexact=given["by"])}
        if given["about"]:
            conditions["about"] = _about(given["about"], campaign_id)
        return entries.filter(*(condition for name, condition in conditions.items() if given[name]))


def _about(wanted: str, campaign_id: int | None) -> Q:
    within = {"campaign": campaign_id} if campaign_id else {}
    records = list(
        Record.objects.filter(source__in=list(Source.objects.filter(**within)), key=wanted).values_list("pk", flat=True)
    )
    members = Membership.objects.filter(**within, entity_id=wanted.upper()).values("record")
    return (
        Q(entity_id=wanted.upper())
        | Q(left__in=records)
        | Q(right__in=records)
        | Q(left__in=members)
        | Q(right__in=members)
    )


@dataclass(frozen=True)
class Line:
    entry: Entry
    left: str
    right: str


def lines(entries: Iterable[Entry]) -> Iterator[Line]:
    remaining = iter(entries)
    while some := list(islice(remaining, _ENTRIES_AT_ONCE)):
        ids = {record for entry in some for record in (entry.left, entry.right) if record}
        named = Record.objects.select_related("source").in_bulk(ids)
        for entry in some:
            left, right = (str(named.get(pk, f"record {pk}")) if pk else "" for pk in (entry.left, entry.right))
            yield Line(entry, left, right)


def exported(entries: QuerySet[Entry]) -> Iterator[list[object]]:
    """Rows under `COLUMNS`, the oldest first."""
    for line in lines(entries.order_by("pk").iterator(_ENTRIES_AT_ONCE)):
        one = line.entry
        who = [one.pk, timestamp(one.at.astimezone(UTC)), one.campaign_id, one.by and one.by.username]
        yield [*who, one.event, one.what, line.left, line.right, one.entity_id, one.before, one.after]
