"""The list of tasks, and its filters."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from stewardship.entities.entity import WITH_VALUES, gist
from stewardship.entities.models import Membership
from stewardship.entities.search import LONGEST_QUERY, find_records
from stewardship.labels.decisions import labels_of
from stewardship.review.assignments import team_of
from stewardship.review.models import OPEN, Comment, Outcome, Priority, Queue, State, Task
from stewardship.review.queue import current
from stewardship.review.side_by_side import Span, mark_differences
from stewardship.runs.models import Publication

_ANY, _POOL = {"": "Any"}, "(nobody)"
_STATES = {"": [*OPEN, State.TO_VALIDATE], "open": OPEN}


class TaskFilter(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=LONGEST_QUERY)
    state = forms.ChoiceField(
        required=False, choices={"": "Unresolved", "open": _("Unanswered"), **dict(State.choices), "any": "Any"}
    )
    kind = forms.ChoiceField(required=False, choices=_ANY | dict(Queue.choices))
    assignee = forms.ChoiceField(required=False)
    priority = forms.ChoiceField(required=False, choices=_ANY | {one.name.lower(): one.label for one in Priority})
    overdue = forms.BooleanField(required=False)

    def __init__(self, data: Any, publication: Publication) -> None:
        super().__init__(data)
        self.publication = publication
        names = [_POOL, *team_of(publication.campaign).values_list("username", flat=True)]
        self.fields["assignee"].choices = _ANY | {name: name for name in names}  # type: ignore[attr-defined]
        self.fields["q"].widget.attrs["placeholder"] = "Value, key, comment or task number"

    def tasks(self) -> QuerySet[Task]:
        """The tasks that pass the filters. Empty if a filter is invalid."""
        if not self.is_valid():
            return Task.objects.none()
        given, tasks = self.cleaned_data, current(self.publication).exclude(outcome=Outcome.WITHDRAWN)
        if given["state"] != "any":
            tasks = tasks.filter(state__in=_STATES.get(given["state"], [given["state"]]))
        conditions = {
            "kind": Q(queue=given["kind"]),
            "assignee": Q(assignee=None) if given["assignee"] == _POOL else Q(assignee__username=given["assignee"]),
            "priority": Q(priority=Priority[given["priority"].upper() or "NORMAL"]),
            "overdue": overdue(),
        }
        tasks = tasks.filter(*(condition for name, condition in conditions.items() if given[name]))
        return tasks.filter(self._mentioning(given["q"])) if given["q"] and self.publication.run else tasks

    def _mentioning(self, wanted: str) -> Q:
        records, _ = find_records(self.publication, wanted)
        comments = Comment.objects.filter(task__campaign=self.publication.campaign_id, text__icontains=wanted)
        number = int(wanted) if wanted.isascii() and wanted.isdigit() and len(wanted) < 19 else 0
        return Q(left__in=records) | Q(right__in=records) | Q(pk__in=comments.values("task")) | Q(pk=number)


def overdue() -> Q:
    return Q(due__lt=timezone.localdate()) & ~Q(state=State.RESOLVED)


@dataclass(frozen=True)
class TaskRow:
    task: Task
    sides: list[tuple[Membership, list[Span]]]
    answer: str
    comments: int

    @property
    def seen(self) -> str:
        return " ".join(str(member.version_id) for member, _ in self.sides)


def task_rows(tasks: list[Task], publication: Publication) -> list[TaskRow]:
    run, ids = publication.run, {end for task in tasks for end in task.ends}
    assert run
    found = Membership.objects.at(publication.generation).filter(record__in=ids).select_related(*WITH_VALUES)
    members = {one.record_id: one for one in found}
    texts = {record: gist(member.version, run) for record, member in members.items()}
    labels = labels_of([task.ends for task in tasks if task.is_pair and task.state == State.RESOLVED])
    comments = dict(Comment.objects.filter(task__in=tasks).values_list("task").annotate(count=Count("*")))
    rows = []
    for task in tasks:
        ends = [end for end in dict.fromkeys(task.ends) if end in members]
        marked = mark_differences(texts[ends[0]], texts[ends[-1]]) if ends else ()
        answer = labels[task.ends].get_verdict_display() if task.ends in labels else task.get_outcome_display()
        sides = [(members[end], spans) for end, spans in zip(ends, marked, strict=False)]
        rows.append(TaskRow(task, sides, answer if task.state == State.RESOLVED else "", comments.get(task.pk, 0)))
    return rows
