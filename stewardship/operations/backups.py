"""A backup is a folder with the database, the stored files and the secret key, all as of one moment.

Files are copied until a pass finds none changed. The database's snapshot is then fixed, and counts only if the files
are still unchanged. That is the state which a power cut at that moment would leave, and a run resumes from it.
"""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic, sleep

from django.conf import settings
from django.core.files.base import File
from django.db import connection
from django.db.models import Max
from django.utils import timezone

from matching.core import InputError
from stewardship.jobs.models import Step
from stewardship.operations import dumps
from stewardship.storage.backends import UnreadableFile, flush
from stewardship.storage.models import Installation
from stewardship.storage.prefixed import PrefixedStorage, own_storage

_FORMAT = 1
_MANIFEST, _KEY, _FILES = "manifest.json", "secret-key", "files"
_SECONDS_TO_TRY = 3600


def back_up(folder: Path) -> int:
    """Write a backup into a new or empty folder, and return the number of stored files in it."""
    dumps.check_tools("pg_dump")
    storage = own_storage()
    with _filling(folder):
        count = _copy_one_moment(storage, folder)
        (folder / _KEY).write_text(settings.SECRET_KEY)
        about = {"format": _FORMAT, "database": connection.vendor, "made_at": timezone.now().isoformat()}
        for path in folder.rglob("*"):
            flush(path)
        # Last, so that a backup which was cut short has none.
        (folder / _MANIFEST).write_text(json.dumps(about | {"sha256": _digests(folder)}, indent=1))
        flush(folder / _MANIFEST)
        flush(folder)
    return count


def restore(folder: Path) -> int:
    """Restore a backup into an empty database, and return the number of stored files.

    The files get a new prefix, so that they cannot meet those of the original in a bucket that it still uses.
    """
    names, key = _checked_names(folder), (folder / _KEY).read_text()
    dumps.check_tools("pg_restore")
    if connection.introspection.table_names():
        raise InputError("The database is not empty. Restore into a new data folder and a new database.")
    if os.environ.get("STEWARDSHIP_SECRET_KEY", "") not in ("", key):
        raise InputError(f"STEWARDSHIP_SECRET_KEY is not the backup's key. Set it to what {folder / _KEY} holds.")
    if key != key.strip() and not os.environ.get("STEWARDSHIP_SECRET_KEY"):
        # The data folder's key is read without them, and would then open no stored password or second factor.
        raise InputError(
            f"The key in {folder / _KEY} begins or ends with white space. Set STEWARDSHIP_SECRET_KEY to it."
        )
    place = Installation(prefix=f"stewardship-{secrets.token_hex(8)}")
    storage = PrefixedStorage(**settings.STORAGES["default"]["OPTIONS"] | {"installation": place})
    stored = [name for name in names if name.startswith(f"{_FILES}/")]
    for name in stored:
        with (folder / name).open("rb") as file:
            storage.save(name.removeprefix(f"{_FILES}/"), File(file))
    if not os.environ.get("STEWARDSHIP_SECRET_KEY"):
        (settings.HOME / _KEY).write_text(key)
        flush(settings.HOME / _KEY)
    dumps.load(folder / dumps.FILE_NAMES[connection.vendor])
    Installation.objects.update(prefix=place.prefix, inherited=[])
    return len(stored)


@contextmanager
def _filling(folder: Path) -> Iterator[None]:
    """Make a folder whose contents only this user can read, and empty it again if the block fails."""
    mask = os.umask(0o077)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"{folder} is not empty. Name a new folder.")
        try:
            yield
        except BaseException:
            shutil.rmtree(folder / _FILES, ignore_errors=True)
            for path in folder.iterdir():
                path.unlink()
            raise
    finally:
        os.umask(mask)


def _copy_one_moment(storage: PrefixedStorage, folder: Path) -> int:
    copied: dict[str, str] = {}
    deadline = monotonic() + _SECONDS_TO_TRY
    while monotonic() < deadline:
        # A quick step could store a file and delete it again between the two listings.
        progress, stamps = _last_step_ended(), storage.stamps()
        if stamps != copied:
            _mirror(storage, stamps, copied, folder / _FILES)
            continue
        with dumps.snapshot() as write:
            if storage.stamps() == copied and _last_step_ended() == progress:
                write(folder / dumps.FILE_NAMES[connection.vendor])
                return len(copied)
        sleep(0.2)
    raise InputError("The stored files did not stop changing for an hour. Try again when fewer runs are going.")


def _last_step_ended() -> object:
    return Step.objects.aggregate(at=Max("ended_at"))["at"]


def _mirror(storage: PrefixedStorage, stamps: dict[str, str], copied: dict[str, str], target: Path) -> None:
    """Bring the copies up to date with a listing, and note in `copied` what they are copies of."""
    for name in [name for name, stamp in copied.items() if stamps.get(name) != stamp]:
        (target / name).unlink()
        del copied[name]
    for name in stamps.keys() - copied.keys():
        # It may have been deleted since it was listed.
        with suppress(UnreadableFile), storage.open(name) as source:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            with (target / name).open("wb") as copy:
                shutil.copyfileobj(source, copy)
            copied[name] = stamps[name]


def _digests(folder: Path) -> dict[str, str]:
    found = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            with path.open("rb") as file:
                found[path.relative_to(folder).as_posix()] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def _checked_names(folder: Path) -> list[str]:
    """The names of a backup's files, once each is known to be as it was written."""
    try:
        manifest = json.loads((folder / _MANIFEST).read_text())
        is_newer, vendor, written = manifest["format"] > _FORMAT, manifest["database"], dict(manifest["sha256"])
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        raise InputError(f"{folder} is not a whole backup: its {_MANIFEST} is missing or damaged.") from None
    if is_newer:
        raise InputError(f"A newer version of Stewardship made {folder}. Restore it with that version.")
    if vendor != connection.vendor:
        advice = "Unset DATABASE_URL" if vendor == "sqlite" else "Set DATABASE_URL to a new PostgreSQL database"
        raise InputError(f"{folder} is a backup of another kind of database. {advice}.")
    found = _digests(folder)
    if damaged := [name for name, digest in written.items() if found.get(name) != digest]:
        raise InputError(f"{folder / damaged[0]} is missing or damaged. Nothing was restored.")
    return list(written)
