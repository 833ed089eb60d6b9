"""Loads from a database. The rows become a file, which is then previewed, checked and stored like any other."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from matching.core import InputError
from stewardship.accounts.models import User
from stewardship.campaigns.models import Campaign
from stewardship.databases.addresses import Address
from stewardship.databases.changes import changed_rows
from stewardship.databases.connections import address_for
from stewardship.databases.models import Extract
from stewardship.databases.reading import rows_of, spool
from stewardship.databases.repeats import repeated_extracts
from stewardship.databases.statements import relation
from stewardship.jobs.attempts import Attempt
from stewardship.jobs.scheduler import queue_locked, start_job
from stewardship.sources.loads import Awaited, start_load
from stewardship.sources.models import Load, Source
from stewardship.storage.rows import unguarded
from stewardship.web.uploads import check_upload, keep_upload

STEP = "extract"


def start_loads(campaign: Campaign, user: User | None = None, *, whole: bool = False) -> list[Load]:
    """Queue a load of each of the campaign's database sources. Each has a job, which any fault or risk fails."""
    loads = []
    with queue_locked(campaign.serial_queue):
        for earlier in repeated_extracts(campaign):
            assert earlier.load
            # A preview also names the marker that `changed_rows` adds, which is no column of the table.
            marker = earlier.load.removal_column if earlier.holds_changes else ""
            how = {"removal_column": marker, "max_removed": earlier.max_removed}
            loads.append(start_extract(again(earlier, user, whole=whole), str(earlier.load.source), **how))
    return loads


def again(earlier: Extract, user: User | None, *, whole: bool = False) -> Extract:
    """A new extract like one that has been stored."""
    assert earlier.load
    same = ("campaign", "connection", "table", "query", "changed_column", "holds_changes", "max_removed")
    return Extract(**{name: getattr(earlier, name) for name in same}, into=earlier.load.source, by=user, is_whole=whole)


def start_extract(extract: Extract, source: str, **how: Any) -> Load:
    """Have a worker read and store the rows, without a preview. `how` is as for `start_load`."""
    _check(extract)
    return _start(extract, Awaited(extract.title, STEP), source, extract.holds_changes, how)


def start_preview(extract: Extract) -> None:
    """Have a worker read the rows, for a load that then waits for an owner."""
    _check(extract)
    with transaction.atomic():
        extract.job = start_job(extract.campaign.serial_queue, [STEP])
        extract.save()


def extract_now(extract: Extract, address: Address, source: str, **how: Any) -> Load:
    """As `start_extract`, but read in this process, so that the address and its password are stored nowhere."""
    _check(extract)
    known = extract.campaign.sources.filter(name=source.strip()).first()
    with _file(extract, address, known, unguarded) as (upload, is_delta):
        return _start(extract, upload, source, is_delta, how)


def read_extract(attempt: Attempt) -> None:
    extract = Extract.objects.select_related("campaign", "connection", "load__source").get(job=attempt.step.job)
    if extract.origin:
        return
    address, source = address_for(extract.campaign, extract.connection), (extract.load or _unconfirmed(extract)).source
    with _file(extract, address, source, attempt.guard) as (upload, is_delta):
        path, _ = keep_upload(upload)
    with transaction.atomic():
        attempt.guard()
        load = extract.load or _unconfirmed(extract)
        load.file, load.kind = path, Load.Kind.DELTA if is_delta else Load.Kind.SNAPSHOT
        if not (load.job_id or is_delta):
            # The preview of a snapshot chooses its source.
            load.source = None
        load.save()
        Extract.objects.filter(pk=extract.pk).update(load=load, origin=extract.origin)


def _unconfirmed(extract: Extract) -> Load:
    about = {"file_name": extract.title, "uploaded_by": extract.by, "max_removed": extract.max_removed}
    return Load(campaign=extract.campaign, source=extract.into, **about)


def _check(extract: Extract) -> None:
    relation(extract.table, extract.query)
    if extract.holds_changes and extract.changed_column:
        raise InputError("Rows that are themselves the changes need no changed-at column. Give one or the other.")


@transaction.atomic
def _start(
    extract: Extract, upload: "UploadedFile[bytes] | Awaited", source: str, is_delta: bool, how: dict[str, Any]
) -> Load:
    extract.load = load = start_load(extract.campaign, upload, extract.by, source, delta=is_delta, **how)
    assert load.job
    extract.job, extract.max_removed = load.job, load.max_removed
    extract.save()
    return load


@contextmanager
def _file(
    extract: Extract, address: Address, source: Source | None, check: Callable[[], object]
) -> Iterator[tuple["UploadedFile[bytes]", bool]]:
    """Give the rows as a file, and whether that is a delta. Sets the extract's `origin`."""
    place = address.for_driver().render_as_string()
    extract.origin = sha256(repr((place, extract.table, extract.query)).encode()).hexdigest()
    with TemporaryDirectory() as folder:
        with rows_of(address, extract.table, extract.query, check) as rows:
            stamp = extract.changed_column and rows.column(extract.changed_column, "when a row changed")
            before = source.current_load() if source and stamp and _follows_on(extract, source) else None
            delta = changed_rows(rows, before, stamp) if before else None
            path = spool(rows.frames(rows.select()) if delta is None else [delta], Path(folder))
        with path.open("rb") as file:
            upload = UploadedFile(file, extract.title, size=path.stat().st_size)
            yield check_upload(upload), extract.holds_changes or delta is not None


def _follows_on(extract: Extract, source: Source) -> bool:
    """Whether the source's values last came from the same rows. After a file or another query, stamps say nothing."""
    stored = source.loads.exclude(counts={}).exclude(kind=Load.Kind.ERASURE)
    return (
        not extract.is_whole
        and stored.order_by("job").values_list("extract__origin", flat=True).last() == extract.origin
    )
