"""The filter that narrows the review screen, the list of tasks and the API alike, and that a saved queue stores."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from typing import Any, Self

from django import forms
from django.db.models import Count, Exists, OuterRef, Q, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from matching.model import FULL
from stewardship.campaigns.access import Access, masked_refusal
from stewardship.campaigns.values import MASK, shown
from stewardship.entities.columns import BLANK, CONTAINS, records_where
from stewardship.entities.entity import ordered_columns
from stewardship.entities.models import Membership, crosswalk
from stewardship.entities.search import LONGEST_QUERY
from stewardship.review.assignments import team_of
from stewardship.review.models import OPEN, PAIR_QUEUES, Priority, Queue, SavedQueue, State
from stewardship.review.queue import VALIDATION, current
from stewardship.runs.models import Publication
from stewardship.sources.models import Record
from stewardship.storage.id_lists import IdsIn, id_list
from stewardship.storage.ordering import ByCodePoint

ANY, POOL = {"": gettext_lazy("Any")}, "(nobody)"
FILTERED = (Queue.REVIEW.value, Queue.GROUPS.value, Queue.GOLDEN.value, VALIDATION)
"""The queues that can be worked through a filter. A sample's draws and teaching questions must be answered in order."""
_KEPT_PATTERN = "kept_pattern"
_TESTS = {
    "": gettext_lazy("contains"),
    "is": gettext_lazy("is"),
    "starts": gettext_lazy("starts with"),
    BLANK: gettext_lazy("is blank"),
}


def _score_field(label: Any) -> forms.DecimalField:
    return forms.DecimalField(label=label, required=False, min_value=0, max_value=100, decimal_places=2)


