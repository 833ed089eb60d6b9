"""Close the tasks that other answers have made unnecessary, and open them again if those are undone."""

from collections.abc import Collection

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When

from stewardship.campaigns.models import Campaign
from stewardship.labels.decisions import labels_of
from stewardship.labels.implications import Known
from stewardship.labels.models import Label, Origin
from stewardship.review.models import OPEN, PAIR_QUEUES, Answer, Outcome, Queue, Reason, State, Task
from stewardship.storage.rows import Guard, narrowed, short_transaction, write_batches

_UNANSWERED = ~Q(state=State.RESOLVED) | Q(outcome=Outcome.SETTLED)
_ROWS_FOR_A_TASK = 3
"""The most rows that closing a task writes: itself, its group and an answer that lapses."""


def close_tasks_around(campaign: Campaign, records: Collection[int], guard: Guard) -> None:
    """Close or reopen the tasks that a change to the labels of these records can affect."""
    # Read first and without the lock, since mostly nothing changes. A later decision is followed by its own call.
    tasks = [task for rows in _tasks_of(Known(records).records) for task in rows]
    closed = _settled(tasks)
    changing = {task.pk for task in tasks if (task.pk in closed) != (task.outcome == Outcome.SETTLED)}
    for some in write_batches(sorted(changing), _ROWS_FOR_A_TASK):
        with short_transaction(guard):
            campaign.lock()
            close_tasks(Task.objects.filter(pk__in=some))


def close_tasks(tasks: QuerySet[Task]) -> set[int]:
    """Close the tasks that labels answer or imply an answer to, and reopen those that have lost that answer.

    Returns the ids of the tasks that other answers keep closed.
    """
    found = list(tasks.filter(_UNANSWERED, queue__in=PAIR_QUEUES))
    if not found:
        return set()
    closed = _settled(found)
    changed = [task for task in found if (task.pk in closed) != (task.outcome == Outcome.SETTLED)]
    for rows in narrowed(Task.objects.filter(_UNANSWERED), "pk", [task.pk for task in changed]):
        # The answers that waited for a validator lapse, so that a task which opens again starts afresh.
        overtaken = rows.filter(state=State.TO_VALIDATE)
        Answer.objects.filter(task__in=overtaken).update(is_standing=False)
        overtaken.update(state=State.REOPENED)
        _close_or_reopen(rows, Q(pk__in=[task.pk for task in changed if task.pk in closed]))
    close_group_tasks({task.group_id for task in changed})
    return closed


def is_settled(task: Task, label: Label | None, known: Known) -> bool:
    """Whether a pair's task is to be closed, given the pair's label and what others imply."""
    if label:
        return answers_task(label, task)
    # A sampled pair carries a sampling weight, so it needs its own answer. An answered one needs its validator.
    return task.queue != Queue.AUDIT and task.state != State.TO_VALIDATE and known.verdict(task.ends) is not None


def _settled(tasks: Collection[Task]) -> set[int]:
    known = Known({end for task in tasks for end in task.ends})
    labels = labels_of([task.ends for task in tasks if task.ends in known.labelled])
    return {task.pk for task in tasks if is_settled(task, labels.get(task.ends), known)}


def answers_task(label: Label, task: Task) -> bool:
    """Whether a label is fresh, and was given after the task was last asked."""
    if task.queue == Queue.AUDIT and label.decision.origin == Origin.IMPLIED:
        return False
    return not label.is_stale and label.decision_id > task.after_decision


def close_group_tasks(ids: Collection[int | None]) -> None:
    """Close each doubtful group's task once none of its pairs is left to ask, and reopen it if one is."""
    groups = Task.objects.filter(_UNANSWERED, reason=Reason.DOUBTFUL)
    for rows in narrowed(groups, "pk", set(ids) - {None}) if any(ids) else []:
        _close_or_reopen(rows, ~Q(Exists(Task.objects.filter(group=OuterRef("pk"), state__in=OPEN))))


def _tasks_of(records: Collection[int]) -> list[QuerySet[Task]]:
    tasks = Task.objects.filter(_UNANSWERED, queue__in=PAIR_QUEUES)
    return [rows for side in ("left", "right") for rows in narrowed(tasks, side, records)]


def _close_or_reopen(tasks: QuerySet[Task], should_close: Q) -> None:
    is_open, was_closed = Q(state__in=OPEN), Q(outcome=Outcome.SETTLED)
    tasks.filter((should_close & is_open) | (~should_close & was_closed)).update(
        state=Case(When(is_open, then=Value(State.RESOLVED)), default=Value(State.REOPENED)),
        outcome=Case(When(is_open, then=Value(Outcome.SETTLED)), default=Value("")),
        holder=None,
        held_until=None,
    )
