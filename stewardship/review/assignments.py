"""Hand tasks out, and set their priority and due date."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import polars as pl
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone

from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.access import Access, roles_from
from stewardship.campaigns.models import Campaign, Role
from stewardship.labels.decisions import Refused, newest_decision
from stewardship.review.models import OPEN, Answer, Priority, Queue, Reason, State, Task
from stewardship.review.pair_tasks import ask
from stewardship.review.queue import current
from stewardship.runs.models import Publication
from stewardship.storage.rows import change_in_batches, short_transaction, write_batches

_RELEASED = {"holder": None, "held_until": None}
_STATES_ANSWERED = ((Role.STEWARD, OPEN), (Role.VALIDATOR, (State.TO_VALIDATE,)))


def team_of(campaign: Campaign, role: Role = Role.STEWARD) -> QuerySet[User]:
    """The people who can do what this role can."""
    members = campaign.members.filter(role__in=roles_from(role)).values("user")
    return User.objects.filter(Q(pk__in=members) | Q(is_superuser=True), is_active=True).order_by("username")


def assign(tasks: QuerySet[Task], people: Sequence[User], access: Access) -> int:
    """Share unresolved tasks among people, so that their backlogs end as even as they can. Returns how many.

    With no people, the tasks go to the pool. Nobody gets a task that they cannot answer, so some may stay as they are.
    """
    access.require(Role.VALIDATOR, changing=True)
    campaign = access.campaign
    for outsider in set(people) - set(team_of(campaign)):
        raise Refused(f"{outsider} is not a steward of this campaign.")
    unresolved = list(
        tasks.exclude(state=State.RESOLVED).order_by("-priority", "-rank", "pk").values_list("pk", "state")
    )
    shares = _shares(campaign, unresolved, people) if people else {None: [pk for pk, _ in unresolved]}
    return sum(_hand_over(some, person, access) for person, ids in shares.items() for some in write_batches(ids))


def _hand_over(ids: list[int], person: User | None, access: Access) -> int:
    """Assign these tasks to one person, or to the pool, and return how many.

    The shares were worked out without the lock, so this leaves out what the person has become unable to answer.
    """
    with short_transaction(access.campaign.lock):
        tasks = Task.objects.filter(pk__in=ids).exclude(state=State.RESOLVED)
        if person:
            states = [
                state for role, some in _STATES_ANSWERED if person in team_of(access.campaign, role) for state in some
            ]
            answered = Answer.objects.filter(task=OuterRef("pk"), by=person, is_standing=True)
            tasks = tasks.filter(~Exists(answered), state__in=states)
            tasks.exclude(holder=None).exclude(holder=person).update(**_RELEASED)
        _log(access, tasks, "assignee__username", "Assigned", person or "the pool")
        return tasks.update(assignee=person, assigned_at=timezone.now() if person else None)


def _shares(campaign: Campaign, tasks: list[tuple[int, str]], people: Sequence[User]) -> dict[User | None, list[int]]:
    given, validators = {pk for pk, _ in tasks}, set(team_of(campaign, Role.VALIDATOR))
    theirs = current(Publication.of(campaign)).filter(assignee__in=people).exclude(state=State.RESOLVED)
    load = Counter(person for pk, person in theirs.values_list("pk", "assignee") if pk not in given)
    pending = Answer.objects.filter(
        task__campaign=campaign, task__state__in=[*OPEN, State.TO_VALIDATE], is_standing=True
    )
    answered, shares = set(pending.values_list("task", "by")), dict[User | None, list[int]]()
    for pk, state in tasks:
        able = [p for p in people if (pk, p.pk) not in answered and (state != State.TO_VALIDATE or p in validators)]
        if person := min(able, key=lambda one: load[one.pk], default=None):
            shares.setdefault(person, []).append(pk)
            load[person.pk] += 1
    return shares


def set_priority(tasks: QuerySet[Task], priority: Priority, access: Access) -> int:
    return _set(tasks, "priority", priority, access, "Set the priority of", priority.label.lower())


def set_due(tasks: QuerySet[Task], due: date | None, access: Access) -> int:
    return _set(tasks, "due", due, access, "Set the due date of", due or "none")


def _set(tasks: QuerySet[Task], field: str, value: object, access: Access, verb: str, shown: object) -> int:
    count = 0
    for some in _batches(tasks, access):
        with short_transaction(access.campaign.lock):
            _log(access, some, field, verb, shown)
            count += some.update(**{field: value})
    return count


def handling(task: Task) -> dict[str, str]:
    """A task's assignee, priority and state in words. Its page sends them back, to detect a conflicting change."""
    return {
        "assignee": task.assignee.username if task.assignee else "the pool",
        "priority": task.get_priority_display().lower(),
        "due date": str(task.due or "none"),
        "state": task.get_state_display().lower(),
        "number of answers": str(task.answers.count()),
    }


