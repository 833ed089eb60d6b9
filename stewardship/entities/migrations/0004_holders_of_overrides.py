"""Tie each stored override, which followed an entity id, to the records that it is about."""

import json
from typing import Any

from django.db import migrations
from django.db.models import Q


class _Campaign:
    def __init__(self, apps: Any, publication: Any) -> None:
        self.apps, self.publication, self.now = apps, publication, publication.generation
        self.crosswalk = self.rows("Membership").filter(since__lte=self.now)
        generations = self.rows("Generation").filter(number__lte=self.now)
        times = generations.values_list("number", "run__published_at", "at")
        self.published = [(number, of_run or written) for number, of_run, written in times]
        tombstones = apps.get_model("sources", "Tombstone").objects.filter(source__campaign=publication.campaign_id)
        self.erased = set(tombstones.values_list("record", flat=True))

    def rows(self, model: str) -> Any:
        return self.apps.get_model("entities", model).objects.filter(campaign=self.publication.campaign_id)

    def at(self, rows: Any, generation: int) -> Any:
        return rows.filter(Q(until=None) | Q(until__gt=generation), since__lte=generation)

    def members(self, entity_id: str | None, generation: int) -> set[int]:
        return set(self.at(self.crosswalk, generation).filter(entity_id=entity_id).values_list("record", flat=True))

    def entities(self, records: set[int], generation: int) -> dict[int, str]:
        return dict(self.at(self.crosswalk, generation).filter(record__in=records).values_list("record", "entity_id"))

    def tie(self, override: Any) -> None:
        versions = self.apps.get_model("sources", "RecordVersion").objects.select_related("load", "record__source")
        seen = list(versions.filter(pk__in=override.seen, record__source__campaign=override.campaign_id))
        then = max((number for number, at in self.published if at <= override.decision.action.at), default=0)
        # A form that was left open saved onto an entity with other members than it had shown.
        members = {one.record_id for one in seen} | self.members(override.entity_id, then) | {override.decision.left_id}
        if override.value is None:
            first = holders = set[int]()
        elif override.source_record_id:
            alike = {one.record_id for one in seen if self.value(one, override.column) == override.value.strip()}
            first = holders = {override.source_record_id} | alike
        else:
            first = {one.record_id for one in seen} or members
            holders = self.heirs(first)
        model, members = self.apps.get_model("entities", "OverrideMember"), members | holders
        about = {"campaign_id": override.campaign_id, "override": override, "since": 0}
        model.objects.bulk_create(
            [model(**about, record_id=one, is_holder=one in holders) for one in sorted(members)]
            + [model(**about, record_id=one, is_holder=True, until=self.now) for one in sorted(first - holders)]
        )
        if members & self.erased:
            self.rows("Override").filter(pk=override.pk).update(before="")
        if not override.is_undone:
            self.rebuild_if_moved(override, members)

    def value(self, version: Any, column: str) -> str:
        names = self.publication.run.shared_names.get(version.record.source.name, {})
        cells = zip(version.load.columns, json.loads(version.cells), strict=True)
        return str(next((cell for own, cell in cells if names.get(own) == column), "")).strip()

    def heirs(self, holders: set[int]) -> set[int]:
        """Who holds a typed value, once those that left their source while all were in one entity are let go."""
        while gone := holders - self.entities(holders, self.now).keys():
            spans = self.crosswalk.filter(record__in=gone).order_by("until").values_list("record", "until")
            if not (left_at := dict(spans)):
                break
            end = min(left_at.values())
            entities = self.entities(holders, end - 1)
            if entities.keys() != holders or len(set(entities.values())) > 1:
                break
            staying = {one for one in holders if left_at.get(one) != end}
            if not (staying := staying or set(self.entities(self.members(entities[min(holders)], end - 1), end))):
                break
            holders = staying
        return holders

    def rebuild_if_moved(self, override: Any, members: set[int]) -> None:
        """A worker rebuilds the entities that decisions name, and raises the tasks for values that are withheld."""
        ids = self.at(self.rows("EntityId"), self.now).filter(entity_id=override.entity_id)
        anchors = set(ids.values_list("anchor", flat=True))
        if self.members(next(iter(self.entities(anchors, self.now).values()), None), self.now) == members:
            return
        model, first = self.apps.get_model("labels", "Decision"), override.decision
        told = {name: getattr(first, name) for name in ("campaign_id", "action_id", "origin", "steward", "at")}
        present = self.at(self.crosswalk, self.now).filter(record__in=members | anchors).order_by("record")
        model.objects.bulk_create(
            model(**told, left_id=one.record_id, left_version_id=one.version_id) for one in present
        )


def tie_overrides_to_records(apps: Any, _: object) -> None:
    for publication in apps.get_model("runs", "Publication").objects.exclude(run=None):
        campaign = _Campaign(apps, publication)
        for override in campaign.rows("Override").select_related("decision__action").order_by("pk"):
            campaign.tie(override)


class Migration(migrations.Migration):
    dependencies = [("entities", "0003_override_members")]

    operations = [migrations.RunPython(tie_overrides_to_records)]
