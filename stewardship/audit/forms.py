"""The filters of the audit log."""

from datetime import date, datetime, time, timedelta

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q, QuerySet
from django.utils import timezone

from stewardship.audit.models import Entry, Event
from stewardship.entities.models import Membership
from stewardship.labels.models import Batch
from stewardship.sources.models import Record, Source


class DayField(forms.DateField):
    widget = forms.DateInput(attrs={"type": "date"})
    default_validators = [MinValueValidator(date(1970, 1, 2)), MaxValueValidator(date(9000, 1, 1))]


def between(field: str, first: date | None, last: date | None) -> Q:
    """The condition that a time falls from the first day to the last, both included."""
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
        """The entries that pass the filters, of one campaign or of the installation. Empty if a filter is invalid."""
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
