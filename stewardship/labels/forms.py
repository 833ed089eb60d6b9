"""The filters of the list of labels."""

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy

from stewardship.audit.forms import DayField, between
from stewardship.campaigns.access import Access
from stewardship.entities.search import LONGEST_QUERY, find_records
from stewardship.labels.models import Label, Origin, Relation, Verdict
from stewardship.runs.models import Publication

_ANY = {"": "Any"}


class LabelFilter(forms.Form):
    q = forms.CharField(label="Value or key", required=False, max_length=LONGEST_QUERY)
    verdict = forms.ChoiceField(label="Answer", required=False, choices=_ANY | dict(Verdict.choices))
    relation = forms.ChoiceField(
        label=gettext_lazy("Related as"), required=False, choices=_ANY | dict(Relation.choices)
    )
    origin = forms.ChoiceField(label="Asked in", required=False, choices=_ANY | dict(Origin.choices))
    steward = forms.CharField(required=False, max_length=150)
    since = DayField(label="From", required=False)
    until = DayField(label="To", required=False)
    stale = forms.BooleanField(label="Stale only", required=False)

    def labels(self, access: Access) -> QuerySet[Label]:
        """The labels that pass the filters. There are none if a filter is invalid."""
        if not self.is_valid():
            return Label.objects.none()
        given, publication = self.cleaned_data, Publication.of(access.campaign)
        records = find_records(publication, given["q"], access)[0] if given["q"] and publication.run else []
        conditions = {
            "q": Q(left__in=records) | Q(right__in=records),
            "verdict": Q(verdict=given["verdict"]),
            "relation": Q(decision__relation=given["relation"]),
            "origin": Q(decision__origin=given["origin"]),
            "steward": Q(decision__steward__iexact=given["steward"]),
            "stale": Q(is_stale=True),
        }
        labels = publication.campaign.labels.filter(between("decision__at", given["since"], given["until"]))
        return labels.filter(*(condition for name, condition in conditions.items() if given[name]))