@transaction.atomic
def update(
    task: Task,
    changes: Mapping[str, Any],
    access: Access,
    seen: Mapping[str, str] | None = None,
    *,
    reopening: bool = False,
) -> None:
    """Set any of one task's assignee, priority and due date, unless its `handling` has changed since it was `seen`."""
    access.campaign.lock()
    task.refresh_from_db()
    if changed := [
        f"its {name} is now {now}" for name, now in handling(task).items() if (seen or {}).get(name, now) != now
    ]:
        raise Refused(f"Nothing was saved, because the task has changed since you saw it: {'; '.join(changed)}.")
    rows = Task.objects.filter(pk=task.pk)
    if reopening:
        reopen(rows, access)
    if (person := changes.get("assignee", task.assignee)) != task.assignee and not assign(
        rows, [person] * bool(person), access
    ):
        raise Refused(
            f"{person or 'The pool'} cannot take that task: it is resolved, or needs another person or a validator."
        )
    if changes.get("priority", task.priority) != task.priority:
        set_priority(rows, changes["priority"], access)
    if changes.get("due", task.due) != task.due:
        set_due(rows, changes["due"], access)


@transaction.atomic
def request_review(pairs: pl.DataFrame, changes: Mapping[str, Any], access: Access) -> list[int]:
    """Make tasks of pairs of record ids, with any of an assignee, a priority and a due date. Returns their ids."""
    access.require(Role.STEWARD, changing=True)
    ids = ask(access.campaign, pairs, Queue.REVIEW)
    log(access.campaign.pk, access.user, Event.TASK, f"Asked for {len(ids):,} pair{pluralize(len(ids))} to be reviewed")
    tasks = Task.objects.filter(pk__in=ids).exclude(state=State.RESOLVED)
    if "assignee" in changes:
        assign(tasks, list(filter(None, [changes["assignee"]])), access)
    if "priority" in changes:
        set_priority(tasks, changes["priority"], access)
    if "due" in changes:
        set_due(tasks, changes["due"], access)
    return ids


def reopen(tasks: QuerySet[Task], access: Access) -> int:
    """Ask answered tasks again. What was decided holds until the new answer supersedes it."""
    count = 0
    for some in _batches(tasks.exclude(state__in=OPEN), access, rows_each=2):
        with short_transaction(access.campaign.lock):
            rows, after = some.exclude(state__in=OPEN), newest_decision(access.campaign)
            _log(access, rows, "state", "Reopened", State.REOPENED.value)
            Answer.objects.filter(task__in=rows).update(is_standing=False)
            count += rows.update(
                state=State.REOPENED, outcome="", reason=Reason.ASKED, after_decision=after, **_RELEASED
            )
    return count


def release(user: User, campaign: Campaign | None = None) -> None:
    """Put back in the pool what someone can no longer answer. Call it once their new role is committed."""
    for one in [campaign] if campaign else Campaign.objects.all():
        for role, states in _STATES_ANSWERED:
            if user not in team_of(one, role):
                tasks = one.tasks.filter(state__in=states)
                change_in_batches(tasks.filter(assignee=user), lambda some: some.update(assignee=None), one.lock)
                change_in_batches(tasks.filter(holder=user), lambda some: some.update(**_RELEASED), one.lock)


def _batches(tasks: QuerySet[Task], access: Access, rows_each: int = 1) -> list[QuerySet[Task]]:
    """Split tasks into batches to change and log, since a filter can find all of a campaign's tasks."""
    access.require(Role.VALIDATOR, changing=True)
    ids = tasks.order_by("pk").values_list("pk", flat=True)
    return [Task.objects.filter(pk__in=some) for some in write_batches(ids, rows_each)]


def _log(access: Access, tasks: QuerySet[Task], field: str, verb: str, after: object) -> None:
    tallies = list(tasks.order_by(field).values_list(field).annotate(count=Count("*")))
    if total := sum(count for _, count in tallies):
        named = {one.value: one.label.lower() for one in Priority}
        before = ", ".join(f"{named.get(value, value) or 'none'}" + f" ({n:,})" * (total > 1) for value, n in tallies)
        which = f"task {tasks.get().pk}" if total == 1 else f"{total:,} tasks"
        log(access.campaign.pk, access.user, Event.TASK, f"{verb} {which}", before=before, after=after)
