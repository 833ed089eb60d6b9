"""The dashboard's figures: backlog, pace, overdue tasks, and how well the stewards agree."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from math import ceil

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

from stewardship.campaigns.models import Campaign
from stewardship.labels.models import Action
from stewardship.review.filters import overdue
from stewardship.review.models import OPEN, Answer, Queue, State, Task
from stewardship.review.queue import backlog, current
from stewardship.runs.models import Publication

DAYS = 14
_WEEK = 7


@dataclass(frozen=True)
class Share:
    some: int = 0
    of: int = 0

    @property
    def rate(self) -> float | None:
        return self.some / self.of if self.of else None


@dataclass(frozen=True)
class Person:
    name: str
    today: int
    week: int
    assigned: int
    overdue: int
    agreed: Share
    """How often they agreed with the other steward, where two answered blind."""
    upheld: Share
    """How often a validator upheld their answer."""


@dataclass(frozen=True)
class Dashboard:
    backlog: dict[str, int]
    answers_needed: int
    overdue: int
    pace: dict[date, int]
    """Answers on each of the last days."""
    people: list[Person]
    agreed: Share
    kappa: float | None

    @property
    def waiting(self) -> int:
        return sum(self.backlog.values())

    @property
    def per_day(self) -> float:
        """The mean number of answers on those days of the last week that had any."""
        worked = [count for count in list(self.pace.values())[-_WEEK:] if count]
        return sum(worked) / len(worked) if worked else 0

    @property
    def days_left(self) -> int | None:
        return ceil(self.answers_needed / self.per_day) if self.per_day else None


def dashboard(publication: Publication) -> Dashboard:
    days = [timezone.localdate() - timedelta(ago) for ago in reversed(range(DAYS))]
    answers = Answer.objects.filter(action__campaign=publication.campaign_id, is_undone=False)
    recent = answers.filter(at__gte=timezone.make_aware(datetime.combine(days[0], time())))
    daily = list(recent.values_list("by__username", TruncDate("at")).annotate(count=Count("*")))
    unresolved = current(publication).filter(state__in=[*OPEN, State.TO_VALIDATE])
    loads = unresolved.values_list("assignee__username").annotate(all=Count("*"), late=Count("pk", filter=overdue()))
    assigned = {name: (count, late) for name, count, late in loads}

    sides = ("by__username", "said__verdict")
    blind = list(answers.filter(blind_to__isnull=False).values_list(*sides, *(f"blind_to__{s}" for s in sides)))
    agreed = Counter((name, one == other) for second, one, first, other in blind for name in (first, second))
    validated = answers.filter(
        action__kind__in=[Action.Kind.VALIDATION, Action.Kind.BULK], state_before=State.TO_VALIDATE
    )
    before = Q(task__answers__is_standing=True, task__answers__pk__lt=F("pk"))
    judged = validated.filter(before, is_standing=True).values_list(
        "task__answers__by__username", "task__answers__said", "said"
    )
    upheld = Counter((name, _gist(theirs) == _gist(final)) for name, theirs, final in judged)

    names = {name for name, *_ in (*daily, *assigned.items(), *agreed, *upheld) if name}
    people = [
        Person(
            name,
            sum(count for who, day, count in daily if who == name and day == days[-1]),
            sum(count for who, day, count in daily if who == name and day >= days[-_WEEK]),
            *assigned.get(name, (0, 0)),
            *(Share(tally[name, True], tally[name, True] + tally[name, False]) for tally in (agreed, upheld)),
        )
        for name in sorted(names)
    ]
    verdicts = [(one, other) for _, one, _, other in blind]
    return Dashboard(
        backlog(publication),
        _answers_needed(unresolved, publication.campaign),
        sum(late for _, late in assigned.values()),
        {day: sum(count for _, when, count in daily if when == day) for day in days},
        people,
        Share(sum(one == other for one, other in verdicts), len(verdicts)),
        kappa(verdicts),
    )


def _answers_needed(unresolved: QuerySet[Task], campaign: Campaign) -> int:
    """About how many answers the backlog takes, with second stewards' and validators', as the pace counts those too.

    A group's answer settles its pairs. Teaching questions only stand ready, and nobody has to answer them.
    """
    tasks = unresolved.exclude(group__state__in=[*OPEN, State.TO_VALIDATE], state__in=OPEN)
    is_open = Q(state__in=OPEN) & ~Q(queue=Queue.TEACHING)
    is_begun = Exists(Answer.objects.filter(task=OuterRef("pk"), is_standing=True))
    counts = tasks.aggregate(
        open=Count("pk", filter=is_open),
        for_two=Count("pk", filter=is_open & Q(~is_begun, queue__in=[Queue.REVIEW, Queue.AUDIT])),
        to_validate=Count("pk", filter=Q(state=State.TO_VALIDATE)),
    )
    further = counts["open"] * campaign.needs_validation + counts["for_two"] * campaign.double_percent / 100
    return int(counts["open"] + counts["to_validate"] + round(further))


def kappa(verdicts: list[tuple[str, str]]) -> float | None:
    """Fleiss's kappa: agreement beyond chance. It suits stewards who differ from pair to pair."""
    given = Counter(verdict for both in verdicts for verdict in both)
    if len(given) < 2:
        return None
    by_chance = sum((count / given.total()) ** 2 for count in given.values())
    return (sum(one == other for one, other in verdicts) / len(verdicts) - by_chance) / (1 - by_chance)


def _gist(said: dict[str, object]) -> object:
    parts = said.get("parts")
    return sorted(map(sorted, parts)) if isinstance(parts, list) else said.get("verdict") or said.get("choices")
