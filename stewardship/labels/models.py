"""The tables of actions, decisions, batches and labels."""

from typing import ClassVar, Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy

from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Campaign, RuleSetVersion
from stewardship.sources.models import Record, RecordVersion
from stewardship.storage.generations import DERIVED, UNCHECKED


class Verdict(models.TextChoices):
    MATCH = "match", gettext_lazy("Same")
    DISTINCT = "distinct", gettext_lazy("Different")
    UNSURE = "unsure", gettext_lazy("Unsure")


class Relation(models.TextChoices):
    """How two different entities are related. It goes with the verdict `distinct`, and only that binds."""

    HOUSEHOLD = "household", gettext_lazy("Household")
    BRANCH = "branch", gettext_lazy("Branch")
    PARENT_OR_SISTER = "parent_or_sister", gettext_lazy("Parent or sister")
    SHARED_ACCOUNT = "shared_account", gettext_lazy("Shared account")


PAIR_ANSWERS = {one: (one, "") for one in Verdict.values} | {
    one: (Verdict.DISTINCT.value, one) for one in Relation.values
}
"""What a button can say of a pair, with the verdict and the relation that it stands for."""


def answer_in_words(verdict: str, relation: str) -> str:
    if relation:
        return gettext_lazy("Related (%(kind)s)") % {"kind": Relation(relation).label.lower()}
    return str(Verdict(verdict).label) if verdict else ""


class Origin(models.TextChoices):
    """How a pair came to be asked."""

    REVIEW = "review"
    TEACHING = "teaching"
    AUDIT = "audit"
    SEARCH = "search"
    IMPORT = "import"
    IMPLIED = "implied"
    """Nobody was asked: it follows from imported answers about a record that is gone."""


IS_ANSWERED = ~Q(decision__origin=Origin.IMPLIED)
"""Selects the labels that somebody gave for the pair itself."""
IS_FRESH_ANSWER = IS_ANSWERED & Q(is_stale=False)
"""Selects the labels that may teach a model or count in a figure. The others only bind."""


class Action(models.Model):
    """One thing that someone did. However many decisions it makes, it is undone as one."""

    class Kind(models.TextChoices):
        ANSWER = "answer"
        BULK = "bulk", "Answer to several tasks"
        VALIDATION = "validation"
        CORRECTION = "correction"
        SPLIT = "split"
        MERGE = "merge"
        OVERRIDE = "override"
        IMPORT = "import"
        PATTERN = "pattern", "Settling a pattern"
        UNDO = "undo"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="actions")
    kind = models.CharField(max_length=10, choices=Kind)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField(auto_now_add=True)

    def may_be_undone(self, access: Access) -> bool:
        if self.kind in (self.Kind.ANSWER, self.Kind.BULK, self.Kind.VALIDATION, self.Kind.IMPORT):
            return access.validates or (access.decides and self.by_id == access.user.pk)
        if self.kind == self.Kind.PATTERN:
            return access.validates
        return access.decides_alone and self.kind != self.Kind.UNDO


class MadeDecisions(models.Manager["Decision"]):
    """All decisions except those of a batch that has not taken effect."""

    def get_queryset(self) -> "models.QuerySet[Decision]":
        return super().get_queryset().exclude(action__in=Batch.objects.filter(holds=False).values("action"))


class DecisionLog(models.Manager["Decision"]):
    """The decisions as a log to which nothing is added but at the end, so that the last id read is a cursor.

    While a batch is being written the log ends where the batch began, because what stewards decide meanwhile gets
    higher ids than decisions that are yet to appear.
    """

    def get_queryset(self) -> "models.QuerySet[Decision]":
        hides = Q(action=OuterRef("action")) | Q(leased_until__isnull=False, after_decision__lt=OuterRef("pk"))
        batches = Batch.objects.filter(hides, campaign=OuterRef("campaign"), holds=False)
        return super().get_queryset().filter(~Exists(batches))


