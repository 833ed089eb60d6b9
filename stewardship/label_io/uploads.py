"""Take a file of labels in, and ask a worker to check or import it. The web process never reads it."""

from dataclasses import asdict

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile

from matching.core import InputError
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Campaign
from stewardship.jobs.models import State
from stewardship.jobs.scheduler import end_job, queue_locked, start_job
from stewardship.label_io.checks import Options
from stewardship.label_io.models import Import
from stewardship.labels.decisions import Refused
from stewardship.sources.tables import current_loads
from stewardship.web.uploads import keep_upload

CHECK_STEP, IMPORT_STEP = "check labels", "import"
ERASED = "The file was deleted when a record was erased, as it may have held its values. Upload it again."


def receive(access: Access, file: "UploadedFile[bytes]", options: Options) -> Import:
    """Keep a file unread, for a worker to check. It takes its turn among the campaign's loads and runs."""
    access.require_deciding_alone()
    _check_sources(access.campaign, options)
    path, name = keep_upload(file)
    with queue_locked(access.campaign.serial_queue):
        given = {"by": access.user, "file": path, "file_name": name, "options": asdict(options)}
        return access.campaign.imports.create(**given, job=start_job(access.campaign.serial_queue, [CHECK_STEP]))


def check_again(upload: Import, access: Access, options: Options) -> None:
    access.require_deciding_alone()
    _check_sources(access.campaign, options)
    with queue_locked(access.campaign.serial_queue):
        upload.refresh_from_db()
        if upload.action_id or upload.job.unfinished:
            raise Refused("The file is already imported." if upload.action_id else "The file is still being worked on.")
        upload.options, upload.report = asdict(options), {}
        _start(upload, CHECK_STEP)


def confirm(upload: Import, access: Access, token: str) -> None:
    """Have a worker do what the report with this `token` says. Confirming twice imports once."""
    access.require_deciding_alone()
    with queue_locked(access.campaign.serial_queue):
        upload.refresh_from_db()
        if not upload.report or upload.report["token"] != token:
            raise Refused("Nothing was imported, because that is not the file's latest report.")
        if not (upload.action_id or upload.job.unfinished):
            _start(upload, IMPORT_STEP)


def discard(upload: Import) -> None:
    """Delete a file that has not been imported, and stop any work on it."""
    with queue_locked(upload.campaign.serial_queue):
        for current in Import.objects.filter(pk=upload.pk):
            if current.action_id:
                raise Refused("The file is already imported. Undo the import instead.")
            end_job(current.job, State.CANCELLED)
            current.delete()
    if upload.file:
        default_storage.delete(upload.file)


def remove_uploads(campaign: Campaign) -> None:
    """Delete the waiting files and the reports, which quote them. Call it from the campaign's serial queue."""
    for path in campaign.imports.exclude(file="").values_list("file", flat=True):
        default_storage.delete(path)
    campaign.imports.filter(action=None).update(refusal=ERASED)
    campaign.imports.update(file="", report={}, options={})


def _check_sources(campaign: Campaign, options: Options) -> None:
    names = [str(load.source) for load in current_loads(campaign)] if options.sources else []
    for name in sorted(set(options.sources.values()) - set(names)):
        raise InputError(f"The campaign has no source {name[:100]!r}. It has: {', '.join(names) or 'none'}.")


def _start(upload: Import, step: str) -> None:
    if not upload.file:
        raise Refused(ERASED)
    upload.job, upload.refusal = start_job(upload.campaign.serial_queue, [step]), ""
    upload.save(update_fields=["job", "refusal", "options", "report"])
