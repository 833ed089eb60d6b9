"""Everywhere that a record's values can be, other than in its own versions. Each part is safe to repeat."""

import json
from collections.abc import Collection

from django.core.files.storage import default_storage
from django.db.models import Q

from stewardship.campaigns.models import Campaign
from stewardship.entities.corrections import rebuild_entities_of
from stewardship.entities.finding import entity_of
from stewardship.entities.models import GoldenRecord, Membership, Override, OverrideMember
from stewardship.entities.overrides import OVERRIDE, overrides_by_entity
from stewardship.exchange.uploads import remove_uploads
from stewardship.jobs.models import UNFINISHED, Job
from stewardship.labels.models import Origin
from stewardship.review.models import Answer, Comment, Queue, State
from stewardship.runs.files import RunFiles
from stewardship.runs.models import Publication, Run
from stewardship.sources.loading import discard
from stewardship.sources.models import Record


def remove_values(record: Record) -> None:
    """The caller holds the publication's lock."""
    campaign, versions = record.source.campaign, set(record.versions.values_list("pk", flat=True))
    campaign.lock()
    overridden = _from_overrides(campaign, record)
    _from_golden_records(campaign, record, overridden)
    _from_answers(campaign, versions, overridden)
    _from_comments(campaign, record)
    _from_reports(campaign, record)


def remove_files(campaign: Campaign) -> None:
    """An upload that is queued is deleted when it is stored, and the tombstone keeps the record out of that."""
    for run in campaign.runs.exclude(pk=Publication.of(campaign).run_id or 0):
        RunFiles(run).folder.delete()
    for load in campaign.loads.exclude(file="").exclude(job__state__in=UNFINISHED):
        if load.job_id:
            default_storage.delete(load.file)
        else:
            discard(load)
    remove_uploads(campaign)


def _from_overrides(campaign: Campaign, record: Record) -> set[str]:
    """What was typed for the record may be its own, and so may any value replaced while it was a member.

    Gives the values that were taken away.
    """
    publication, rows = Publication.of(campaign), OverrideMember.objects.filter(record=record)
    campaign.overrides.filter(pk__in=rows.values("override")).update(before="")
    held = campaign.overrides.filter(pk__in=rows.filter(is_holder=True).values("override"), value__isnull=False)
    dropped = [one for one in held.select_related("decision__action") if not _pass_to_another_giver(one, record)]
    dropped += _claims_not_in_force(publication, dropped)
    values = {one.value for one in dropped if one.value is not None}
    campaign.overrides.filter(pk__in=[one.pk for one in dropped]).update(value=None)
    campaign.overrides.filter(before__in=values).update(before="")
    if not entity_of(publication, record.pk):
        # No run follows to rebuild the entities that it left a typed value to.
        for one in dropped:
            rebuild_entities_of(set(one.members.values_list("record", flat=True)), one.decision.action, Origin.SEARCH)
    return values


def _pass_to_another_giver(override: Override, record: Record) -> bool:
    """A chosen value that other members had too stays, as theirs."""
    others = override.members.filter(is_holder=True, record__tombstone=None).exclude(record=record).order_by("record")
    if override.is_typed or (other := others.first()) is None:
        return False
    Override.objects.filter(pk=override.pk).update(giver=other.record_id)
    return True


def _claims_not_in_force(publication: Publication, dropped: list[Override]) -> list[Override]:
    """A typed value is copied to the part of a split that claims it. A claim that was taken back keeps no copy."""
    claims = []
    for one in (one for one in dropped if one.is_typed):
        fellows = OverrideMember.objects.filter(record__in=one.members.values("record")).values("override")
        alike = Override.objects.filter(pk__in=fellows, column=one.column, value=one.value, giver=None)
        claims += list(alike.exclude(pk=one.pk).select_related("decision__action"))
    by_entity = overrides_by_entity(publication) if claims else {}
    in_force = {one for ones in by_entity.values() for one in (*ones.holding.values(), *ones.withheld)}
    return [one for one in claims if one not in in_force]


def _from_golden_records(campaign: Campaign, record: Record, overridden: Collection[str]) -> None:
    """Of every generation. Under an override lies the rules' own pick, which then holds again."""
    standing = set(campaign.overrides.filter(value__in=overridden, is_undone=False).values_list("column", "value"))
    may_hold = Q(picks__contains=str(record.pk)) | Q(picks__contains=OVERRIDE)
    for pk, text in list(GoldenRecord.objects.filter(may_hold, campaign=campaign).values_list("pk", "picks")):
        picks = json.loads(text)
        kept = [
            pick
            for pick in picks
            if record.pk not in pick["records"]
            and not (
                pick["strategy"] == OVERRIDE
                and pick["value"] in overridden
                and (pick["column"], pick["value"]) not in standing
            )
        ]
        if kept != picks:
            GoldenRecord.objects.filter(pk=pk).update(picks=json.dumps(kept) if kept else "")


def _from_answers(campaign: Campaign, versions: set[int], overridden: Collection[str]) -> None:
    for answer in Answer.objects.filter(task__campaign=campaign, task__queue=Queue.GOLDEN).select_related("task"):
        was_member = versions.intersection(answer.said["seen"])
        is_pending = answer.is_standing and answer.task.state == State.TO_VALIDATE
        typed = (choice for choice in answer.said["choices"].values() if choice["typed"] is not None)
        if found := [one for one in typed if was_member or (one["typed"] in overridden and not is_pending)]:
            for choice in found:
                choice["typed"] = None
            answer.save(update_fields=["said"])


def _from_comments(campaign: Campaign, record: Record) -> None:
    """On the tasks about it, and about the golden record of any entity that it has been in."""
    entities = Membership.objects.filter(record=record).values("entity_id")
    fellows = Membership.objects.filter(campaign=campaign, entity_id__in=entities).values("record")
    comments = Comment.objects.filter(task__campaign=campaign)
    of_groups = comments.filter(task__queue=Queue.GROUPS).values_list("pk", "task__records")
    comments.filter(
        Q(task__left=record)
        | Q(task__right=record)
        | Q(task__queue=Queue.GOLDEN, task__left__in=fellows)
        | Q(pk__in=[pk for pk, records in of_groups if record.pk in (records or [])])
    ).delete()


def _from_reports(campaign: Campaign, record: Record) -> None:
    """Block keys, warnings, a what-if's examples and the reasons of failures all quote values."""
    failed = Job.objects.filter(lane=campaign.lane).exclude(error="")
    failed.update(error="The reason was removed when a record was erased.")
    publication = Publication.of(campaign)
    is_free_of_it = not Membership.objects.at(publication.generation).filter(record=record).exists()
    for run in campaign.runs.exclude(pk=publication.run_id if is_free_of_it and publication.run_id else 0):
        passes = [one | {"largest_blocks": []} for one in run.passes]
        told = [one | {"largest_blocks": []} for one in run.summary.get("passes", [])]
        summary = run.summary and run.summary | {"passes": told, "warnings": []}
        Run.objects.filter(pk=run.pk).update(passes=passes, summary=summary, comparison={})
