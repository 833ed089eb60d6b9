"""Tie each stored override, which followed an entity id, to the records that it is about."""

from typing import Any

from django.db import migrations
from django.db.models import Max, Q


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
        versions = self.apps.get_model("sources", "RecordVersion").objects.filter(pk__in=override.seen)
        in_entity = self.crosswalk.filter(entity_id=override.entity_id, record__in=versions.values("record"))
        seen = set(in_entity.values_list("record", flat=True))
        then = max((number for number, at in self.published if at <= override.decision.action.at), default=0)
        chosen = {override.source_record_id} - {None}
        # A form that was left open saved onto an entity with other members than it had shown.
        members = seen | chosen | self.members(override.entity_id, then) | {override.decision.left_id}
        holders = set() if override.value is None else chosen or seen or members
        dormant, heirs = self.inheritance(holders)
        model = self.apps.get_model("entities", "Inheritance")
        about = {"campaign_id": override.campaign_id, "override": override, "since": 0}
        present = self.at(self.crosswalk, self.now).filter(record__in=heirs).values_list("record", "version")
        model.objects.bulk_create(
            [model(**about, record_id=one, after_decision=applied) for one, applied in dormant.items()]
            + [model(**about, record_id=one, version_id=version) for one, version in present]
        )
        override.members, override.holders = sorted(members), sorted(holders)
        override.before = "" if (members | heirs) & self.erased else override.before
        override.save(update_fields=["members", "holders", "before"])
        if not override.is_undone:
            self.rebuild_if_moved(override, members)

    def inheritance(self, first: set[int]) -> tuple[dict[int, int], set[int]]:
        """The dormant records and the heirs, found by replaying each departure from an entity that had all holders."""
        dormant, holders = dict[int, int](), first
        while gone := holders - self.entities(holders, self.now).keys():
            spans = self.crosswalk.filter(record__in=gone).order_by("until").values_list("record", "until")
            if not (left_at := dict(spans)):
                break
            end = min(left_at.values())
            entities = self.entities(holders, end - 1)
            if entities.keys() != holders or len(set(entities.values())) > 1:
                break
            entity = self.members(entities[min(holders)], end - 1)
            stayers = set(self.entities(entity, end))
            leavers = (entity - stayers) - self.entities(entity, self.now).keys()
            dormant = dict.fromkeys(leavers, self.last_decision_before(end)) | dormant
            holders = (first & holders) - leavers or stayers
        return dormant, holders - first

    def last_decision_before(self, generation: int) -> int:
        until = min((at for number, at in self.published if number >= generation), default=None)
        decisions = self.apps.get_model("labels", "Decision").objects.filter(campaign=self.publication.campaign_id)
        return int((until and decisions.filter(action__at__lte=until).aggregate(last=Max("pk"))["last"]) or 0)

    def rebuild_if_moved(self, override: Any, members: set[int]) -> None:
        """Append decisions, so that a worker rebuilds the entities and raises the tasks for withheld values."""
        ids = self.at(self.rows("EntityId"), self.now).filter(entity_id=override.entity_id)
        anchors = set(ids.values_list("anchor", flat=True))
        if self.members(next(iter(self.entities(anchors, self.now).values()), None), self.now) == members:
            return
        model, first = self.apps.get_model("labels", "Decision"), override.decision
        told = {name: getattr(first, name) for name in ("campaign_id", "action_id", "origin", "steward", "at")}
        present = self.at(self.crosswalk, self.now).filter(record__in=anchors).values_list("record", "version")
        model.objects.bulk_create(
            model(**told, left_id=record, left_version_id=version)
            for record, version in sorted({*present, (first.left_id, first.left_version_id)})
        )


def tie_overrides_to_records(apps: Any, _: object) -> None:
    for publication in apps.get_model("runs", "Publication").objects.exclude(run=None):
        campaign = _Campaign(apps, publication)
        for override in campaign.rows("Override").select_related("decision__action").order_by("pk"):
            campaign.tie(override)


class Migration(migrations.Migration):
    dependencies = [("entities", "0003_override_members")]

    operations = [migrations.RunPython(tie_overrides_to_records)]