class QueueFilter(forms.Form):
    """Conditions on tasks, all of which must hold. One on records holds if any of a task's records meets it."""

    saved_queue = forms.ModelChoiceField(
        SavedQueue.objects.none(), label=gettext_lazy("Saved queue"), required=False, empty_label=ANY[""]
    )
    min_score = _score_field(gettext_lazy("Score from (%)"))
    below_score = _score_field(gettext_lazy("Score below (%)"))
    pattern = forms.ChoiceField(label=gettext_lazy("Pattern"), required=False)
    drawn = forms.BooleanField(label=gettext_lazy("Only its drawn pairs"), required=False)
    source = forms.ChoiceField(label=gettext_lazy("Source"), required=False)
    other_source = forms.ChoiceField(label=gettext_lazy("Other source"), required=False)
    column = forms.ChoiceField(label=gettext_lazy("Column"), required=False)
    test = forms.ChoiceField(label=gettext_lazy("Test"), required=False, choices=_TESTS)
    value = forms.CharField(label=gettext_lazy("Value"), required=False, max_length=LONGEST_QUERY)
    assignee = forms.ChoiceField(label=gettext_lazy("Assignee"), required=False)
    priority = forms.ChoiceField(
        label=gettext_lazy("Priority"), required=False, choices=ANY | {one.name.lower(): one.label for one in Priority}
    )
    overdue = forms.BooleanField(label=gettext_lazy("Overdue"), required=False)

    def __init__(
        self, data: Mapping[str, Any], publication: Publication, access: Access, kept: Mapping[str, Any] | None = None
    ) -> None:
        """`kept` is the copy of its pattern that a saved queue has."""
        super().__init__(data)
        self.publication, self.access, self._is_anothers = publication, access, False
        campaign, fields = access.campaign, dict[str, Any](self.fields)
        sources = campaign.sources.order_by(ByCodePoint("name")).values_list("name", flat=True)
        offered = {
            "source": sources,
            "other_source": sources,
            "column": ordered_columns(publication.run) if publication.run else [],
            "assignee": [POOL, *team_of(campaign).values_list("username", flat=True)],
        }
        for name, values in offered.items():
            fields[name].choices = ANY | {one: one for one in values}
        run = publication.run
        self._patterns = {str(one.pk): one for one in campaign.patterns.select_related("lot").order_by("pk")}
        if kept and run:
            copy, traits = campaign.patterns.model(campaign=campaign, **kept), {one.name for one in run.rules.traits}
            # Without one of its fields it would match nothing, and the queue would pass for finished.
            if all(part.letters.keys() <= traits for part in copy.parts):
                self._patterns[data["pattern"]] = copy
        self._pattern_names = {pk: one.name(run) for pk, one in self._patterns.items()} if run else {}
        fields["pattern"].choices = ANY | self._pattern_names
        fields["pattern"].error_messages["invalid_choice"] = _("That pattern has been split or regrouped.")
        fields["saved_queue"].queryset = campaign.saved_queues.order_by("name")

    @staticmethod
    def of(queue: SavedQueue, publication: Publication, access: Access) -> "QueueFilter":
        stored = QueueFilter(queue.filters, publication, access, queue.filters.get(_KEPT_PATTERN))
        stored._is_anothers = queue.by_id != access.user.pk
        return stored

    @classmethod
    def given(cls, data: Mapping[str, Any], publication: Publication, access: Access) -> Self | None:
        """None if nothing is filtered, which spares the review screen the queries for the choices."""
        return cls(data, publication, access) if any(data.get(name) for name in cls.base_fields) else None

    def clean(self) -> None:
        given = self.cleaned_data
        least, below = given.get("min_score"), given.get("below_score")
        if least is not None and below is not None and below <= least:
            self.add_error("below_score", _("It must be above the score that the range starts from."))
        if given.get("drawn") and given.get("pattern") == "":
            self.add_error("pattern", _("Choose the pattern that the pairs were drawn from."))
        if given.get("test") == BLANK and given.get("column") == "":
            self.add_error("column", _("Choose the column that is blank."))
        if given.get("column") and given.get("test") != BLANK and given.get("value") == "":
            self.add_error("value", _("Give the value to look for in that column."))
        if given.get("column") in self.access.masked and given.get("test") != BLANK:
            self.add_error("column", masked_refusal(given["column"]))
        # A queue whose source or column has gone must not quietly become a wider one.
        if self._stored and self._stored.is_masked:
            self.add_error("saved_queue", masked_refusal(self._stored.data["column"]))
        elif self._stored and (name := next(iter(self._stored.errors), None)):
            fault = _("Its filter “%(name)s” no longer fits the campaign. Delete the queue, and save it again.")
            self.add_error("saved_queue", fault % {"name": self._stored[name].label})

    @property
    def is_masked(self) -> bool:
        """Whether it looks for a value in a column that is masked for this member."""
        return self.data.get("column") in self.access.masked and self.data.get("test") != BLANK

    @property
    def shown_value(self) -> str:
        """The value that it looks for. Someone else may have saved a sensitive one, to be found in any column."""
        value, column, run = self.data.get("value") or "", self.data.get("column"), self.publication.run
        if not (value and run and self._is_anothers):
            return value
        if not self.access.masked:
            return shown(self.access, column or "", value, exact=True)
        if column:
            return value if column in run.columns and column not in self.access.masked else MASK
        return value if records_where(run, "", CONTAINS, value, self.access.masked) else MASK

    @cached_property
    def _stored(self) -> "QueueFilter | None":
        saved = self.cleaned_data.get("saved_queue")
        return QueueFilter.of(saved, self.publication, self.access) if saved else None

    @cached_property
    def condition(self) -> Q:
        """The condition on tasks. No task meets that of a filter that is invalid."""
        return Q(*self._conditions()) if self.is_valid() else Q(pk=None)

    @cached_property
    def own(self) -> dict[str, str]:
        """What has been set, without a saved queue, as a query string has it."""
        names = (name for name in QueueFilter.base_fields if name != "saved_queue")
        given = {name: self.cleaned_data.get(name) for name in names} if self.is_valid() else {}
        if not given.get("value") and given.get("test") != BLANK:
            given.pop("test", None)
        return {name: _text(one) for name, one in given.items() if one not in (None, "") and one is not False}

    def storable(self) -> dict[str, Any]:
        """What a saved queue holds. It has a copy of its pattern's conditions, as each run makes the patterns anew."""
        if "pattern" not in self.own or "drawn" in self.own:
            return self.own
        pattern = self._patterns[self.own["pattern"]]
        return self.own | {_KEPT_PATTERN: {"conditions": pattern.conditions, "described": pattern.described}}

    @property
    def saved(self) -> SavedQueue | None:
        return self.cleaned_data["saved_queue"] if self.is_valid() else None

    @property
    def query(self) -> dict[str, str]:
        """The query string that gives this filter on another page."""
        return ({"saved_queue": str(self.saved.pk)} if self.saved else {}) | self.own

    def backlog(self) -> dict[str, int]:
        """How many of the tasks that pass wait in each queue that can be filtered."""
        counts = dict.fromkeys(FILTERED, 0)
        tasks = current(self.publication).filter(self.condition, state__in=[*OPEN, State.TO_VALIDATE])
        for state, queue, count in tasks.values_list("state", "queue").annotate(count=Count("*")):
            if (name := VALIDATION if state == State.TO_VALIDATE else queue) in counts:
                counts[name] += count
        return counts

    def in_words(self) -> Iterator[str]:
        """A phrase for each condition in `own`."""
        given = self.own
        sources = [given[name] for name in ("source", "other_source") if name in given]
        if "pattern" in given:
            phrase = _("drawn from “%(name)s”") if "drawn" in given else _("of the pattern “%(name)s”")
            yield phrase % {"name": self._pattern_names[given["pattern"]]}
        if "min_score" in given:
            yield _("score from %(score)s%%") % {"score": given["min_score"]}
        if "below_score" in given:
            yield _("score below %(score)s%%") % {"score": given["below_score"]}
        if len(sources) == 2:
            yield _("between %(one)s and %(other)s") % {"one": sources[0], "other": sources[1]}
        elif sources:
            yield _("with a record of %(source)s") % {"source": sources[0]}
        if "value" in given or "test" in given:
            phrases = {
                "": _("%(column)s contains “%(value)s”"),
                "is": _("%(column)s is “%(value)s”"),
                "starts": _("%(column)s starts with “%(value)s”"),
                BLANK: _("%(column)s is blank"),
            }
            column = given.get("column") or _("any column")
            yield phrases[given.get("test", "")] % {"column": column, "value": self.shown_value}
        if name := given.get("assignee"):
            yield _("in the pool") if name == POOL else _("assigned to %(name)s") % {"name": name}
        if "priority" in given:
            yield _("priority: %(priority)s") % {"priority": Priority[given["priority"].upper()].label}
        if "overdue" in given:
            yield _("overdue")

    def _conditions(self) -> Iterator[Q]:
        given, run = self.cleaned_data, self.publication.run
        if self._stored:
            yield self._stored.condition
        for name, lookup in (("min_score", "score__gte"), ("below_score", "score__lt")):
            if given[name] is not None:
                # Teaching and audit tasks hide their scores, which a range would give away.
                yield Q((lookup, int(given[name] * FULL / 100)), queue=Queue.REVIEW)
        if given["pattern"]:
            # As with a range of scores, a pattern would give away what teaching and audit tasks hide.
            pattern = self._patterns[given["pattern"]]
            yield Q(pattern.tasks(self.publication, only_drawn=given["drawn"]), queue=Queue.REVIEW)
        sources = [given[name] for name in ("source", "other_source") if given[name]]
        yield from (has_record(self.publication, "source__name", name) for name in sources)
        if len(sources) == 2:
            one, other = sources
            between = Q(left__source__name=one, right__source__name=other)
            yield between | Q(left__source__name=other, right__source__name=one) | ~Q(queue__in=PAIR_QUEUES)
        if run and (given["value"] or given["test"] == BLANK):
            records = records_where(run, given["column"], given["test"] or CONTAINS, given["value"], self.access.masked)
            yield has_record(self.publication, "pk__in", id_list(records))
        if given["assignee"]:
            yield Q(assignee=None) if given["assignee"] == POOL else Q(assignee__username=given["assignee"])
        if given["priority"]:
            yield Q(priority=Priority[given["priority"].upper()])
        if given["overdue"]:
            yield overdue()


def has_record(publication: Publication, lookup: str, value: object) -> Q:
    """The tasks of which a record passes a lookup: either of a pair, any of a group, or any of a golden record's."""
    in_group = Record.objects.filter(Q((lookup, value)), pk__in=IdsIn(OuterRef("records")))
    entity = Membership.objects.at(publication.generation).filter(record=OuterRef(OuterRef("left")))
    in_entity = crosswalk(publication).filter(
        Q((f"record__{lookup}", value)), entity_id=Subquery(entity.values("entity_id")[:1])
    )
    return (
        Q((f"left__{lookup}", value))
        | Q((f"right__{lookup}", value))
        | (Q(queue=Queue.GROUPS) & Q(Exists(in_group)))
        | (Q(queue=Queue.GOLDEN) & Q(Exists(in_entity)))
    )


def overdue() -> Q:
    return Q(due__lt=timezone.localdate()) & ~Q(state=State.RESOLVED)


def _text(given: object) -> str:
    return f"{given.normalize():f}" if isinstance(given, Decimal) else "on" if given is True else str(given)
