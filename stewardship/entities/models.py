"""The tables of entities: ids, the crosswalk, golden records and overrides."""

import json
from typing import Any

from django.db import models

from stewardship.campaigns.models import Campaign
from stewardship.labels.models import Decision
from stewardship.runs.models import Publication, Run
from stewardship.sources.models import Record, RecordVersion
from stewardship.storage.generations import DERIVED, UNCHECKED, Generational, Generations


class EntityId(Generational):
    """An id that has been given out. Once no entity has it, it leads to the entity of its anchor record.

    If the anchor is removed from its source, a new row hands the id to one of the records that were with it.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", **UNCHECKED)
    entity_id = models.CharField(max_length=20)
    anchor = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **DERIVED)
    age = models.BigIntegerField()
    """Lower for older ids, and never equal."""

    objects = Generations.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "entity_id", "since"], name="one_entity_an_id")]


class Membership(Generational):
    """A row of the crosswalk."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", **UNCHECKED)
    record = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **DERIVED)
    version = models.ForeignKey(RecordVersion, models.DO_NOTHING, related_name="+", **UNCHECKED)
    entity_id = models.CharField(max_length=20)
    is_survivor = models.BooleanField()
    partner = models.ForeignKey(Record, models.DO_NOTHING, null=True, related_name="+", **UNCHECKED)
    """With the score and rule, what best explains the record's place."""
    score = models.SmallIntegerField(null=True)
    rule = models.CharField(max_length=200, blank=True)

    objects = Generations.as_manager()

    class Meta:
        indexes = [models.Index(fields=["campaign", "entity_id"], name="membership_by_entity")]


class GoldenRecord(Generational):
    """An entity's golden record: the survivor's values, and the surviving values that replace some of them."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", **UNCHECKED)
    entity_id = models.CharField(max_length=20)
    size = models.PositiveIntegerField()
    survivor = models.ForeignKey(RecordVersion, models.DO_NOTHING, related_name="+", **UNCHECKED)
    strategy = models.CharField(max_length=30)
    surviving_values = models.TextField(blank=True)
    """A JSON list of {column, value, records, strategy}. Stewards' overrides come last, and win."""
    members = models.BigIntegerField()
    """A checksum of the members' versions, so that any change to an entity gives it a new row."""

    objects = Generations.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "entity_id"], name="golden_by_entity"),
            models.Index(fields=["campaign", "since", "entity_id"], name="golden_by_start"),
            models.Index(
                fields=["campaign", "until", "entity_id"], name="golden_by_end", condition=models.Q(until__isnull=False)
            ),
            models.Index(
                fields=["campaign", "-size", "entity_id"], name="golden_by_size", condition=models.Q(size__gt=1)
            ),
        ]


class Generation(models.Model):
    """When a generation of the entities was written."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    """None where it applied decisions."""
    at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_generation_a_number")]


class Override(models.Model):
    """A golden value that a steward chose or typed. `overrides.py` works out where it applies."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="overrides", db_index=False)
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="overrides")
    entity_id = models.CharField(max_length=20)
    """The entity that it was made on."""
    column = models.TextField()
    value = models.TextField(null=True)  # noqa: DJ001
    """None hands the column back to the rules or, if it has holders, was erased."""
    before = models.TextField()
    source_record = models.ForeignKey(Record, models.DO_NOTHING, null=True, related_name="+", **UNCHECKED)
    """The member whose value it is. None for one that was typed."""
    seen = models.JSONField()
    """The ids of the members' versions at the time."""
    members = models.JSONField(default=list)
    """The ids of the records whose column it decided: the entity's, and the dormant holders of the value replaced."""
    holders = models.JSONField(default=list)
    """The ids of the records that it was typed for, or of its source record. Empty if it leaves the rules to choose."""
    is_undone = models.BooleanField(default=False)
    """For the overrides of a batch, which are undone all at once, only `read_reaches` sets it."""
    overruled = models.JSONField(default=list)
    """The checks that a typed value failed, which `reason` excuses."""
    reason = models.TextField(blank=True, default="")

    class Meta:
        indexes = [models.Index(fields=["campaign", "entity_id"], name="override_by_entity")]

    @property
    def is_typed(self) -> bool:
        return self.value is not None and self.source_record_id is None

    def equals(self, value: str) -> bool:
        return self.value is not None and self.value.strip() == value.strip()


class Inheritance(Generational):
    """A record's part in an override whose holders have left their source: it is either dormant or an heir."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", **DERIVED)
    override = models.ForeignKey(Override, models.CASCADE, related_name="+")
    record = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **DERIVED)
    version = models.ForeignKey(RecordVersion, models.DO_NOTHING, null=True, related_name="+", **UNCHECKED)
    """For an heir, the version that inherited the value."""
    after_decision = models.BigIntegerField(null=True)
    """For a dormant record, the last decision that was applied before it left."""

    objects = Generations.as_manager()


class Clearance(models.Model):
    """A steward's answer to a change of a guarded value. The values are in the golden row: see `guard/changes.py`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="clearances")
    entity_id = models.CharField(max_length=20)
    column = models.TextField()
    since = models.PositiveIntegerField()
    accepts = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["campaign", "entity_id"], name="clearance_by_entity")]


class Departure(Generational):
    """A record that has left its source, with the guarded values that its entity had. It ends if the record returns."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", **UNCHECKED)
    record = models.ForeignKey(Record, models.DO_NOTHING, related_name="+", **DERIVED)
    entity_id = models.CharField(max_length=20)
    golden = models.TextField()
    """JSON: by column, the value's text and the records that gave it."""
    name = models.CharField(max_length=200)
    whole = models.TextField()
    """With `name`, the keys by which a record that takes its place is known."""

    objects = Generations.as_manager()

    class Meta:
        indexes = [models.Index(fields=["campaign", "name"], name="departure_by_name")]


def read_surviving_values(surviving_values: str, without: str = "") -> dict[str, dict[str, Any]]:
    return (
        {
            surviving["column"]: surviving
            for surviving in json.loads(surviving_values)
            if surviving["strategy"] != without
        }
        if surviving_values
        else {}
    )


def crosswalk(publication: Publication) -> Generations[Membership]:
    return Membership.objects.filter(campaign=publication.campaign_id).at(publication.generation)


def entity_ids(publication: Publication) -> Generations[EntityId]:
    return EntityId.objects.filter(campaign=publication.campaign_id).at(publication.generation)


def golden_records(publication: Publication) -> Generations[GoldenRecord]:
    return GoldenRecord.objects.filter(campaign=publication.campaign_id).at(publication.generation)
