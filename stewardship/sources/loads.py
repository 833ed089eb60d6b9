"""The life of a load: receiving its file, confirming it for a worker, and discarding or cancelling it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet

from matching.core import InputError
from matching.io import Formats, Layout, SourceSettings, header_key, source_name
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.changes import ColumnChoices, choose_for_columns
from stewardship.campaigns.models import Campaign
from stewardship.jobs.models import State
from stewardship.jobs.scheduler import end_job, queue_locked, start_job
from stewardship.sources.columns import HAS_RECORDS
from stewardship.sources.models import Load, Preview, Source
from stewardship.sources.previews import as_previewed, delete_previews, is_stale
from stewardship.sources.risks import EVERY_RISK, MAX_REMOVED
from stewardship.storage.ordering import ByCodePoint
from stewardship.web.uploads import keep_upload


@dataclass(frozen=True)
class Awaited:
    """A file that does not exist yet. The load's job begins with a step that makes it."""

    name: str
    step: str


def receive(
    campaign: Campaign, upload: "UploadedFile[bytes] | Awaited", user: User | None, changes: Source | None = None
) -> Load:
    """Keep a file for its preview, as a whole source or as `changes` to one."""
    path, name = ("", upload.name) if isinstance(upload, Awaited) else keep_upload(upload)
    kind = Load.Kind.DELTA if changes else Load.Kind.SNAPSHOT
    return campaign.loads.create(file=path, file_name=name, uploaded_by=user, source=changes, kind=kind)


def confirm(load: Load, layout: Layout, settings: SourceSettings, first_steps: Sequence[str] = ()) -> None:
    """Have a worker store a file. Confirming twice does it once."""
    with queue_locked(load.campaign.serial_queue):
        if not Load.objects.filter(pk=load.pk, job=None).exists():
            return
        load.source, _ = load.campaign.sources.update_or_create(
            name=settings.name, defaults={"key_column": settings.key or ""}
        )
        load.layout, load.source_settings = asdict(layout), settings.model_dump()
        load.job = start_job(load.campaign.serial_queue, [*first_steps, "store", "propose"])
        load.save()
        delete_previews(load.previews.all())


def confirm_preview(
    preview: Preview, settings: SourceSettings, accepted_risks: dict[str, int], choices: ColumnChoices, user: User
) -> bool:
    """Store a file as its preview read it, unless another load has come between."""
    previewed = as_previewed(preview)
    with queue_locked(previewed.campaign.serial_queue):
        if is_stale(preview):
            return False
        previewed.accepted_risks = accepted_risks
        previewed.uploaded_by = user if previewed.is_scheduled else previewed.uploaded_by
        choose_for_columns(previewed.campaign, choices, user)
        confirm(previewed, previewed.read_as, settings)
    return True


def held_among(loads: QuerySet[Load]) -> QuerySet[Load]:
    """The scheduled loads that a risk has left waiting for an owner."""
    return loads.filter(job=None, is_scheduled=True)


def accept_held(load: Load, user: User) -> None:
    """Store a held load without its preview, accepting the risks that it was held for and no greater ones."""
    with queue_locked(load.campaign.serial_queue):
        load.accepted_risks, load.uploaded_by = load.accepted_risks | load.held_risks, user
        confirm(load, load.read_as, load.confirmed_settings)


def start_load(
    campaign: Campaign,
    upload: "UploadedFile[bytes] | Awaited",
    user: User | None,
    source: str | None,
    *,
    delta: bool = False,
    key: str | None = None,
    removal_column: str = "",
    max_removed: int = MAX_REMOVED,
    force: bool = False,
    layout: Layout | None = None,
    formats: Formats | None = None,
) -> Load:
    """Load a file without a preview, by default into the source of its own name.

    Faults in the file fail the job, and so does any risk unless `force` accepts them all.
    """
    is_named_after_file = source is None
    source = (source_name(upload.name or "") if source is None else source).strip()
    if not 0 < len(source) <= 100:
        raise InputError("A source's name has from 1 to 100 characters.")
    if not 0 <= max_removed <= 100:
        raise InputError("The share of a source that a file may remove is a percentage, from 0 to 100.")
    if removal_column and not delta:
        raise InputError("Only a file of changes marks removals. A whole file removes the records that it lacks.")
    with queue_locked(campaign.serial_queue):
        settings, known = settings_so_far(campaign, source), campaign.sources.filter(name=source).first()
        last = known.current_load() if known else None
        if (delta and last is None) or (settings is None and key is None):
            names = ", ".join(
                campaign.sources.filter(generation__gt=0).order_by(ByCodePoint("name")).values_list("name", flat=True)
            )
            raise InputError(
                f"No source {source!r} has been loaded (there {f'are: {names}' if names else 'are none'}). "
                "A new source needs a whole file, and the name of its key column."
            )
        if settings and key is not None:
            _check_key_is_kept(settings, key)
        load = receive(campaign, upload, user, known if delta else None)
        load.removal_column, load.max_removed = removal_column, max_removed
        load.is_named_after_file, load.accepted_risks = is_named_after_file, EVERY_RISK if force else {}
        if settings is None:
            # Rules that were written ahead of the file may already say what its columns are.
            latest = campaign.latest_rule_set()
            settings = latest.rules.source(source) if latest else SourceSettings(name=source)
            settings, load.guesses_columns = settings.model_copy(update={"key": key or None}), not settings.rename
        written = settings.formats.model_copy(update=formats.model_dump(exclude_none=True) if formats else {})
        first_steps = [upload.step] if isinstance(upload, Awaited) else []
        confirm(load, layout or Layout(), settings.model_copy(update={"formats": written}), first_steps)
    return load


def settings_so_far(campaign: Campaign, name: str) -> SourceSettings | None:
    source, latest = campaign.sources.filter(HAS_RECORDS, name=name).first(), campaign.latest_rule_set()
    if source is None:
        return None
    last = source.current_load()
    settings = latest.rules.source(name) if latest else last.confirmed_settings if last else SourceSettings(name=name)
    return settings.model_copy(update={"key": source.key_column or None})


def _check_key_is_kept(earlier: SourceSettings, key: str | None) -> None:
    """Refuse another key column, under which labels and entity ids would pass to other records."""
    if header_key(earlier.key or "") != header_key(key or ""):
        known_by = f"the column {earlier.key}" if earlier.key else "their values"
        raise InputError(f"The records of {earlier.name} are known by {known_by}. Keep that, or load a new source.")


def discard(load: Load) -> None:
    delete_previews(load.previews.all())
    if Load.objects.filter(pk=load.pk, job=None).delete()[0]:
        default_storage.delete(load.file)


def cancel(load: Load) -> None:
    """End a load's job, unless it is an erasure. Rows already written stay unseen until the next load removes them."""
    if load.job and load.kind != Load.Kind.ERASURE:
        end_job(load.job, State.CANCELLED)
        if load.file:
            default_storage.delete(load.file)


@transaction.atomic
def remove_source(source: Source, user: User) -> None:
    if Source.objects.filter(pk=source.pk, is_removed=False).update(is_removed=True):
        log(source.campaign_id, user, Event.SOURCE, f"Removed the source {source}", before="in use", after="removed")