class Decision(models.Model):
    """What someone decided about a pair or about golden values. Decisions are only ever appended.

    The left record has the lower id. A decision about golden values has no right record: the left is the survivor.
    Nor has the one that tells workers of a `Settlement`.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="decisions")
    action = models.ForeignKey(Action, models.CASCADE, related_name="decisions")
    left = models.ForeignKey(Record, models.DO_NOTHING, related_name="+")
    right = models.ForeignKey(Record, models.DO_NOTHING, null=True, related_name="+")
    left_version = models.ForeignKey(RecordVersion, models.DO_NOTHING, related_name="+", **UNCHECKED)
    right_version = models.ForeignKey(RecordVersion, models.DO_NOTHING, null=True, related_name="+", **UNCHECKED)
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    """Blank where it takes another decision back, or is about golden values."""
    relation = models.CharField(max_length=20, choices=Relation, blank=True, default="", db_default="")
    supersedes = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="+", **UNCHECKED)
    """The decision that was the pair's label until this one."""
    origin = models.CharField(max_length=10, choices=Origin)
    score = models.SmallIntegerField(null=True)
    rule_set = models.ForeignKey(RuleSetVersion, models.RESTRICT, null=True, related_name="+", db_index=False)
    steward = models.CharField(max_length=150)
    """With `at`, who gave the answer and when. For an imported label that can be another than the action's."""
    at = models.DateTimeField(default=timezone.now)

    objects = DecisionLog()
    made = MadeDecisions()
    stored: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        indexes = [models.Index(fields=["campaign"], condition=~Q(relation=""), name="decision_with_relation")]

    def get_verdict_display(self) -> str:  # type: ignore[no-redef]
        return answer_in_words(self.verdict, self.relation)

    @property
    def versions(self) -> dict[int, int]:
        """Each record's id, with the id of the version that was seen."""
        sides = ((self.left_id, self.left_version_id), (self.right_id, self.right_version_id))
        return {record: version for record, version in sides if record and version}


class Batch(models.Model):
    """An action that is written in many transactions, and takes effect in one. See `batches.py`."""

    action = models.OneToOneField(Action, models.CASCADE, primary_key=True, related_name="batch")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="batches")
    after_decision = models.BigIntegerField()
    """The campaign's latest when the writing began."""
    leased_until = models.DateTimeField(null=True)
    """Its writer renews this. None once the batch holds, or has been given up."""
    holds = models.BooleanField(default=False)
    is_tidy = models.BooleanField(default=False)
    """No label is marked with it any more."""


class CurrentLabels(models.Manager["Label"]):
    """The labels that hold. A batch's arriving labels replace its leaving ones at the moment that it `holds`."""

    def get_queryset(self) -> "models.QuerySet[Label]":
        return super().get_queryset().filter(Q(batch=None) | Q(batch__holds=F("is_arriving")))


class Label(models.Model):
    """What now holds for a pair."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="labels")
    left = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", db_index=False)
    right = models.ForeignKey(Record, models.DO_NOTHING, related_name="+")
    verdict = models.CharField(max_length=10, choices=Verdict)
    decision = models.OneToOneField(Decision, models.CASCADE, related_name="label")
    is_stale = models.BooleanField(default=False)
    """A record has changed in a compared field since. The label still binds, until it is answered again."""
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="+", db_index=False)
    """The one that is bringing the label, or else taking it away."""
    is_arriving = models.BooleanField(db_default=False)

    objects = CurrentLabels()
    stored: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["left", "right"], condition=Q(batch=None), name="one_label_a_pair")
        ]
        indexes = [
            models.Index(fields=["left", "right"], name="label_by_records"),
            models.Index(fields=["batch"], condition=Q(batch__isnull=False), name="label_by_batch"),
        ]

    def get_verdict_display(self) -> str:  # type: ignore[no-redef]
        return self.decision.get_verdict_display()

    @property
    def ends(self) -> tuple[int, int]:
        return self.left_id, self.right_id


class Settlements(models.QuerySet["Settlement"]):
    def holding(self) -> Self:
        return self.filter(action__isnull=False, action__undone_by=None)


class Settlement(models.Model):
    """The rest of a pattern, settled on the evidence of a sample. See `settled.py`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="settlements")
    action = models.OneToOneField(Action, models.CASCADE, null=True, related_name="settlement")
    """None while its pairs are being written. Setting it makes them all hold."""
    made_at = models.DateTimeField(auto_now_add=True)
    name = models.TextField()
    verdict = models.CharField(max_length=10, choices=Verdict)
    count = models.PositiveIntegerField()
    evidence = models.JSONField()
    """The counts of the sample, with the bound and the expected mistakes that were shown."""
    conditions = models.JSONField()
    """Its pattern, if the evidence is good enough for that to be kept in the rules."""
    kept_as = models.JSONField(default=list)
    """The names that it has been given there."""

    objects = Settlements.as_manager()


class SettledPairs(models.QuerySet["SettledPair"]):
    def holding(self) -> Self:
        return self.filter(settlement__action__isnull=False, settlement__action__undone_by=None)


class SettledPair(models.Model):
    """A pair that nobody looked at, with the versions that its records had. The left record has the lower id."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", **DERIVED)
    settlement = models.ForeignKey(Settlement, models.CASCADE, related_name="pairs")
    left = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **DERIVED)
    right = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **DERIVED)
    left_version = models.ForeignKey(RecordVersion, models.DO_NOTHING, related_name="+", **UNCHECKED)
    right_version = models.ForeignKey(RecordVersion, models.DO_NOTHING, related_name="+", **UNCHECKED)

    objects = SettledPairs.as_manager()
