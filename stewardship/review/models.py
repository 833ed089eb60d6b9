"""Tasks, their answers, comments and skips, and the state of active learning."""

from functools import cached_property

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from matching.rules import RuleSet
from stewardship.campaigns.models import Campaign, parsed_rules
from stewardship.jobs.models import Job
from stewardship.labels.models import Action, Origin
from stewardship.runs.models import Run
from stewardship.sources.models import Record

LONGEST_COMMENT = 2_000
LONGEST_QUEUE_NAME = 100


class Queue(models.TextChoices):
    """The kinds of task. The first three ask about pairs, and give their labels their origin."""

    REVIEW = Origin.REVIEW.value, _("Pair")
    TEACHING = Origin.TEACHING.value, _("Teaching")
    AUDIT = Origin.AUDIT.value, _("Audit")
    GROUPS = "groups", _("Group")
    GOLDEN = "golden", _("Golden record")
    GUARDED = "guarded", _("Changed account or tax id")


PAIR_QUEUES = (Queue.REVIEW, Queue.TEACHING, Queue.AUDIT)


class State(models.TextChoices):
    NEW = "new", _("New")
    TO_VALIDATE = "to_validate", _("To validate")
    RESOLVED = "resolved", _("Resolved")
    REOPENED = "reopened", _("Reopened")


OPEN = (State.NEW, State.REOPENED)


class Reason(models.TextChoices):
    DOUBTFUL = "doubtful", _("The rules are in doubt")
    ASKED = "asked", _("Someone asked")
    CHANGED = "changed", _("A record has changed since the last answer")
    PARTED = "parted", _("A corrected value may belong to other records")
    HELD = "held", _("The change is held back until it is answered")


class Outcome(models.TextChoices):
    ANSWERED = "answered", _("Answered")
    SETTLED = "settled", _("Settled by other answers")
    WITHDRAWN = "withdrawn", _("No longer asked")


class Priority(models.IntegerChoices):
    HIGH = 1, _("High")
    NORMAL = 0, _("Normal")
    LOW = -1, _("Low")


class Task(models.Model):
    """A question for a steward, about a pair, a group or a golden record.

    A doubtful pair's task is in the queue only while the published run has the pair in the review band.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="tasks")
    queue = models.CharField(max_length=10, choices=Queue)
    left = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", db_index=False)
    right = models.ForeignKey(Record, models.DO_NOTHING, related_name="+")
    """A group's task has its lowest record on both sides, and a golden record's has a member of its entity."""
    records = models.JSONField(null=True)
    """The ids of a group's records."""
    group = models.ForeignKey("self", models.SET_NULL, null=True, related_name="pairs")
    """For a pair, the task of its group, whose answer would answer it too."""
    reason = models.CharField(max_length=10, choices=Reason)
    state = models.CharField(max_length=12, choices=State, db_default=State.NEW.value)
    outcome = models.CharField(max_length=10, choices=Outcome, db_default="")
    after_decision = models.BigIntegerField(db_default=0)
    """A label answers it only if it is later than this decision."""
    priority = models.SmallIntegerField(choices=Priority, db_default=Priority.NORMAL.value)
    rank = models.IntegerField(db_default=0)
    """Within a priority, higher comes first."""
    score = models.SmallIntegerField(null=True)
    """The pair's score when it was last asked."""
    due = models.DateField(null=True)
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    assigned_at = models.DateTimeField(null=True)
    holder = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    held_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["left", "right", "queue"], name="one_task_a_question")]
        indexes = [
            models.Index(fields=["campaign", "state", "queue", "-priority", "-rank", "id"], name="task_queue"),
            models.Index(fields=["campaign", "due"], name="task_by_due_date"),
            models.Index(
                fields=["campaign", "assigned_at"],
                name="task_by_assignment",
                condition=models.Q(assigned_at__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        if self.is_pair:
            return f"{self.left} and {self.right}"
        return f"{self.left} and {len(self.records) - 1} others" if self.records else f"the entity of {self.left}"

    @property
    def is_pair(self) -> bool:
        return self.queue in PAIR_QUEUES

    @property
    def is_overdue(self) -> bool:
        return self.state != State.RESOLVED and self.due is not None and self.due < timezone.localdate()

    @property
    def ends(self) -> tuple[int, int]:
        return self.left_id, self.right_id

    @cached_property
    def twins(self) -> list["Task"]:
        """The tasks about the same pair in other queues."""
        same = Task.objects.filter(left=self.left_id, right=self.right_id, queue__in=PAIR_QUEUES)
        return list(same.exclude(pk=self.pk))


class Answer(models.Model):
    """What someone said to a task. The one that resolves the task makes its decisions."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="answers")
    action = models.ForeignKey(Action, models.CASCADE, related_name="answers")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField(auto_now_add=True)
    said = models.JSONField()
    """A verdict, a group's parts or the chosen values: see `replies.py`."""
    state_before = models.CharField(max_length=12, choices=State)
    blind_to = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    """The first answer, where this is the second to a task that two stewards were given."""
    is_standing = models.BooleanField(default=True)
    """Whether it still counts. False once it is undone or its task is asked again."""
    is_undone = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["by", "at"], name="answer_by_steward")]


class Comment(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="comments")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField(auto_now_add=True)
    text = models.TextField()


class Skip(models.Model):
    """A steward passed over a task, which stays in the queue for the others."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="skips", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "user"], name="one_skip_a_steward")]


class SavedQueue(models.Model):
    """A filter with a name, which the team can work from."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="saved_queues", db_index=False)
    name = models.CharField(max_length=LONGEST_QUEUE_NAME)
    filters = models.JSONField()
    """The data of a `filters.QueueFilter`."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="one_queue_a_name")]

    def __str__(self) -> str:
        return self.name


class Teaching(models.Model):
    """Active learning on one run: its model as refitted on the answers so far.

    It changes nothing until an owner adopts it.
    """

    run = models.OneToOneField(Run, models.CASCADE, related_name="teaching")
    job = models.OneToOneField(Job, models.PROTECT, related_name="teaching")
    """The job that stores the feature matrix of the run's pairs once, so that each refit is quick."""
    last_decision = models.BigIntegerField(null=True)
    """The last decision that the refitted model knows. None while a fit is due whatever has been decided."""
    yaml = models.TextField(blank=True)
    """The run's rules with the refitted model."""
    history = models.JSONField(default=list)
    """After each refit, the number of labels learned from and the pairs that would then wait for review."""
    is_settled = models.BooleanField(db_default=False)
    """Whether more answers would gain little."""
    doubted = models.JSONField(default=list)
    """The labelled pairs that the refitted model most doubts, each as its records' ids."""
    round_start = models.PositiveIntegerField(db_default=0)
    """How many questions had been answered when the present round began."""

    @property
    def rules(self) -> RuleSet:
        return parsed_rules(self.yaml)

    @property
    def has_learned(self) -> bool:
        return bool(self.history[-1][0]) and self.yaml != self.run.yaml

    def answered(self) -> int:
        """How many of its questions have an answer, from anyone."""
        since = Answer.objects.filter(is_standing=True, at__gte=self.job.created_at)
        asked = since.filter(task__campaign=self.run.campaign_id, task__queue=Queue.TEACHING)
        return asked.exclude(state_before=State.TO_VALIDATE).count()
