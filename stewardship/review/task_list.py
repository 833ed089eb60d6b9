"""The list of tasks, with its search."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from stewardship.campaigns.access import Access
from stewardship.campaigns.values import legible
from stewardship.entities.entity import WITH_VALUES
from stewardship.entities.models import Membership
from stewardship.entities.search import LONGEST_QUERY, find_records
from stewardship.labels.decisions import labels_of
from stewardship.review.cleaned import Cleaned
from stewardship.review.filters import ANY, QueueFilter, has_record
from stewardship.review.models import OPEN, Outcome, Queue, State, Task
from stewardship.review.queue import current
from stewardship.review.remarks import visible_comments
from stewardship.review.side_by_side import Span, mark_differences, shown_spans
from stewardship.review.spellings import spellings_of
from stewardship.runs.models import Publication, Run
from stewardship.storage.id_lists import id_list

_STATES = {"": [*OPEN, State.TO_VALIDATE], "open": OPEN}
_COLUMNS_SHOWN, _LONGEST_SHOWN = 3, 60


class TaskFilter(QueueFilter):
    q = forms.CharField(label=_("Search"), required=False, max_length=LONGEST_QUERY)
    state = forms.ChoiceField(
        label=_("State"),
        required=False,
        choices={"": _("Unresolved"), "open": _("Unanswered"), **dict(State.choices), "any": ANY[""]},
    )
    kind = forms.ChoiceField(label=_("Kind"), required=False, choices=ANY | dict(Queue.choices))

    def __init__(self, data: Mapping[str, Any], publication: Publication, access: Access) -> None:
        super().__init__(data, publication, access)
        self.fields["q"].widget.attrs["placeholder"] = _("Value, key, comment or task number")

    def tasks(self) -> QuerySet[Task]:
        """The tasks that pass the filters. Empty if a filter is invalid."""
        if not self.is_valid():
            return Task.objects.none()
        given, tasks = self.cleaned_data, current(self.publication).exclude(outcome=Outcome.WITHDRAWN)
        if given["state"] != "any":
            tasks = tasks.filter(state__in=_STATES.get(given["state"], [given["state"]]))
        tasks = tasks.filter(self.condition, Q(queue=given["kind"]) if given["kind"] else Q())
        return tasks.filter(self._mentioning(given["q"])) if given["q"] and self.publication.run else tasks

    def _mentioning(self, wanted: str) -> Q:
        about = has_record(self.publication, "pk__in", id_list(find_records(self.publication, wanted, self.access)[0]))
        comments = visible_comments(self.access.user).filter(
            task__campaign=self.publication.campaign_id, text__icontains=wanted
        )
        number = int(wanted) if wanted.isascii() and wanted.isdigit() and len(wanted) < 19 else 0
        return about | Q(pk__in=comments.values("task")) | Q(pk=number)


@dataclass(frozen=True)
class TaskRow:
    task: Task
    sides: list[tuple[Membership, list[Span]]]
    answer: str
    comments: int

    @property
    def seen(self) -> str:
        return " ".join(str(member.version_id) for member, _ in self.sides)


def task_rows(tasks: list[Task], publication: Publication, access: Access, column: str = "") -> list[TaskRow]:
    """Each task with its records' first few values, and with their values in `column`."""
    run, ids = publication.run, {end for task in tasks for end in task.ends}
    assert run
    found = Membership.objects.at(publication.generation).filter(record__in=ids).select_related(*WITH_VALUES)
    members = {one.record_id: one for one in found}
    gists = _Gists(list(members.values()), run, access, column)
    labels = labels_of([task.ends for task in tasks if task.is_pair and task.state == State.RESOLVED])
    comments = dict(visible_comments(access.user).filter(task__in=tasks).values_list("task").annotate(count=Count("*")))
    rows = []
    for task in tasks:
        ends = [end for end in dict.fromkeys(task.ends) if end in members]
        marked = gists.marked(ends[0], ends[-1]) if ends else ()
        answer = labels[task.ends].get_verdict_display() if task.ends in labels else task.get_outcome_display()
        sides = [(members[end], spans) for end, spans in zip(ends, marked, strict=False)]
        rows.append(TaskRow(task, sides, answer if task.state == State.RESOLVED else "", comments.get(task.pk, 0)))
    return rows


class _Gists:
    """The first few values of some records, and their values in one further column."""

    def __init__(self, members: list[Membership], run: Run, access: Access, column: str) -> None:
        self._columns = list(dict.fromkeys([*run.field_columns[:_COLUMNS_SHOWN], *filter(None, [column])]))
        self._access, self._places = access, {member.record_id: at for at, member in enumerate(members)}
        self._values = [run.values_of(member.version) for member in members]
        sources = [one.record.source.name for one in members]
        self._cleaned = Cleaned.by_run(run, members) or Cleaned.of(self._values, sources, run.rules, self._columns)
        self._spellings = {name: spellings_of(run.rules, self._cleaned.fields.get(name)) for name in self._columns}

    def marked(self, one: int, other: int) -> list[list[Span]]:
        """Two records' values, marked where they differ once cleaned."""
        places, sides = [self._places[one], self._places[other]], [list[Span](), list[Span]()]
        for name in self._columns:
            texts = [legible(self._values[at][name])[:_LONGEST_SHOWN] for at in places]
            field = self._cleaned.fields.get(name)
            is_plain = self._cleaned.are_equal(field, *places) or any(
                self._cleaned.is_blank(field, at) for at in places
            )
            marks = (
                [[Span(text, False)] for text in texts]
                if is_plain
                else list(mark_differences(texts[0], texts[1], self._spellings[name]))
            )
            if name in self._access.masked and any(span.differs for spans in marks for span in spans):
                # A mark on one side alone would show that the other is a part of it.
                marks = [[Span(text, True)] for text in texts]
            marks = [shown_spans(self._access, name, spans) for spans in marks]
            for side, text, spans in zip(sides, texts, marks, strict=True):
                if text:
                    side += [Span(" · ", False), *spans] if side else spans
        return sides
