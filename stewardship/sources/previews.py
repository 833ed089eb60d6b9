"""Preview jobs. A worker makes each preview, so that the web process never parses an upload."""

from dataclasses import asdict

from django.db.models import QuerySet

from matching.io import Layout
from stewardship.campaigns.models import Campaign
from stewardship.jobs.attempts import Attempt
from stewardship.jobs.models import UNFINISHED, Job
from stewardship.jobs.scheduler import advance, queue_locked, start_job
from stewardship.sources.findings import Choices, Findings, examine
from stewardship.sources.models import Load, Preview
from stewardship.sources.risks import MAX_REMOVED

STEP = "preview"


def preview_queue(campaign: Campaign) -> str:
    """Name the serial queue of a campaign's previews. In the campaign's own, they would wait for a whole run."""
    return f"previews of {campaign.serial_queue}"


def load_ahead(campaign: Campaign) -> Load | None:
    """Find a load that is confirmed and not yet stored. Until it is, nothing can be counted against the sources."""
    return campaign.loads.filter(counts={}, job__state__in=UNFINISHED).select_related("job").order_by("job").first()


def request_preview(load: Load, choices: Choices) -> Preview | None:
    """Return the preview under these choices, starting it if there is none. Return None while a load is ahead."""
    confirmed, asked = _confirmed_loads(load), choices.model_dump_json()
    fresh = load.previews.filter(choices=asked, confirmed_loads=confirmed).select_related("job")
    if found := fresh.first():
        return found
    if load_ahead(load.campaign):
        return None
    with queue_locked(serial_queue := preview_queue(load.campaign)):
        if found := fresh.first():
            return found
        delete_previews(load.previews.filter(confirmed_loads__lt=confirmed))
        return load.previews.create(job=start_job(serial_queue, [STEP]), choices=asked, confirmed_loads=confirmed)


def make_preview(attempt: Attempt) -> None:
    for preview in Preview.objects.filter(job=attempt.step.job).select_related("load__campaign"):
        findings = examine(_as_chosen(preview), Choices.model_validate_json(preview.choices), attempt.report)
        Preview.objects.filter(pk=preview.pk).update(findings=findings.model_dump_json())


def findings_of(preview: Preview) -> Findings:
    return Findings.model_validate_json(preview.findings)


def as_previewed(preview: Preview) -> Load:
    """Return the preview's load, set to be read as the preview was."""
    load = _as_chosen(preview)
    load.removal_column = findings_of(preview).removal_column
    return load


def is_stale(preview: Preview) -> bool:
    return preview.confirmed_loads != _confirmed_loads(preview.load)


def delete_previews(previews: QuerySet[Preview]) -> None:
    """Delete previews with their jobs. A worker that is making one stops at its next report of progress."""
    jobs = Job.objects.filter(pk__in=list(previews.values_list("job", flat=True)))
    if serial_queue := jobs.values_list("serial_queue", flat=True).first():
        with queue_locked(serial_queue):
            jobs.delete()
            advance(serial_queue)


def _as_chosen(preview: Preview) -> Load:
    load, layout = preview.load, Choices.model_validate_json(preview.choices).layout
    load.layout, load.reads_as_usual = asdict(layout or Layout()), layout is None
    load.max_removed = load.max_removed if load.is_scheduled else min(load.max_removed, MAX_REMOVED)
    return load


def _confirmed_loads(load: Load) -> int:
    return Load.objects.filter(campaign=load.campaign_id).exclude(job=None).count()
