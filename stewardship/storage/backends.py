"""The file storage on a disk, and the errors that every storage backend raises."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.files.base import File
from django.core.files.storage import FileSystemStorage

DRAFT_SUFFIX = r"(\.[0-9a-f]{32}\.part)?"
"""A pattern for the suffix that a file's name has while the file is being written."""


class StorageError(OSError):
    """A file cannot be written or read. The message is the reason, fit to be shown to any user."""


class UnreadableFile(StorageError):
    """The storage answers, but the file is missing, damaged or too new, so trying again cannot help."""


class DiskStorage(FileSystemStorage):
    """A folder in which a file appears whole or not at all, as in S3, even after a crash or a power cut."""

    def _save(self, name: str, content: "File[Any]") -> str:
        draft = f"{name}.{uuid4().hex}.part"
        try:
            super()._save(draft, content)  # type: ignore[misc]
            flush(Path(self.path(draft)))
            flush(Path(self.path(draft)).replace(self.path(name)).parent)
        except OSError:
            with suppress(OSError):
                self.delete(draft)
            raise
        return name

    def stamps(self, folder: str) -> dict[str, str]:
        """For each file at any depth in a folder, a text that changes when it is written again."""
        found = {}
        for parent, _, names in os.walk(self.path(folder), onerror=_raise_unless_gone):
            for path in map(Path(parent).joinpath, names):
                with suppress(FileNotFoundError):
                    status = path.stat()
                    found[path.relative_to(self.location).as_posix()] = f"{status.st_mtime_ns} {status.st_size}"
        return found

    def delete_if_empty(self, folder: str) -> None:
        with suppress(OSError):
            Path(self.path(folder)).rmdir()


def _raise_unless_gone(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error


def flush(path: Path) -> None:
    """Sync a file's content, or a folder's names, to the disk. Windows cannot through a handle for reading."""
    if os.name == "posix":
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
