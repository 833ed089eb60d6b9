"""The worker's two steps: check a file of labels, and import it once that is confirmed."""

from dataclasses import dataclass, field, replace
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404

from matching.core import InputError
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.access import Access, access_to
from stewardship.campaigns.models import Campaign
from stewardship.jobs.attempts import Attempt
from stewardship.label_io.checks import Options, Report, Summary, check, is_news
from stewardship.label_io.models import Import
from stewardship.label_io.reader import LabelFile, Row, read_file
from stewardship.label_io.uploads import ERASED
from stewardship.labels import decisions
from stewardship.labels.batches import Work, write_batch
from stewardship.labels.decisions import Changes, Claim, Contradiction, Refused
from stewardship.labels.implications import Ends
from stewardship.labels.models import Action
from stewardship.quality.models import Draw, Sample
from stewardship.quality.samples import start_sample
from stewardship.storage.rows import Guard, change_in_batches, short_transaction, write_batches

_CHANGED = "Nothing was imported, because the labels or the records have changed since the file was checked."


def check_file(attempt: Attempt) -> None:
    """The step that reports what an import would do. It changes no label."""
    upload, access, file = _opened(attempt)
    _save(upload, attempt, report=_stored(check(file, access, Options(**upload.options))))


def import_file(attempt: Attempt) -> None:
    """The step that does what was confirmed, as one action. If that has become impossible, it reports afresh."""
    if not Import.objects.filter(job=attempt.step.job).exclude(action=None).exists():
        upload, access, file = _opened(attempt)
        action = Action(campaign=access.campaign, kind=Action.Kind.IMPORT, by=access.user)
        work = _Importing(action, upload, access, file, Options(**upload.options))
        try:
            write_batch(work, attempt.guard)
        except Refused as error:
            refusal = _CHANGED if isinstance(error, Contradiction) else str(error)
            _save(upload, attempt, refusal=refusal, report=_stored(check(file, access, work.options)))
            return
    for done in Import.objects.filter(job=attempt.step.job).exclude(file=""):
        default_storage.delete(done.file)
        _save(done, attempt, file="")


@dataclass
class _Importing(Work):
    upload: Import
    access: Access
    file: LabelFile
    options: Options
    report: Report = field(init=False)
    rows: dict[Ends, Row] = field(init=False)
    planned: Changes = field(init=False)
    summary: Summary = field(init=False)

    def plan(self) -> Changes:
        self.report = check(self.file, self.access, self.options)
        if self.report.token != self.upload.report["token"]:
            raise Refused(_CHANGED)
        self.rows, self.summary = {row.claim.ends: row for row in self.report.rows}, Summary.of(self.report)
        self.planned = decisions.claimed(self.action, _scored(self.access.campaign, self.report.rows))
        return self.planned

    def revise(self, pairs: set[Ends]) -> Changes:
        """Keep the answers that were given meanwhile. If the file contradicts one, refuse, so that the user sees it."""
        overlap = sorted(pair for pair in pairs if pair in self.rows)
        now, again, found = decisions.labels_of(overlap), [], Report(0, [], [], [])
        for pair in overlap:
            label, decision = now.get(pair), self.planned[pair].decision
            is_as_checked = (label.decision_id if label else None) == decision.supersedes_id
            if is_as_checked or is_news(self.rows[pair], label, Options(), found):
                again.append(self.rows[pair])
        if found.problems:
            raise Refused(_CHANGED)
        revised = decisions.claimed(self.action, _scored(self.access.campaign, again))
        for changes, sign in (([self.planned[pair] for pair in overlap], -1), (list(revised.values()), 1)):
            self.summary.new += sign * sum(one.held is None for one in changes)
            self.summary.replaced += sign * sum(one.held is not None for one in changes)
        self.summary.unchanged += found.unchanged
        return revised

    def write_beside(self, guard: Guard) -> None:
        """Store the file's draws. A pair that has been drawn in this campaign keeps that draw."""
        campaign = self.access.campaign
        lapsed = Draw.stored.filter(campaign=campaign).exclude(pk__in=campaign.draws.values("pk"))
        change_in_batches(lapsed, QuerySet.delete, guard)
        for draws in write_batches((row.draw for row in self.report.rows if row.draw), rows_each=4):
            for draw in draws:
                draw.campaign, draw.action = campaign, self.action
            with short_transaction(guard):
                Draw.stored.bulk_create(draws, ignore_conflicts=True)

    def finish(self) -> None:
        campaign, user, done = self.access.campaign, self.access.user, self.summary
        after = f"{done.new:,} new, {done.replaced:,} replaced, {done.left_out:,} left out"
        log(campaign.pk, user, Event.IMPORT, "Imported labels", after=after)
        if self.report.design and Sample.in_force(campaign) is None:
            start_sample(campaign, self.report.design, user, self.action)
        else:
            done.sample = None
        Import.objects.filter(pk=self.upload.pk).update(action=self.action, report=done.model_dump())


def _opened(attempt: Attempt) -> tuple[Import, Access, LabelFile]:
    """Read the step's file, with the rights that its user has now and not those at the upload."""
    upload = Import.objects.filter(job=attempt.step.job).select_related("by").first()
    if upload is None or not upload.file:
        raise InputError(ERASED if upload else "The file has been discarded.")
    try:
        access = access_to(upload.campaign_id, upload.by)
        access.require_deciding_alone()
    except (Http404, PermissionDenied):
        raise InputError(f"{upload.by} can no longer import labels into this campaign.") from None
    with default_storage.open(upload.file) as stored:
        data = stored.read()
    return upload, access, read_file(access, data, upload.file_name, Options(**upload.options).sources)


def _stored(report: Report) -> dict[str, Any]:
    return Summary.of(report).model_dump()


@transaction.atomic
def _save(upload: Import, attempt: Attempt, **values: object) -> None:
    attempt.guard()
    Import.objects.filter(pk=upload.pk).update(**values)


def _scored(campaign: Campaign, rows: list[Row]) -> list[Claim]:
    """The rows' claims with the scores of their draws, which neither the spreadsheet nor the run's pairs may have."""
    sample = Sample.in_force(campaign) if rows else None
    drawn = sample.current_draws().values_list("left", "right", "score") if sample else []
    scores = {(left, right): score for left, right, score in drawn}
    claims = (row.claim for row in rows)
    return [replace(one, score=scores[one.ends]) if one.at is None and one.ends in scores else one for one in claims]
